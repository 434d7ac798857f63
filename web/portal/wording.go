package portal

import (
	"example.com/postrider/internal/values/problem"
	"example.com/postrider/web/site"
)

// wording has the customer's words for refusals, without the mends that only staff or an operator have.
var wording = site.Wording{Sentences: map[site.Case]string{
	{Code: problem.RuleHTTPSOnly}: "The URL must start with https://.",
	{Code: "too_many_endpoints"}:  "You have as many endpoints as are allowed. Delete or edit one, or ask our support.",
	{Code: "endpoint_disabled"}:   "The endpoint is disabled. Recover it from its page.",
	{Code: "tenant_backlog_full"}: "Too many of your webhooks are waiting, so nothing was sent. Try again once some have gone.",
	{Code: "recalled_meanwhile"}:  "This webhook can no longer be resent. Ask our support if you need it.",
	{Code: "backlog_full"}:        "We are busy just now, so nothing was sent. Try again later.",
	{Code: "endpoint_changed"}:    "The endpoint was not deleted, as it has been changed since that page was shown. This is how it stands now.",
	{Code: "unavailable"}:         "We cannot answer just now. Try again in a moment.",
	{Code: "internal"}:            "The fault is ours. If it lasts, give our support the reference {}.",
}}
