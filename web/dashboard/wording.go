package dashboard

import (
	"example.com/postrider/internal/values/problem"
	"example.com/postrider/web/site"
)

// wording has staff's words for refusals.
var wording = site.Wording{
	Labels: site.Labels{
		"max_concurrency": "“Most at once”", "rate_limit": "“Most a second”", "filter": "the filter", "timeout": "the timeout",
		"tenant": "the tenant", "payload": "the payload", "password": "the new password", "expires_at": "“Expires”",
		"channels": "the list of channels", "channels[]": "a channel", "grant_types[]": "a type to grant",
	},
	Sentences: map[site.Case]string{
		{Code: problem.RuleSearchOfTenant}: "Name a tenant too, as text is looked for in one tenant's events at a time.",
		{Code: problem.RuleHTTPSOnly}:      "The URL must start with https://. Only an operator can allow plain http://.",

		{Code: "missing_field", Field: "scopes"}:     "Tick at least one scope.",
		{Code: "invalid_value", Field: "scopes"}:     "Tick only scopes from the list. A key with the metrics scope cannot be for one tenant.",
		{Code: "invalid_value", Field: "expires_at"}: "“Expires” must be a time in the future, within 100 years. Leave it empty for a key that never expires.",

		{Code: "endpoint_disabled"}:   "The endpoint is disabled. Enable or recover it on its page, and then try again.",
		{Code: "already_delivered"}:   "It has been delivered, so there is nothing to discard.",
		{Code: "not_cancellable"}:     "This cannot be cancelled once it has started.",
		{Code: "recalled_meanwhile"}:  "Nothing was sent, as the event has been recalled since that page was shown. This is how it stands now.",
		{Code: "not_suspect"}:         "It has not been delivered, so there is nothing to check.",
		{Code: "too_many_endpoints"}:  "This tenant has as many endpoints as are allowed. Delete one, or ask an operator to raise the limit.",
		{Code: "tenant_backlog_full"}: "Too many of this tenant's webhooks are waiting, so nothing was sent. Try again once some have gone.",
		{Code: "backlog_full"}:        "Too many webhooks are waiting, so nothing was sent. Try again once some have gone.",
		{Code: "endpoint_changed"}:    "The endpoint was not deleted, as it has been changed since that page was shown. This is how it stands now.",
		{Code: "copied_meanwhile"}:    "Nothing was sent, as a copy of this event has been made since that page was shown. What you typed is kept below. Send it again if one more is needed.",
		{Code: "account_changed"}:     "Nothing was done, as the account of {} has been changed since that page was shown. This is how it stands now.",
	},
}
