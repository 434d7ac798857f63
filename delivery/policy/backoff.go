package policy

import (
	"errors"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"

	"example.com/postrider/internal/endpoints"
)

// maxRetryAfter caps how long a receiver can ask us to stay away.
const maxRetryAfter = 6 * time.Hour

// backoff is the wait before retry n, counting from 1: between half and all of
// the schedule's delay, as dice goes from 0 to 1.
func backoff(retry endpoints.Retry, n int, dice float64) time.Duration {
	delay := min(float64(retry.MaxDelay), float64(retry.InitialDelay)*math.Pow(retry.Factor, float64(n-1)))
	return time.Duration(delay * (1 + dice) / 2)
}

// Budget is what a delivery has spent since it was published or last resent,
// the attempt just made included.
type Budget struct {
	Attempts int
	Age      time.Duration // since the first of them began
}

// Next turns a verdict of Retry into Dead when the budget is spent, and
// otherwise gives the wait before the next attempt.
func Next(v Verdict, retry endpoints.Retry, spent Budget, dice float64) (Verdict, time.Duration) {
	switch {
	case v.Kind != Retry:
		return v, 0
	case spent.Attempts >= retry.MaxAttempts || spent.Age >= time.Duration(retry.MaxAge):
		v.Kind, v.Reason = Dead, ReasonExhausted
		return v, 0
	default:
		return v, max(v.Hold, v.Wait, backoff(retry, spent.Attempts, dice))
	}
}

// parseRetryAfter reads seconds or a date. A time past gives 0, and junk is not valid.
func parseRetryAfter(header string, now time.Time) (wait time.Duration, valid bool) {
	header = strings.TrimSpace(header)
	if header == "" {
		return 0, false
	}
	if strings.Trim(header, "0123456789.") == "" {
		// A number too long for a float comes back as infinity, and is capped.
		seconds, err := strconv.ParseFloat(header, 64)
		return time.Duration(min(seconds, maxRetryAfter.Seconds()) * float64(time.Second)), !errors.Is(err, strconv.ErrSyntax)
	}
	at, err := http.ParseTime(header)
	for _, layout := range []string{time.RFC3339, time.RFC1123Z, time.RFC1123} {
		if err != nil {
			at, err = time.Parse(layout, header)
		}
	}
	if err != nil {
		return 0, false
	}
	return min(max(at.Sub(now), 0), maxRetryAfter), true
}
