package policy_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"example.com/postrider/delivery/policy"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/values/duration"
)

var (
	defaults = endpoints.Defaults().Retry
	failure  = policy.Verdict{Kind: policy.Retry}
)

func TestTheDefaultDelays(t *testing.T) {
	for n, most := range map[int]time.Duration{
		1: time.Second, 2: 2 * time.Second, 5: 16 * time.Second, 15: 16384 * time.Second, 16: 6 * time.Hour, 10_000: 6 * time.Hour,
	} {
		if low, mid, high := policy.Backoff(defaults, n, 0), policy.Backoff(defaults, n, 0.5), policy.Backoff(defaults, n, 1); low != most/2 || mid != most*3/4 || high != most {
			t.Errorf("retry %d waits %v, %v or %v, want half, three quarters and all of %v", n, low, mid, high, most)
		}
	}
}

func TestBackoffGrowsWithinItsBounds(t *testing.T) {
	delay := rapid.Map(rapid.Int64Range(10, (365*duration.Day).Milliseconds()), func(ms int64) duration.Duration {
		return duration.Duration(time.Duration(ms) * time.Millisecond)
	})
	rapid.Check(t, func(t *rapid.T) {
		retry := endpoints.Retry{
			InitialDelay: delay.Draw(t, "initial"), MaxDelay: delay.Draw(t, "max"), Factor: rapid.Float64Range(1, 100).Draw(t, "factor"),
		}
		n, dice := rapid.IntRange(1, 10_000).Draw(t, "n"), rapid.Float64Range(0, 1).Draw(t, "dice")
		const rounding = time.Microsecond
		least, most := time.Duration(min(retry.InitialDelay, retry.MaxDelay))/2, time.Duration(retry.MaxDelay)
		wait, next := policy.Backoff(retry, n, dice), policy.Backoff(retry, n+1, dice)
		if wait < least-rounding || next < wait-rounding || next > most+rounding {
			t.Fatalf("waits are %v and then %v, want them to rise from %v to %v", wait, next, least, most)
		}
	})
}

func TestTheDefaultScheduleLastsAboutThreeDays(t *testing.T) {
	run := func(dice func() float64) (spent policy.Budget) {
		for {
			spent.Attempts++
			verdict, wait := policy.Next(failure, defaults, spent, dice())
			if verdict.Kind == policy.Dead {
				return spent
			}
			spent.Age += wait
		}
	}
	for dice, want := range map[float64]policy.Budget{
		0:   {Attempts: 32, Age: 32767*time.Second/2 + 16*3*time.Hour},
		0.5: {Attempts: 31, Age: 32767*time.Second*3/4 + 15*270*time.Minute},
		1:   {Attempts: 27, Age: 32767*time.Second + 11*6*time.Hour},
	} {
		if got := run(func() float64 { return dice }); got != want {
			t.Errorf("with dice of %v it ends at %+v, want %+v", dice, got, want)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		end := run(func() float64 { return rapid.Float64Range(0, 1).Draw(t, "dice") })
		if end.Attempts > 32 || end.Attempts < 32 && end.Age < 72*time.Hour || end.Age > 78*time.Hour {
			t.Fatalf("it ends at %+v", end)
		}
	})
}

func TestNext(t *testing.T) {
	held := func(hold time.Duration) policy.Verdict { return policy.Verdict{Kind: policy.Retry, Hold: hold} }
	exhausted := policy.Verdict{Kind: policy.Dead, Reason: "exhausted"}
	rejected := policy.Verdict{Kind: policy.Dead, Reason: "rejected"}
	delivered, interrupted := policy.Verdict{Kind: policy.Delivered}, policy.Verdict{Kind: policy.Interrupted}
	for name, row := range map[string]struct {
		judged policy.Verdict
		spent  policy.Budget
		want   policy.Verdict
		wait   time.Duration
	}{
		"a longer hold":       {held(time.Minute), policy.Budget{Attempts: 3}, held(time.Minute), time.Minute},
		"a shorter hold":      {held(time.Second), policy.Budget{Attempts: 3}, held(time.Second), 4 * time.Second},
		"nearly spent":        {failure, policy.Budget{Attempts: 31, Age: 72*time.Hour - 1}, failure, 6 * time.Hour},
		"out of attempts":     {failure, policy.Budget{Attempts: 32}, exhausted, 0},
		"out of time":         {failure, policy.Budget{Attempts: 2, Age: 72 * time.Hour}, exhausted, 0},
		"delivered at last":   {delivered, policy.Budget{Attempts: 32}, delivered, 0},
		"rejected at last":    {rejected, policy.Budget{Attempts: 32}, rejected, 0},
		"interrupted at last": {interrupted, policy.Budget{Attempts: 32}, interrupted, 0},
	} {
		if got, wait := policy.Next(row.judged, defaults, row.spent, 1); got != row.want || wait != row.wait {
			t.Errorf("%s: got %+v after %v, want %+v after %v", name, got, wait, row.want, row.wait)
		}
	}
}

var retryAfters = map[string]time.Duration{
	"5": 5 * time.Second, " 5\t": 5 * time.Second, "005": 5 * time.Second, "1.5": 1500 * time.Millisecond,
	"21601": 6 * time.Hour, strings.Repeat("9", 30): 6 * time.Hour, strings.Repeat("9", 400): 6 * time.Hour,

	"Wed, 04 Mar 2026 12:01:00 GMT":     time.Minute,
	"Wednesday, 04-Mar-26 12:01:00 GMT": time.Minute,
	"Wed Mar  4 12:01:00 2026":          time.Minute,
	"Wed, 04 Mar 2026 12:01:00 UTC":     time.Minute,
	"Wed, 04 Mar 2026 13:01:00 +0100":   time.Minute,
	"2026-03-04T12:01:00Z":              time.Minute,
	"Fri, 31 Dec 9999 23:59:59 GMT":     6 * time.Hour,
	"Wed, 04 Mar 2026 11:59:00 GMT":     0,

	"": 0, "0": 0, "-1": 0, "soon": 0, ".": 0, "1.2.3": 0, "NaN": 0, "Inf": 0, "1e9": 0, "0x10": 0, "5 minutes": 0,
}

func TestParseRetryAfter(t *testing.T) {
	for header, want := range retryAfters {
		if got, _ := policy.ParseRetryAfter(header, noon); got != want {
			t.Errorf("ParseRetryAfter(%q) = %v, want %v", header, got, want)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		ahead := time.Duration(rapid.IntRange(-100_000, 100_000).Draw(t, "seconds")) * time.Second
		if got, _ := policy.ParseRetryAfter(noon.Add(ahead).Format(http.TimeFormat), noon); got != min(max(ahead, 0), 6*time.Hour) {
			t.Fatalf("a date %v ahead gave %v", ahead, got)
		}
	})
}

func FuzzParseRetryAfter(f *testing.F) {
	for header := range retryAfters {
		f.Add(header)
	}
	f.Fuzz(func(t *testing.T, header string) {
		if wait, _ := policy.ParseRetryAfter(header, noon); wait < 0 || wait > 6*time.Hour {
			t.Errorf("ParseRetryAfter(%q) = %v", header, wait)
		}
	})
}
