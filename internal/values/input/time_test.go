package input_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"example.com/postrider/internal/values/input"
)

func TestATimeIsReadInEveryUsualForm(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		at := time.Unix(rapid.Int64Range(0, 1<<33).Draw(t, "seconds"), rapid.Int64Range(0, 1e9-1).Draw(t, "nanoseconds")).UTC()
		precision := rapid.SampledFrom([]time.Duration{time.Nanosecond, time.Second, time.Minute}).Draw(t, "precision")
		clock := map[time.Duration]string{time.Nanosecond: "15:04:05.999999999", time.Second: "15:04:05", time.Minute: "15:04"}[precision]
		zone := rapid.SampledFrom([]string{"Z07:00", "-0700", " -07:00", "", " UTC"}).Draw(t, "zone")
		if strings.Contains(zone, "07") {
			at = at.In(time.FixedZone("", 900*rapid.IntRange(-48, 56).Draw(t, "quarter hours")))
		}
		text := at.Format("2006-01-02" + rapid.SampledFrom([]string{"T", "t", " "}).Draw(t, "separator") + clock + zone)
		if rapid.Bool().Draw(t, "unescaped") {
			text = strings.ReplaceAll(text, "+", " ")
		}
		if got, err := input.Time("since", text); err != nil || !got.Equal(at.Truncate(precision)) || got.Location() != time.UTC {
			t.Fatalf("%q gave %v: %v", text, got, err)
		}
		if got, err := input.Time("since", at.UTC().Format(time.DateOnly)); err != nil || !got.Equal(at.Truncate(24*time.Hour)) {
			t.Fatalf("the date of %v gave %v: %v", at, got, err)
		}
	})
}

func TestADateThatEndsWithItsYearIsAmbiguous(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		format := rapid.SampledFrom([]string{"%02d/%02d/2026", "%d/%d/26", "%d.%d.2026 10:00", "%02d-%02d-2026", "%02d/%02d/2026T10:00"}).Draw(t, "format")
		text := fmt.Sprintf(format, rapid.IntRange(1, 12).Draw(t, "first"), rapid.IntRange(1, 12).Draw(t, "second"))
		if _, err := input.Time("since", text); !isRefusal(err) || !strings.Contains(err.Error(), "since is ambiguous") {
			t.Fatalf("%q gave %v", text, err)
		}
	})
}

func TestWhatIsNoTimeIsRefused(t *testing.T) {
	for _, text := range []string{"yesterday", "1772636645", "2026-02-30", "2026-13-01", "2026-03-04T25:00", "2026-03-04 10:00 PM", "2026-03-04T10:00+99:00", "2026-03-04\x00"} {
		if got, err := input.Time("since", text); !isRefusal(err) {
			t.Errorf("%q gave %v: %v", text, got, err)
		}
	}
}

func TestAZoneIsNeverGuessed(t *testing.T) {
	t.Parallel()
	for text, valid := range map[string]bool{
		"2027-03-04T09:00:00Z": true, "2027-03-04 09:00 +10": true, "2027-03-04 09:00 utc": true, "2027-03-04T09:00:00-12:00": true,
		"2027-03-04": false, "2027-03-04T09:00:00": false, "2027-03-04 09:00 10": false, "2027-03-04T09:00:00+24:00": false, "0001-01-01T00:00:00Z": false,
	} {
		if _, err := input.ZonedTime("deliver_at", text); (err == nil) != valid {
			t.Errorf("%q gave %v", text, err)
		}
	}
}
