package site

import (
	"cmp"

	"example.com/postrider/internal/values/duration"
	"example.com/postrider/web/display"
)

const zoneLife = 400 * duration.Day // Browsers keep no cookie for longer.

// Zone returns the time zone that the visitor has chosen, or UTC.
func (v *Visit) Zone() (zone display.Zone) {
	if cookie, err := v.Cookie(v.zoneCookie()); err == nil {
		zone, _ = display.ZoneNamed(cookie.Value)
	}
	return zone
}

// RememberZone makes the browser's later pages show times in the zone.
func (v *Visit) RememberZone(zone display.Zone) {
	// It is for every page, so that the choice outlasts a sign-in or a portal link.
	v.writeCookieUnder("/", v.zoneCookie(), zone.String(), zoneLife)
}

func (v *Visit) zoneCookie() string { return cmp.Or(v.site.config.ZoneCookie, "postrider_zone") }

// inUTC spells the text of a field that holds a time in UTC, and leaves any other alone.
// Of an hour that came twice, a span takes in both.
func (v *Visit) inUTC(name, text string) string {
	switch name {
	case "since", "expires_at":
		text, _ = v.typedZone().Read(text)
	case "until":
		_, text = v.typedZone().Read(text)
	}
	return text
}

// typedZone is the zone that stood beside the form's fields. It is not the
// visitor's if they have changed theirs since, or were given the address by a colleague.
func (v *Visit) typedZone() display.Zone {
	if zone, ok := display.ZoneNamed(v.Request().Form.Get("zone")); ok {
		return zone
	}
	return v.Zone()
}
