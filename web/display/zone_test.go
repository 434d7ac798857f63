package display_test

import (
	"testing"
	"time"

	"example.com/postrider/web/display"
)

func zoneNamed(t *testing.T, name string) display.Zone {
	t.Helper()
	zone, ok := display.ZoneNamed(name)
	if !ok || zone.String() != name {
		t.Fatalf("the zone %s is %s, and known: %v", name, zone, ok)
	}
	return zone
}

func TestOnlyListedZonesLoad(t *testing.T) {
	for _, name := range display.ZoneNames() {
		zoneNamed(t, name)
	}
	for _, name := range []string{"", "Local", "localtime", "Europe", "europe/berlin"} {
		if zone, ok := display.ZoneNamed(name); ok || zone.String() != "UTC" {
			t.Errorf("%q gave %s", name, zone)
		}
	}
}

func TestAShownTimeNamesItsZone(t *testing.T) {
	for _, c := range []struct{ zone, at, want string }{
		{"UTC", "2026-10-25T00:30:00Z", "25 Oct 2026, 00:30:00 UTC"},
		{"Europe/Berlin", "2026-10-25T00:30:00Z", "25 Oct 2026, 02:30:00 CEST (UTC+2)"},
		{"Europe/Berlin", "2026-10-25T01:30:00Z", "25 Oct 2026, 02:30:00 CET (UTC+1)"},
		{"Europe/London", "2026-01-01T00:30:00Z", "1 Jan 2026, 00:30:00 GMT (UTC)"},
		{"America/St_Johns", "2026-01-01T00:30:00Z", "31 Dec 2025, 21:00:00 NST (UTC-3:30)"},
		{"Asia/Kathmandu", "2026-01-01T00:30:00Z", "1 Jan 2026, 06:15:00 UTC+5:45"},
	} {
		at, _ := time.Parse(time.RFC3339, c.at)
		const quoted = ", not on 1 Jan 2026, 00:00:00 UTC"
		if got := string(zoneNamed(t, c.zone).Localize([]byte(display.Moment(at) + quoted))); got != c.want+quoted {
			t.Errorf("%s in %s is %q, want %q", c.at, c.zone, got, c.want+quoted)
		}
	}
}

func TestATypedTimeIsReadInTheZone(t *testing.T) {
	for _, c := range []struct{ zone, typed, first, last string }{
		{"Europe/Berlin", "2026-07-01T12:00", "2026-07-01T10:00:00Z", "2026-07-01T10:00:00Z"},
		{"Europe/Berlin", "2026-01-01", "2025-12-31T23:00:00Z", "2025-12-31T23:00:00Z"},
		{"Europe/Berlin", "2026-10-25T01:59", "2026-10-24T23:59:00Z", "2026-10-24T23:59:00Z"},
		{"Europe/Berlin", "2026-10-25T02:30", "2026-10-25T00:30:00Z", "2026-10-25T01:30:00Z"},
		{"Europe/Berlin", "2026-10-25T03:00", "2026-10-25T02:00:00Z", "2026-10-25T02:00:00Z"},
		{"Europe/Berlin", "2026-03-29T02:30", "2026-03-29T01:30:00Z", "2026-03-29T01:30:00Z"},
		{"Europe/Berlin", "2026-03-29T03:30", "2026-03-29T01:30:00Z", "2026-03-29T01:30:00Z"},
		{"America/New_York", "2026-11-01 01:30:05", "2026-11-01T05:30:05Z", "2026-11-01T06:30:05Z"},
		{"Europe/Berlin", "2026-07-01T12:00-04:00", "2026-07-01T12:00-04:00", "2026-07-01T12:00-04:00"},
		{"Europe/Berlin", "2026-02-30", "2026-02-30", "2026-02-30"},
	} {
		if first, last := zoneNamed(t, c.zone).Read(c.typed); first != c.first || last != c.last {
			t.Errorf("%s in %s is %s to %s, want %s to %s", c.typed, c.zone, first, last, c.first, c.last)
		}
	}
}
