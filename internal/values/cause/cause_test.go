package cause_test

import (
	"testing"

	"example.com/postrider/internal/values/cause"
)

func TestStatusAndPhrase(t *testing.T) {
	for _, row := range []struct {
		cause  cause.Cause
		status int
		phrase string
	}{
		{cause.OfStatus(503), 503, "the receiver answered 503"},
		{cause.NoSuchHost, 0, "the host name could not be resolved"},
		{"endpoint_disabled", 0, "endpoint disabled"},
		{"", 0, ""},
	} {
		if status, phrase := row.cause.Status(), row.cause.Phrase(); status != row.status || phrase != row.phrase {
			t.Errorf("%q gave %d and %q, want %d and %q", row.cause, status, phrase, row.status, row.phrase)
		}
	}
}
