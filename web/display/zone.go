package display

import (
	"bytes"
	"cmp"
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // so that zones work on a machine that has no files for them

	"example.com/postrider/internal/values/input"
)

// Zone is the time zone that someone reads and types times in. The zero value is UTC.
type Zone struct{ location *time.Location }

// zoneList holds the names in zone.tab of the IANA time zone database, which is in the public domain.
//
//go:embed zones.txt
var zoneList string

var loadedZones sync.Map

// ZoneNames returns the zones that can be chosen, with UTC first.
func ZoneNames() []string { return append([]string{"UTC"}, strings.Fields(zoneList)...) }

// ZoneNamed returns one of [ZoneNames]. For any other name it returns UTC and false.
func ZoneNamed(name string) (Zone, bool) {
	if zone, ok := loadedZones.Load(name); ok {
		return zone.(Zone), true
	}
	if name == "" || !slices.Contains(ZoneNames(), name) {
		return Zone{}, false
	}
	location, err := time.LoadLocation(name)
	if err != nil {
		return Zone{}, false
	}
	loadedZones.Store(name, Zone{location})
	return Zone{location}, true
}

func (z Zone) String() string { return z.in(time.Time{}).Location().String() }

func (z Zone) in(t time.Time) time.Time { return t.In(cmp.Or(z.location, time.UTC)) }

// Format writes a time and names its zone, as in "15:04 CET (UTC+1)". The offset
// is there because one abbreviation, such as CST, can stand for several zones.
func (z Zone) Format(t time.Time, layout string) string {
	t = z.in(t)
	name, seconds := t.Zone()
	offset := "UTC"
	if seconds != 0 {
		sign, minutes := "+", seconds/60
		if minutes < 0 {
			sign, minutes = "-", -minutes
		}
		offset += strings.TrimSuffix(fmt.Sprintf("%s%d:%02d", sign, minutes/60, minutes%60), ":00")
	}
	if name == offset || strings.ContainsAny(name, "+-") { // Many zones have no abbreviation.
		return t.Format(layout) + " " + offset
	}
	return t.Format(layout) + " " + name + " (" + offset + ")"
}

var markedMoment = regexp.MustCompile(momentMark + `\d\d? \w{3} \d{4}, \d\d:\d\d:\d\d UTC`)

// Localize rewrites in this zone every time that [Moment] wrote into a page.
func (z Zone) Localize(page []byte) []byte {
	return markedMoment.ReplaceAllFunc(page, func(marked []byte) []byte {
		t, err := time.Parse(momentLayout+" UTC", string(bytes.TrimPrefix(marked, []byte(momentMark))))
		if err != nil {
			return marked
		}
		return []byte(z.Format(t, momentLayout))
	})
}

// Field rewrites a time from a URL or a form for a datetime-local field, which
// would silently drop any other spelling.
func (z Zone) Field(text string) string {
	t, err := input.Time("", text)
	if err != nil || t.IsZero() {
		return ""
	}
	return strings.TrimSuffix(z.in(t).Format("2006-01-02T15:04:05.999"), ":00")
}

var withoutZone = regexp.MustCompile(`^\d{4}-\d\d-\d\d(?:[Tt ]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?)?$`)

// Read takes a typed time as this zone's, and spells it in UTC. Text that names
// its own zone, or is no time, is returned as it is.
//
// When the clocks go back, an hour comes twice: first and last are then its two
// readings. A time that the clocks skipped is read as if they had not moved yet.
func (z Zone) Read(text string) (first, last string) {
	clock, err := input.Time("", text)
	if err != nil || !withoutZone.MatchString(text) {
		return text, text
	}
	offsetAt := func(t time.Time) time.Duration {
		_, seconds := z.in(t).Zone()
		return time.Duration(seconds) * time.Second
	}
	before, after := offsetAt(clock.AddDate(0, 0, -1)), offsetAt(clock.AddDate(0, 0, 1))
	spell := func(offset time.Duration) string { return clock.Add(-offset).Format(time.RFC3339Nano) }
	switch {
	case offsetAt(clock.Add(-after)) != after:
		return spell(before), spell(before)
	case offsetAt(clock.Add(-before)) != before:
		return spell(after), spell(after)
	default:
		return spell(before), spell(after)
	}
}
