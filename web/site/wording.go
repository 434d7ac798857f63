package site

import (
	"strings"

	"example.com/postrider/internal/values/etag"
	"example.com/postrider/internal/values/problem"
	"example.com/postrider/web/display"
)

// Wording turns refusals into a site's own words. The API's words name JSON
// fields, headers and calls, which someone who reads a page has never seen.
type Wording struct {
	Labels Labels
	// Sentences replace a refusal as a whole. A {} in one stands for the refusal's value.
	Sentences map[Case]string
}

// Labels are what a site's forms call the fields that the API has other names for.
// The label "list[]" is for one entry of a list, and "object." comes before the key of an entry.
type Labels map[string]string

// Case picks refusals by their code, or by the rule that they broke, and by their field if one is named.
type Case struct{ Code, Field string }

// Complaint says what is wrong with a form.
func (w Wording) Complaint(p *problem.Error) string {
	for _, c := range []Case{{p.Rule, p.Field}, {Code: p.Rule}, {p.Code, p.Field}, {Code: p.Code}} {
		for _, sentences := range []map[Case]string{w.Sentences, sharedSentences} {
			if sentence, found := sentences[c]; found {
				return strings.Replace(sentence, "{}", p.Value, 1)
			}
		}
	}
	if label := w.label(p.Field); label != "" && p.Fault != "" {
		return display.Sentence(label + " " + p.Fault)
	}
	return display.Sentence(p.Detail)
}

func (w Wording) label(field string) string {
	name, key := field, ""
	if object, entry, found := strings.Cut(field, "."); found {
		name, key = object+".", " "+entry
	} else if list, _, found := strings.Cut(field, "["); found {
		name = list + "[]"
	}
	for _, labels := range []Labels{w.Labels, sharedLabels} {
		if label, found := labels[field]; found {
			return label
		}
		if label, found := labels[name]; found {
			return label + key
		}
	}
	return ""
}

// sharedLabels and sharedSentences read the same to staff and to customers. A site's own come first.
var sharedLabels = Labels{
	"type": "the type", "tag": "the tag", "correlation_id": "the correlation id", "ordering_key": "the ordering key",
	"rate": "the pace", "since": "the start", "until": "the end", "q": "the text", "url": "the URL", "note": "the note",
	"description": "the description", "event_types": "the list of event types", "event_types[]": "an event type",
	"headers": "the custom headers", "headers.": "the header", "grace": "the time until the old one stops",
	"oauth2": "OAuth2", "oauth2.token_url": "the token URL", "oauth2.client_id": "the client id", "oauth2.client_secret": "the client secret",
	"oauth2.scopes": "the list of scopes", "oauth2.audience": "the audience",
	"tls.certificate": "the client certificate", "tls.key": "the private key", "tls.ca": "the authority to trust",
	"signatures[]": "a signature", "format": "the format", "transform": "the transform", "content_type": "the content type",
}

var sharedSentences = map[Case]string{
	{Code: problem.RuleTypeIsList}:     "“{}” is several event types. Put each on a line of its own.",
	{Code: problem.RuleTooManyHeaders}: "There are too many custom headers. The limit is {}.",
	{Code: problem.RuleSpanReversed}:   "The end is before the start, so nothing can match. Swap them.",
	{"invalid_value", "cursor"}:        "The link to this page of the list is damaged. Open the list again.",
	{Code: "search_too_broad"}:         "There was too much to read. Choose a shorter time, and search again.",
	{Code: "too_many_secrets"}:         "Too many old secrets still sign. Wait until one has stopped, or choose “at once”.",
	{Code: "intake_full"}:              "Too many requests are arriving just now. Try again in a moment.",
	{Code: "erased"}:                   "The payload was erased, so it cannot be sent, copied or shown.",
	{Code: "payload_removed"}:          "The payload is no longer kept: retention has removed it. It cannot be sent, copied or shown.",
	{Code: "expired"}:                  "The event has expired, so it cannot be sent any more.",
	{Code: "scheduled"}:                "The event is scheduled, and is not sent before its time.",
	{Code: "endpoint_deleted"}:         "The endpoint was deleted, so there is nowhere to send it.",
	{Code: etag.Code}:                  "Nothing was done, as the endpoint is being changed by others just now. Try again.",
	{Code: "settings_changed"}:         "Nothing was saved, as someone else has changed the same settings meanwhile. What you typed is kept below. Save again to replace theirs.",
	{Code: "state_changed"}:            "Nothing was done, as the endpoint has become {} since that page was shown. This is how it stands now.",
	{Code: "secret_changed"}:           "The secret was not rotated, as it has been replaced since that page was shown. Reveal it to see the present one.",

	{problem.RuleHTTPSOnly, "oauth2.token_url"}: "The token URL must start with https://.",
	{Code: "pull_token_changed"}:                "The pull token was not rotated, as it has been replaced since that page was shown. Reveal it to see the present one.",
	{Code: "too_many_pull_tokens"}:              "Too many old pull tokens still work. Wait until one has stopped, or choose “at once”.",
	{Code: "not_pull"}:                          "This endpoint is sent to at its URL, so it has no pull token.",
}
