package policy

var (
	Backoff         = backoff
	ParseRetryAfter = parseRetryAfter
)
