package web_test

import (
	"net/http"
	"testing"
	"time"

	"example.com/postrider/internal/test/testkit"
)

const noTrouble = "No endpoint is failing or behind."

func (c *customer) health() object { return c.api.Get("/v1/endpoints/" + c.endpoint).Object("health") }

// rejectNineOfTen ends with the one success.
func (c *customer) rejectNineOfTen() {
	c.answer(400)
	c.settleMany(9, "dead")
	c.answer(200)
	c.settleMany(1, "delivered")
}

func TestHealthIsARecentRate(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	support := signedInAs(t, app, "support")
	acme := newCustomer(t, app, "acme", testkit.Statuses(200), nil)
	subscriber, path := newVisitor(t, app).enter(acme.link()), "/endpoints/"+acme.endpoint
	acme.rejectNineOfTen()
	showsTheRate := func() {
		t.Helper()
		for _, p := range []*page{support.open("/"), support.open("/endpoints"), support.open(path), subscriber.open("/portal/"), subscriber.open("/portal" + path)} {
			p.says("Unreliable", "9 of its last 10 attempts failed").omits("Healthy", "It is not failing")
		}
	}
	showsTheRate()
	recent := acme.health().Object("recent_failures")
	testkit.Equal(t, "the API's health", []any{acme.health().Text("rating"), recent.Int("failed"), recent.Int("attempts"), recent.Text("cause")},
		[]any{"unreliable", 9, 10, "http_400"})

	// Neither a test, a pause nor another edit changes it.
	app.Await(app.Expect(http.StatusAccepted, http.MethodPost, "/v1"+path+"/test", nil).Text("event_id"), "delivered")
	app.Edit(acme.endpoint, object{"state": "paused"})
	app.Edit(acme.endpoint, object{"state": "active", "description": "Orders"})
	showsTheRate()

	app.Edit(acme.endpoint, object{"url": acme.URL + "/new"})
	support.open(path).says("Healthy", "It is not failing.")
	support.open("/").says(noTrouble)

	// One failure among successes is told, and is no outage.
	acme.settle("fine-1", "delivered")
	acme.settle("fine-2", "delivered")
	acme.answer(400)
	acme.settle("odd", "dead")
	support.open(path).says("Healthy", "1 of its last 3 attempts failed").omits("Failing since")
	support.open("/").says(noTrouble)
}

func TestFailuresOutliveTheirLanesTurnAndThenLapse(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	support := signedInAs(t, app, "support")
	acme := newCustomer(t, app, "acme", testkit.Statuses(200), nil)
	awaitSleep := func() {
		testkit.Eventually(t, "the lane to sleep", func() bool { return app.Count(`SELECT count(*) FROM postrider.lanes WHERE state <> 'asleep'`) == 0 })
	}
	acme.rejectNineOfTen()
	awaitSleep()
	acme.settle("later", "delivered")
	support.open("/").says("9 of its last 11 attempts failed")

	awaitSleep()
	app.Exec(`UPDATE postrider.lanes SET pace = jsonb_set(pace, '{recent,failed_at}', to_jsonb(now() - interval '6 hours'))`)
	support.open("/").says(noTrouble)
	support.open("/endpoints/" + acme.endpoint).says("Healthy").omits("attempts failed")
	testkit.Equal(t, "the API's failures", acme.health()["recent_failures"], nil)
}

func TestTheCauseShownIsThePresentOne(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	support := signedInAs(t, app, "support")
	acme := newCustomer(t, app, "acme", testkit.Statuses(400), retries(5, "1h"))
	acme.settleMany(5, "dead")
	acme.answer(500)
	app.AwaitAttempts(acme.publish("order-1"), 1)
	support.open("/").says("500 Internal Server Error").omits("400 Bad Request")
	support.open("/endpoints/" + acme.endpoint).says("Latest failure: 500 Internal Server Error")
	newVisitor(t, app).enter(acme.link()).open("/portal/endpoints/" + acme.endpoint).says("Latest failure: 500 Internal Server Error")

	// As a lane is left by a version without ratings.
	testkit.Eventually(t, "the lane to sleep", func() bool { return app.Count(`SELECT count(*) FROM postrider.lanes WHERE state <> 'asleep'`) == 0 })
	app.Exec(`UPDATE postrider.lanes SET pace = pace - 'recent'`)
	support.open("/").says("Failing", "500 Internal Server Error")
}

func TestSendingNowDoesNotShortenTheOldestWait(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	support := signedInAs(t, app, "support")
	acme := newCustomer(t, app, "acme", testkit.Statuses(500), retries(5, "1h"))
	event := acme.publish("order-1")
	delivery := "/v1/deliveries/" + app.AwaitAttempts(event, 1).Text("id")
	app.Exec(`UPDATE postrider.deliveries SET status_since = status_since - interval '3 hours'`)
	waitedLong := func() bool {
		wait, err := time.ParseDuration(acme.health().Text("oldest_wait"))
		testkit.Must(t, err)
		return wait >= 3*time.Hour
	}

	app.Do(http.MethodPost, delivery+"/resend", object{})
	app.AwaitAttempts(event, 2)
	testkit.Equal(t, "it has waited long after Send now", waitedLong(), true)
	app.Do(http.MethodPost, "/v1/resends", object{"status": "pending"})
	app.AwaitAttempts(event, 3)
	testkit.Equal(t, "it has waited long after a run", waitedLong(), true)

	// With no failure to show, the wait alone is trouble.
	acme.Handle(testkit.Hang)
	app.Edit(acme.endpoint, object{"url": acme.URL + "/new"})
	support.open("/").says("Oldest wait 3 hours", "Behind").omits(noTrouble)

	app.Expect(http.StatusOK, http.MethodPost, delivery+"/discard", object{})
	app.Do(http.MethodPost, delivery+"/resend", object{})
	testkit.Equal(t, "it has waited long after it was given up and resent", waitedLong(), false)
}

func TestAnOldSecretThatStillSignsIsShown(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	acme := newCustomer(t, app, "acme", testkit.Statuses(200), nil)
	viewer, subscriber, path := signedInAs(t, app, "viewer"), newVisitor(t, app).enter(acme.link()), "/endpoints/"+acme.endpoint
	viewer.open(path).omits("still signs")

	ends, err := time.Parse(time.RFC3339, app.Expect(http.StatusOK, http.MethodPost, "/v1"+path+"/secret/rotate", object{"grace": "1h"}).Text("grace_ends_at"))
	testkit.Must(t, err)
	for _, p := range []*page{viewer.open(path), subscriber.open("/portal" + path)} {
		p.says("an old one still signs until " + ends.UTC().Format("2 Jan 2006, 15:04:05 UTC"))
	}

	app.Expect(http.StatusOK, http.MethodPost, "/v1"+path+"/secret/rotate", object{"grace": "100ms"})
	testkit.Eventually(t, "the grace to end", func() bool { return acme.health()["old_secret_until"] == nil })
	viewer.open(path).omits("still signs")
}

func TestADeletedEndpointHasAPage(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	admin := signedInAs(t, app, "admin")
	acme, globex := newCustomer(t, app, "acme", testkit.Statuses(200), nil), newCustomer(t, app, "globex", testkit.Statuses(200), nil)
	acme.settle("order-1", "delivered")
	path := "/endpoints/" + acme.endpoint
	app.Expect(http.StatusNoContent, http.MethodDelete, "/v1"+path, nil)

	for _, p := range []*page{admin.open(path), admin.search(acme.endpoint), newVisitor(t, app).enter(acme.link()).open("/portal" + path)} {
		p.says("This endpoint was deleted on", acme.hookURL()).omits("Send a test").click("See all").says("order-1-paid")
	}
	admin.open(path).click("Who deleted it").says("Deleted an endpoint")
	app.Expect(http.StatusNotFound, http.MethodGet, "/v1"+path, nil)
	newVisitor(t, app).enter(globex.link()).get("/portal" + path).is(http.StatusNotFound)

	app.Do(http.MethodDelete, "/v1/tenants/acme", nil)
	admin.get(path).is(http.StatusNotFound)
}
