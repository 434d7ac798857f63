package policy_test

import (
	"testing"
	"time"

	"example.com/postrider/internal/values/duration"
)

func TestWhatIsHopeless(t *testing.T) {
	// every gives the status n more times, each after the gap.
	every := func(l *lane, gap time.Duration, status, n int) {
		for range n {
			l.pass(gap)
			l.answer(status, 1)
		}
	}
	for name, row := range map[string]struct {
		exhausted bool
		history   func(*lane)
		hopeless  bool
	}{
		"five days of retries that ran out": {true, func(l *lane) { every(l, time.Hour, 500, 121) }, true},
		"an hour short of that":             {true, func(l *lane) { every(l, time.Hour, 500, 120) }, false},
		"five days with nothing given up":   {false, func(l *lane) { every(l, time.Hour, 500, 121) }, false},
		"twenty daily rejections":           {false, func(l *lane) { every(l, 25*time.Hour, 404, 20) }, true},
		"nineteen":                          {false, func(l *lane) { every(l, 25*time.Hour, 404, 19) }, false},
		"a failure each week":               {true, func(l *lane) { every(l, 7*duration.Day, 400, 50) }, false},
		"six quiet days":                    {true, func(l *lane) { l.answer(400, 30); every(l, 6*duration.Day, 503, 1) }, false},
		"three days of retries each week, twice": {true, func(l *lane) {
			every(l, 6*time.Hour, 500, 13)
			l.pass(4 * duration.Day)
			every(l, 6*time.Hour, 500, 13)
		}, true},
		"a success in the middle": {true, func(l *lane) {
			every(l, time.Hour, 500, 100)
			l.answer(200, 1)
			every(l, time.Hour, 500, 100)
		}, false},
	} {
		l := newLane()
		l.exhausted = row.exhausted
		row.history(l)
		expect(t, "hopeless after "+name, l.Hopeless(), row.hopeless)
	}
}
