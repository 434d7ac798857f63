package site

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// Entry is a field of a form, and what it held.
type Entry struct{ Name, Value string }

// captions name the fields that are shown again when their form could not act.
// Any other is not shown, so a password never is.
var captions = []Entry{
	{"tenant", "Tenant"}, {"type", "Type"}, {"tag", "Tag"}, {"correlation_id", "Correlation id"}, {"ordering_key", "Ordering key"}, {"q", "Text"},
	{"name", "Name"}, {"role", "Role"}, {"scope", "Scopes"}, {"expires_at", "Expires"},
	{"url", "URL"}, {"description", "Description"}, {"event_type", "Ticked event types"}, {"event_types", "Event types"},
	{"headers", "Custom headers"}, {"filter", "Filter"}, {"timeout", "Timeout"}, {"max_concurrency", "Most at once"},
	{"rate_limit", "Most a second"}, {"order", "Order"}, {"hold_on_dead", "Hold behind a dead letter"}, {"payload", "Payload"},
	{"contacts", "Contacts"}, {"max_backlog", "Backlog limit"}, {"retry.max_attempts", "Most attempts"}, {"retry.max_age", "Give up after"},
	{"retry_statuses", "Also retry statuses"}, {"retry.initial_delay", "First wait"}, {"retry.factor", "Waits grow by"}, {"retry.max_delay", "Longest wait"},
	{"since", "Since"}, {"until", "Until"}, {"rate", "Pace"}, {"note", "Note"}, {"address", "Mail address"},
	{"channels", "Channels"}, {"metadata", "Metadata"}, {"grant_types", "Types to grant"},
	{"oauth2", "OAuth2"}, {"oauth2_token_url", "Token URL"}, {"oauth2_client_id", "Client id"}, {"oauth2_scopes", "Scopes"}, {"oauth2_audience", "Audience"},
	{"tls", "Client certificate and private CA"}, {"signatures", "Signatures"}, {"format", "Format"}, {"transform", "Transform"}, {"content_type", "Content type"},
}

// Caption returns what stands above a field, or nothing for one that is never shown again.
func Caption(field string) string {
	if i := slices.IndexFunc(captions, func(c Entry) bool { return c.Name == field }); i >= 0 {
		return captions[i].Value
	}
	return ""
}

// Typed returns the fields that people fill in, each under its caption.
func Typed(fields url.Values) (typed []Entry) {
	for _, caption := range captions {
		if text := strings.TrimSpace(strings.Join(fields[caption.Name], "\n")); text != "" {
			typed = append(typed, Entry{caption.Value, text})
		}
	}
	return typed
}

// Unsent is a form that did nothing because its sign-in had ended. It travels in
// the hidden fields of the pages that follow, so nothing of it is stored.
type Unsent struct {
	Route  string // the route's pattern
	Action string // the address that it was sent to
	Fields url.Values
}

// The names under which another form carries an unsent one.
const (
	unsentRoute  = "unsent_route"
	unsentAction = "unsent_action"
	unsentPrefix = "unsent."
)

// Unsent returns the form of this request. It reports false if that did not come from one of our pages.
func (v *Visit) Unsent() (Unsent, bool) {
	request := v.Request()
	fields := maps.Clone(request.PostForm)
	ours := request.Method == http.MethodPost && fields.Get(tokenField) != "" && fields.Get(onceField) != ""
	delete(fields, tokenField)
	dropSecrets(fields)
	return Unsent{Route: v.Path(), Action: request.URL.RequestURI(), Fields: fields}, ours
}

// CarriedUnsent returns the form that this request's form carries, if it carries one.
func (v *Visit) CarriedUnsent() (Unsent, bool) {
	u := Unsent{Route: v.Field(unsentRoute), Action: v.Field(unsentAction), Fields: url.Values{}}
	for name, values := range v.Request().PostForm {
		if name, carried := strings.CutPrefix(name, unsentPrefix); carried {
			u.Fields[name] = values
		}
	}
	return u, u.Action != ""
}

// Carried returns the hidden fields with which another form carries this one.
func (u Unsent) Carried() []Entry {
	return append(u.entries(unsentPrefix), Entry{unsentRoute, u.Route}, Entry{unsentAction, u.Action})
}

// Hidden returns the fields that send the form again. Its once-key is among them, so
// one that had acted before its sign-in ended does not act again.
func (u Unsent) Hidden() []Entry { return u.entries("") }

// Typed returns what was filled in.
func (u Unsent) Typed() []Entry { return Typed(u.Fields) }

func (u Unsent) entries(prefix string) (entries []Entry) {
	for _, name := range slices.Sorted(maps.Keys(u.Fields)) {
		for _, value := range u.Fields[name] {
			entries = append(entries, Entry{prefix + name, value})
		}
	}
	return entries
}
