package svix

import (
	"maps"
	"net/url"
	"strings"
)

// endpointBody is all of an endpoint, so that none is ever stored without its secret or its headers.
type endpointBody struct {
	ID           string            `json:"id,omitempty"`
	UID          optional          `json:"uid"`
	URL          string            `json:"url"`
	Description  string            `json:"description"`
	Disabled     bool              `json:"disabled"`
	EventTypes   []string          `json:"eventTypes"`
	Channels     []string          `json:"channels"`
	ThrottleRate *int              `json:"throttleRate"`
	Metadata     map[string]string `json:"metadata"`
	Headers      map[string]string `json:"headers"`
	Secret       string            `json:"secret"`

	lostHeader bool
}

func bodyOf(e endpoint) *endpointBody {
	body := &endpointBody{
		UID: e.UID, URL: e.URL, Description: e.Description, Disabled: e.Disabled, Metadata: e.Metadata, Headers: maps.Clone(e.headers), Secret: e.secret,
		// At Svix an empty list takes everything, as null does here.
		EventTypes: append([]string(nil), e.types()...), Channels: append([]string(nil), e.Channels...),
	}
	if e.rate() > 0 {
		body.ThrottleRate = new(e.rate())
	}
	maps.DeleteFunc(body.Headers, func(name, value string) bool { // Postrider sends this itself, and refuses it as a header.
		return strings.EqualFold(name, "Content-Type") && strings.EqualFold(value, "application/json")
	})
	return body
}

// drop takes out a field that an endpoint can be stored without.
func (b *endpointBody) drop(field string) bool {
	header, isHeader := strings.CutPrefix(field, "headers.")
	_, has := b.Headers[header]
	switch {
	case isHeader && has:
		delete(b.Headers, header)
		b.lostHeader = true
	case topOf(field) == "metadata" && b.Metadata != nil:
		b.Metadata = nil
	case field == "description" && b.Description != "":
		b.Description = ""
	default:
		return false
	}
	return true
}

// differences compares the body, which was made of the endpoint there, with the one here.
func (b *endpointBody) differences(there, here endpoint) []string {
	// A password reads as a mask, and no limit as the default one. Only the times say whether those have changed.
	newer := there.UpdatedAt.After(here.UpdatedAt)
	theirs, hasPassword := comparableURL(b.URL)
	ours, _ := comparableURL(here.URL)
	return namesOf(differences{
		"url":          theirs != ours || hasPassword && newer,
		"throttleRate": there.rate() != here.rate() && (there.rate() > 0 || newer),
		"uid":          b.UID != here.UID,
		"description":  !sameText(b.Description, here.Description),
		"disabled":     b.Disabled != here.Disabled,
		"eventTypes":   !sameSet(b.EventTypes, here.types()),
		"channels":     !sameSet(b.Channels, here.Channels),
		"metadata":     !sameLabels(b.Metadata, here.Metadata),
		"secret":       bareSecret(b.Secret) != bareSecret(here.secret),
		"headers":      !b.sameHeaders(here),
	})
}

// sameHeaders takes a value that Postrider hides to be the same.
func (b *endpointBody) sameHeaders(here endpoint) bool {
	shown := maps.Clone(b.Headers)
	for _, name := range here.hidden {
		delete(shown, name)
	}
	return sameLabels(shown, here.headers)
}

func bareSecret(secret string) string {
	return strings.TrimRight(strings.TrimPrefix(secret, "whsec_"), "=")
}

// comparableURL leaves out what Postrider drops, escapes or masks.
func comparableURL(text string) (_ string, hasPassword bool) {
	address, err := url.Parse(text)
	if err != nil {
		return text, false
	}
	_, hasPassword = address.User.Password()
	query, _ := url.PathUnescape(address.RawQuery)
	return strings.Join([]string{address.Scheme, address.User.Username(), address.Host, address.Path, query}, "\n"), hasPassword
}
