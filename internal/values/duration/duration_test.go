package duration

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"
)

var readable = map[string]time.Duration{
	"0": 0, "500ms": 500 * time.Millisecond, "1h30m": 90 * time.Minute, "\t6H\n": 6 * time.Hour,
	"30d": 30 * Day, "1d12h": 36 * time.Hour, "1.5d": 36 * time.Hour, "0d": 0, "106751d": 106751 * Day,
}

var unreadable = []string{
	"", "30", "d", ".d", "soon", "-1s", "+1s", "1d-1h", "1 d", "1d1d", "1h1d", "1d30", "1w", "1e3s", "106752d", "106751d24h",
}

func TestParse(t *testing.T) {
	for text, want := range readable {
		if got, err := Parse(text); got != want || err != nil {
			t.Errorf("Parse(%q) = %v, %v; want %v", text, got, err, want)
		}
	}
	for _, text := range unreadable {
		if got, err := Parse(text); err == nil {
			t.Errorf("Parse(%q) = %v, want an error", text, got)
		}
	}
}

func TestStringIsTheShortForm(t *testing.T) {
	for _, text := range []string{"0s", "500ms", "10s", "10m", "1m30s", "6h", "1h10m", "1h0m10s", "72h", "7d", "169h", "365d"} {
		length, err := Parse(text)
		if got := Duration(length).String(); got != text || err != nil {
			t.Errorf("%q is written %q (%v)", text, got, err)
		}
	}
}

func TestEveryDurationSurvivesJSON(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	for _, length := range []time.Duration{1, time.Millisecond, time.Second, time.Minute, time.Hour, Day} {
		unit := int64(length)
		for range 2000 {
			want := Duration(dice.Int64N(math.MaxInt64/unit) >> dice.IntN(40) * unit)
			text, _ := json.Marshal(want)
			var got Duration
			if err := json.Unmarshal(text, &got); got != want || err != nil {
				t.Fatalf("%d is written %s, and read as %d (%v)", want, text, got, err)
			}
		}
	}
}

func TestDaysAddToTheRest(t *testing.T) {
	dice := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		days, rest := dice.IntN(100_000), time.Duration(dice.Int64N(int64(3*Day)))
		text := fmt.Sprintf("%dd%v", days, rest)
		if got, err := Parse(text); got != time.Duration(days)*Day+rest || err != nil {
			t.Fatalf("Parse(%q) = %v, %v", text, got, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for text := range readable {
		f.Add(text)
	}
	for _, text := range unreadable {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		length, err := Parse(text)
		if err != nil {
			return
		}
		if again, err := Parse(Duration(length).String()); length < 0 || again != length || err != nil {
			t.Errorf("%q is %d, and then %d (%v)", text, length, again, err)
		}
	})
}
