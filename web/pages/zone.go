package pages

import (
	"example.com/postrider/internal/values/problem"
	"example.com/postrider/web/display"
	"example.com/postrider/web/site"
)

// ZonePage asks for a time zone, and then leads back to a path.
func ZonePage(back string) site.Page {
	return site.Page{Template: "zone", Title: "Time zone", Data: back}
}

// ShowZones is the page on which a visitor chooses their time zone.
func ShowZones(v *site.Visit) error { return v.Show(ZonePage(v.CameFrom("/"))) }

// ChooseZone remembers the choice, and leads back to the page that was being read.
func ChooseZone(v *site.Visit) error {
	zone, ok := display.ZoneNamed(v.Field("zone"))
	if !ok {
		return v.ShowForm(ZonePage(v.Back("/")), problem.Invalid("the time zone", "is not one that we know: choose one from the list"))
	}
	v.RememberZone(zone)
	return v.SeeOther(v.Back("/"))
}
