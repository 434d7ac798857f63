package web

import (
	"cmp"
	"strings"

	"example.com/postrider/internal/history"
	"example.com/postrider/internal/values/problem"
)

// This file puts the API's names into the words that the pages use.

var fieldLabels = map[string]string{
	"rate": "the pace", "since": "the start", "until": "the end", "q": "the text", "url": "the URL",
	"max_concurrency": "“Most at once”", "rate_limit": "“Most a second”", "event_types": "event types", "filter": "the filter",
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
	"endpoint.test": "Sent a test", "endpoint.reveal_secret": "Revealed a secret", "endpoint.rotate_secret": "Rotated a secret",
	"event.erase": "Erased a payload", "tenant.erase": "Erased a tenant", "refusal.dismiss": "Dismissed a refused event",
	"event_type.put": "Described an event type", "event_type.delete": "Removed an event type",
	"portal_link.create": "Made a portal link", "encryption_key.rotate": "Rotated the encryption key",
	"key.create": "Made an API key", "key.revoke": "Revoked an API key",
	"user.add": "Added a person", "user.remove": "Removed a person", "user.set_role": "Changed a role",
	"user.set_password": "Changed a password", "user.sign_out": "Signed a person out",
}

// deed says what an entry of the audit log records.
func deed(action string) string { return cmp.Or(deeds[action], action) }

// passedOver is an endpoint that has no delivery of the event to show.
type passedOver struct {
	history.PassedOver
	Status   badge
	Sentence string
}

func tellPassedOver(passed history.PassedOver, eventType string) passedOver {
	status, why := badge{"Passed over", quiet}, passed.Detail
	switch passed.Reason {
	case history.Expired:
		return passedOver{passed, expiredBadge, "It had a delivery, which finished longer ago than history is kept. Its record has been removed."}
	case history.NotSubscribed:
		why = "this endpoint was not subscribed to “" + eventType + "” when the event was published"
	case history.FilteredOut:
		why = "this endpoint's filter left the event out"
	case history.Abandoned:
		status = badge{"Endpoint disabled", warning}
		why = "this endpoint had been disabled for longer than history is kept. A recovery that includes the events it never had sends this one"
	case history.FilterFailed:
		status = badge{"Filter failed", warning}
	}
	return passedOver{passed, status, "Not sent, because " + why + "."}
}
