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
	app.Publish("acme", "internal.note", `{}`)
	globex.settleMany(7, "delivered")
	staff, customer := signedInAs(t, app, "viewer"), newVisitor(t, app).enter(acme.link())

	staff.open("/statistics").says("Events 12 without", "Delivered 10 in", "Given up 1 even", "Nothing is known of the time before")
	staff.open("/statistics?tenant=acme").says("Events 5 without", "Delivered 3 in").click("24 hours").says("Deliveries by hour", "Events 5 without")
	staff.open("/statistics?endpoint="+globex.endpoint).says(globex.hookURL(), "Delivered 7 in")
	staff.get("/statistics?first=lately").is(http.StatusUnprocessableEntity).says("lately")

	own := customer.open("/portal/statistics").says("Events 4 without", "Delivered 3 in", "Given up 1 even")
	file := own.click("Download as CSV").body
	testkit.Equal(t, "the file's header", strings.HasPrefix(file, "start,published,delivered,dead"), true)
	testkit.Equal(t, "the file has dead letters", strings.Contains(file, ",1,"), true)

	// The last day is part of the report.
	today := time.Now().UTC()
	customer.open("/portal/statistics?last=" + today.Format(time.DateOnly)).says("Events 4 without")
	customer.open("/portal/statistics?last=" + today.AddDate(0, 0, -2).Format(time.DateOnly)).says("Nothing was counted")
}
