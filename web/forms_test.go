package web_test

import (
	"net/http"
	"net/url"
	"slices"
	"testing"

	"example.com/postrider/internal/test/testkit"
)

func TestRefusedFormsKeepTheirInput(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	admin := signedInAs(t, app, "admin")
	app.Publish("acme", "order.paid", `{"before":"the endpoint"}`)
	c := newCustomer(t, app, "acme", testkit.Statuses(400), nil)
	event, delivery := c.settle("order-1", "dead")

	for _, form := range []struct {
		path, button, says string
		fields             []string
	}{
		{"/endpoints/new", "Save", "The URL ", []string{"tenant", "acme", "url", "not a url", "description", "Shop", "event_types", "a.*\nb.*", "order", "by key", "hold_on_dead", "on"}},
		{"/endpoints/" + c.endpoint + "/edit", "Save", "“Most at once” must be a whole number.", []string{"max_concurrency", "many", "headers", "X-Shop: 1"}},
		{"/events/" + event + "/copy", "Send the copy", "JSON", []string{"payload", "\n{\"order\":", "note", "ticket 7", "endpoint", c.endpoint}},
		{"/deliveries/" + delivery + "/try", "Send to the sandbox", "The URL ", []string{"url", "not a url"}},
		{"/bulk?action=resend&tenant=acme", "Resend 1 delivery", "The pace must be a number", []string{"rate", "fast", "note", "ticket 7", "tenant", "acme"}},
		{"/endpoints/" + c.endpoint + "/recover", "Send 1 webhook, and 1 more", "The pace is 0", []string{"rate", "0", "note", "ticket 7", "missing", "on"}},
		{"/access", "Add a person", "already an account", []string{"name", "admin", "role", "support"}},
		{"/access", "Make a key", "Name", []string{"name", "", "tenant", "acme", "scope", "read"}},
		{"/deliveries", "Filter", "", []string{"tenant", "acme", "status", "dead", "since", "2030-01-02T00:00", "until", "2030-01-01T00:00"}},
	} {
		admin.open(form.path).submit(form.button, form.fields...).says(form.says).kept(form.button, form.fields...)
	}
	testkit.Equal(t, "arrivals", len(c.Arrivals()), 1)
}

func TestActionsTakeEffectAndAreAudited(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	admin := signedInAs(t, app, "admin")
	c := newCustomer(t, app, "acme", testkit.Statuses(400), nil)
	event, delivery := c.settle("order-1", "dead")
	eventPage, endpointPage := "/events/"+event, "/endpoints/"+c.endpoint
	audited := func(action, note, shown string) {
		t.Helper()
		entries := app.Get("/v1/audit?actor=" + url.QueryEscape("user:admin")).List("data")
		if !slices.ContainsFunc(entries, func(e object) bool { return e.Text("action") == action && e.Text("note") == note }) {
			t.Errorf("no %s with the note %q among %v", action, note, entries)
		}
		admin.open("/audit?actor=user:admin").says(shown, note)
	}

	sandbox := testkit.NewReceiver(t, testkit.Statuses(202))
	trial := admin.open(eventPage).click("Sandbox or curl").submit("Send to the sandbox", "url", sandbox.URL).says("HTTP 202").omits(c.secret)
	testkit.Must(t, sandbox.Await(1)[0].Verify(trial.content("trial-secret")))
	testkit.Equal(t, "attempts after a trial", app.Delivery(event).Int("attempt_count"), 1)
	audited("delivery.try", "", "Tried a sandbox")

	admin.open(eventPage).submit("Resend", "note", "ticket 1").follow()
	app.AwaitAttempts(event, 2)
	audited("delivery.resend", "ticket 1", "Resent a delivery")

	confirm := admin.open("/inbox").says("400 Bad Request", "1 dead", "What to do").click("Discard…").says(c.hookURL(), "400 Bad Request")
	first, second := confirm.submit("Discard 1 delivery", "note", "ticket 2").follow(), confirm.submit("Discard 1 delivery", "note", "ticket 2").follow()
	testkit.Equal(t, "the run of a second click", second.path, first.path)
	app.Await(event, "discarded")
	audited("bulk.discard", "ticket 2", "Started a bulk discard")

	c.answer(http.StatusConflict)
	form := admin.open(eventPage).click("Send a corrected copy")
	correct := func() *page {
		return form.submit("Send the copy", "payload", `{"fixed":true}`, "note", "ticket 3").follow()
	}
	copied := correct().content("event-id")
	testkit.Equal(t, "the copy of a second click", correct().content("event-id"), copied)
	suspect := app.Await(copied, "delivered").Text("id")
	testkit.Equal(t, "the copy", string(c.Await(3)[2].Body), `{"fixed":true}`)
	audited("event.copy", "ticket 3", "Sent a copy")

	admin.open("/inbox").click("Suspect 1").submit("Mark selected as checked", "id", suspect, "note", "ticket 4").follow().says("Nothing to check.")
	audited("delivery.check", "ticket 4", "Checked a suspect")
	admin.post("/deliveries/"+delivery, "action", "check").is(http.StatusConflict)

	testkit.Equal(t, "the secret", admin.open(endpointPage).omits(c.secret).submit("Reveal the secret").content("secret"), c.secret)
	audited("endpoint.reveal_secret", "", "Revealed a secret")

	app.Edit(c.endpoint, object{"headers": object{"X-Token": "hidden-value"}})
	admin.open(endpointPage).click("Edit").omits("hidden-value").submit("Save", "url", c.URL+"/new").follow().submit("Send a test").follow()
	var tested testkit.Arrival
	testkit.Eventually(t, "the test", func() bool {
		arrivals := c.Arrivals()
		tested = arrivals[len(arrivals)-1]
		return tested.Header.Get("X-Event-Type") == "postrider.test"
	})
	testkit.Equal(t, "the new URL and the untouched header", []string{tested.Target, tested.Header.Get("X-Token")}, []string{"/new", "hidden-value"})
	audited("endpoint.edit", "", "Changed an endpoint")
	audited("endpoint.test", "", "Sent a test")

	key := admin.open("/access").submit("Make a key", "name", "reports", "scope", "read").content("secret")
	app.As(key).Get("/v1/events")
	audited("key.create", "", "Made an API key")
	admin.open("/access").omits(key).submit("Revoke").follow()
	testkit.Eventually(t, "the key to stop working", func() bool {
		return app.As(key).Do(http.MethodGet, "/v1/events", nil).Status == http.StatusUnauthorized
	})
	audited("key.revoke", "", "Revoked an API key")
}
