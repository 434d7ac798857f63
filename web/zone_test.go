package web_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/postrider/internal/test/testkit"
)

func TestTimesAreShownAndReadInTheReadersZone(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	acme := newCustomer(t, app, "acme", testkit.Statuses(400), nil)
	const quoted, aRow = "1 Jan 2026, 00:00:00 UTC", "Key and tags"
	event := app.Publish("acme", "order.paid", `{"at": "`+quoted+`"}`)
	app.Await(event, "dead")
	published, err := time.Parse(time.RFC3339, app.Get("/v1/events/"+event).Text("created_at"))
	testkit.Must(t, err)
	inIndia := published.Add(5*time.Hour + 30*time.Minute)
	typed := func(after time.Duration) string { return inIndia.Add(after).Format("2006-01-02T15:04") }

	for root, v := range map[string]*visitor{"": signedInAs(t, app, "admin"), "/portal": newVisitor(t, app).enter(acme.link())} {
		inUTC := v.open(root+"/events").says("Times are in UTC.", published.Format("2 Jan 2006, 15:04:05 UTC"))
		list := v.baseURL + v.portal + "/events?type=order.paid"
		chooser := v.do(http.MethodGet, root+"/time-zone", nil, "Referer", list)
		chooser.submit("Save", "zone", "Mars/Olympus").is(http.StatusUnprocessableEntity).says("choose one from the list")
		events := chooser.submit("Save", "zone", "Asia/Kolkata").follow().says(inIndia.Format("2 Jan 2006, 15:04:05") + " IST (UTC+5:30)")
		testkit.Equal(t, "the filter that was being read", events.value("type"), "order.paid")

		for _, path := range []string{"/", "/events", "/deliveries", "/events/" + event, "/endpoints/" + acme.endpoint, "/endpoints/" + acme.endpoint + "/recover"} {
			shown := v.open(root + path).says("Times are in Asia/Kolkata.").body
			if rest := strings.NewReplacer(quoted, "", "(UTC+5:30)", "", "(UTC&#43;5:30)", "").Replace(shown); strings.Contains(rest, "UTC") || strings.Contains(rest, "\uFDD0") {
				t.Errorf("%s%s has a time that is not in the reader's zone:\n%s", root, path, rest)
			}
		}
		v.open(root + "/events/" + event).says(quoted)

		found := events.submit("Filter", "since", typed(-time.Minute), "until", typed(2*time.Minute)).follow().says(aRow)
		testkit.Equal(t, "the field", found.value("since"), typed(-time.Minute))
		events.submit("Filter", "since", typed(2*time.Minute)).follow().omits(aRow)
		// This form was labelled UTC, where that time has yet to come.
		inUTC.submit("Filter", "since", typed(-time.Minute)).follow().omits(aRow)

		// Whoever is given the address sees the same span in their own zone.
		v.post(root+"/time-zone", "zone", "UTC").is(http.StatusSeeOther)
		testkit.Equal(t, "the field in UTC", v.open(found.path).says(aRow).value("since"), published.Add(-time.Minute).Format("2006-01-02T15:04"))

		for _, back := range []string{"//127.0.0.1/", `/\127.0.0.1`, "http://127.0.0.1/", "/\t/127.0.0.1"} {
			testkit.Equal(t, "where "+back+" leads", v.post(root+"/time-zone", "zone", "UTC", "back", back).header.Get("Location"), v.portal+"/")
		}
	}
}

// A field for a time is filled in and read in the reader's zone, so a fixed label would be wrong.
// Only the days of statistics are the same for all readers.
func TestNoTemplateNamesAZoneOfItsOwn(t *testing.T) {
	pages, _ := filepath.Glob("*/templates/*.html")
	parts, _ := filepath.Glob("*/templates/parts/*.html")
	if len(pages) == 0 {
		t.Fatal("no templates were found")
	}
	for _, file := range append(pages, parts...) {
		text, err := os.ReadFile(file)
		if testkit.Must(t, err); strings.Contains(strings.Replace(string(text), "Days are in UTC.", "", 1), "UTC") {
			t.Errorf(`%s says UTC: use {{template "zone"}}`, file)
		}
	}
}

func inMyOwnZone(b *tab, app *testkit.App) {
	newCustomer(b.t, app, "teahouse", testkit.Statuses(200), nil).settle("pot-1", "delivered")
	choose := func(zone string) {
		b.click("Change the time zone")
		evaluate[string](b, `document.querySelector("select[name=zone]").value = %q`, zone)
		b.click("Save")
	}
	b.open("/events?tenant=teahouse&since=2020-01-01T00:00Z")
	choose("Asia/Tokyo")
	b.click("Filter")
	b.sees("main", "pot-1-paid", "JST (UTC+9)", "From (Asia/Tokyo)")
	testkit.Equal(b.t, "the field", evaluate[string](b, `document.querySelector("[name=since]").value`), "2020-01-01T09:00")
	choose("UTC")
	testkit.Equal(b.t, "the field", evaluate[string](b, `document.querySelector("[name=since]").value`), "2020-01-01T00:00")
}
