package web_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"example.com/postrider/internal/test/testkit"
)

func TestStatisticsPages(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	acme := newCustomer(t, app, "acme", testkit.Statuses(200), object{"event_types": []string{"order.*"}})
	globex := newCustomer(t, app, "globex", testkit.Statuses(200), nil)
	acme.settleMany(3, "delivered")
	acme.answer(http.StatusBadRequest)
	acme.settle("rejected", "dead")
	note := app.Publish("acme", "internal.note", `{}`)
	globex.settleMany(7, "delivered")
	staff, customer := signedInAs(t, app, "viewer"), newVisitor(t, app).enter(acme.link())

	staff.open("/statistics").says("Events 12 without", "Delivered 10 in", "Given up 1 even", "Nothing is known of the time before")
	staff.open("/statistics?tenant=acme").says("Events 5 without", "Delivered 3 in").click("24 hours").says("Deliveries by hour", "Events 5 without")
	staff.open("/endpoints/"+globex.endpoint).click("statistics").says(globex.hookURL(), "Delivered 7 in").
		click("Show all endpoints").says("Delivered 7 in").omits(globex.hookURL())
	staff.get("/statistics?tenant=Acme+Ltd").is(http.StatusNotFound).says("no tenant")
	staff.get("/statistics?first=lately").is(http.StatusUnprocessableEntity).says("lately")

	own := customer.open("/portal/statistics").says("Events 4 without", "Delivered 3 in", "Given up 1 even")
	file := own.click("Download as CSV").body
	testkit.Equal(t, "the file's header", strings.HasPrefix(file, "start,published,delivered,dead"), true)
	testkit.Equal(t, "the file has dead letters", strings.Contains(file, ",1,"), true)

	// The last day is part of the report.
	today := time.Now().UTC()
	customer.open("/portal/statistics?last=" + today.Format(time.DateOnly)).says("Events 4 without")
	customer.open("/portal/statistics?last=" + today.AddDate(0, 0, -2).Format(time.DateOnly)).says("Nothing was counted")

	// A recovery shows the customer an event that they had not been given.
	acme.answer(http.StatusOK)
	app.Edit(acme.endpoint, object{"event_types": []string{"order.*", "internal.note"}})
	app.Expect(http.StatusAccepted, http.MethodPost, "/v1/endpoints/"+acme.endpoint+"/recover", object{"missing": true, "since": "2020-01-01"})
	testkit.Eventually(t, "the missing delivery", func() bool { return len(app.Get("/v1/deliveries?event="+note).List("data")) == 1 })
	customer.open("/portal/statistics").says("Events 5 without")

	app.Exec(`UPDATE postrider.stats_start SET at = now() - interval '1 year'`)
	app.Exec(`INSERT INTO postrider.stats_changes VALUES ($1, '{acme}', ARRAY[right($2, 32)::uuid], '{160}', '{4000}')`,
		today.AddDate(0, 0, -10), acme.endpoint)
	day := func(ago int) time.Time { return today.AddDate(0, 0, -ago) }
	week := customer.open("/portal/statistics?first=" + day(12).Format(time.DateOnly) + "&last=" + day(6).Format(time.DateOnly))
	week.says(day(12).Format("2 Jan"), day(6).Format("2 Jan"), "4,096", "0 given up")
	hours := customer.open("/portal/statistics?interval=hour&first="+day(40).Format(time.DateOnly)).says("Events 5 without", "too many hours")
	testkit.Equal(t, "the file has them all", strings.Count(hours.click("Download as CSV").body, "\n") > 40*24, true)
}
