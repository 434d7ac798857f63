package policy_test

import (
	"strings"
	"testing"
	"time"

	"example.com/postrider/delivery/policy"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/cause"
)

func TestTheRatingOfTheLatestAttempts(t *testing.T) {
	// A dot is a success, x a rejection, i an interruption, and a space six quiet hours.
	for _, c := range []struct {
		attempts   string
		failed, of int
		want       queue.Rating
	}{
		{"x", 1, 1, queue.Failing},
		{"x.", 1, 2, queue.Healthy},
		{".........x", 1, 10, queue.Healthy},
		{strings.Repeat(".", 30) + "xxx", 3, 20, queue.Failing},
		{"xxxxxxxxx.", 9, 10, queue.Unreliable},
		{"xxxxxxxx.x", 9, 10, queue.Unreliable},
		{"x...x...x...", 3, 12, queue.Unreliable},
		{"x...x...x....", 3, 13, queue.Healthy},
		{strings.Repeat("x", 40) + strings.Repeat(".", 15), 5, 20, queue.Unreliable},
		{strings.Repeat("x", 40) + strings.Repeat(".", 20), 0, 20, ""},
		{"xxxx.. x", 1, 3, queue.Healthy},
		{".iii", 0, 1, ""},
	} {
		l := newLane()
		for _, attempt := range c.attempts {
			switch attempt {
			case '.':
				l.answer(200, 1)
			case 'x':
				l.answer(400, 1)
			case 'i':
				l.observe(0, policy.Answer{Failure: cause.Interrupted})
			default:
				l.pass(6 * time.Hour)
			}
		}
		expect(t, c.attempts+": failures", l.Recent.Failures(), c.failed)
		expect(t, c.attempts+": attempts", l.Recent.Attempts, c.of)
		expect(t, c.attempts+": the rating", l.Recent.Rating, c.want)
	}
}
