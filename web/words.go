package web

import (
	"cmp"
	"strings"

	"example.com/postrider/internal/history"
	"example.com/postrider/internal/problem"
)

// This file puts the API's names into the words that the pages use.

var fieldLabels = map[string]string{
	"rate": "the pace", "since": "the start", "until": "the end", "q": "the text", "url": "the URL",
	"max_concurrency": "“Most at once”", "rate_limit": "“Most a second”", "event_types": "event types",
}

// complaint says what is wrong with a form, naming the field by its label.
func complaint(p *problem.Error) string {
	if rest, leads := strings.CutPrefix(p.Detail, p.Field+" "); leads && fieldLabels[p.Field] != "" {
		return sentence(fieldLabels[p.Field] + " " + rest)
	}
	return sentence(p.Detail)
}

var deeds = map[string]string{
	"delivery.resend": "Resent a delivery", "delivery.discard": "Discarded a delivery",
	"delivery.check": "Checked a suspect", "delivery.try": "Tried a sandbox", "event.copy": "Sent a copy",
	"bulk.resend": "Started a bulk resend", "bulk.discard": "Started a bulk discard",
	"bulk.recover": "Started a recovery", "bulk.cancel": "Cancelled a bulk action",
	"endpoint.create": "Added an endpoint", "endpoint.edit": "Changed an endpoint", "endpoint.delete": "Deleted an endpoint",
	"endpoint.test": "Sent a test", "endpoint.reveal_secret": "Revealed a secret",
	"key.create": "Made an API key", "key.revoke": "Revoked an API key",
	"user.add": "Added a person", "user.remove": "Removed a person", "user.set_role": "Changed a role",
	"user.set_password": "Changed a password", "user.sign_out": "Signed a person out",
}

// deed says what an entry of the audit log records.
func deed(action string) string { return cmp.Or(deeds[action], action) }

// whyPassedOver follows "Not sent, because".
func whyPassedOver(passed history.PassedOver, eventType string) string {
	if passed.Reason == history.NotSubscribed {
		return "this endpoint was not subscribed to “" + eventType + "” when the event was published"
	}
	return passed.Detail
}
