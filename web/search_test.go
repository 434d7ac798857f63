package web_test

import (
	"net/http"
	"strings"
	"testing"

	"example.com/postrider/internal/test/testkit"
)

func TestSearchTakesWhateverATicketQuotes(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	v := signedInAs(t, app, "viewer")
	acme := newCustomer(t, app, "acme", testkit.Statuses(200), nil)
	event, delivery := acme.settle("order-1042", "delivered")
	sent := acme.Await(1)[0].Header
	newCustomer(t, app, "globex", testkit.Statuses(200), object{"description": "has a needle"})
	publish := func(key string, tags ...string) string {
		return app.Expect(http.StatusAccepted, http.MethodPost, "/v1/events", object{
			"tenant": "acme", "type": "order.noted", "idempotency_key": key, "tags": append(tags, "noted"), "payload": object{"about": key},
		}).Text("id")
	}
	unknown := "evt_" + strings.Repeat("1", 32)
	byKey, byTag := publish("retry-of-"+event), publish("tagged", "for:"+acme.endpoint, "77")
	byUnknown := publish("imported-" + unknown)

	for text, want := range map[string]string{
		event:                         "/events/" + event,
		" “" + event + "” ":           "/events/" + event,
		strings.ToUpper(event):        "/events/" + event,
		delivery:                      "/events/" + event,
		sent.Get("X-Idempotency-Key"): "/events/" + event,
		sent.Get("X-Correlation-Id"):  "/events/" + event,
		"order-1042-paid":             "/events/" + event,
		"order-1042":                  "/events/" + event,
		"Order #1042.":                "/events/" + event,
		"#1042":                       "/events/" + event,
		"order #77":                   "/events/" + byTag,
		"retry-of-" + event:           "/events/" + byKey,
		"for:" + acme.endpoint:        "/events/" + byTag,
		"imported-" + unknown:         "/events/" + byUnknown,
		acme.endpoint:                 "/endpoints/" + acme.endpoint,
		"(" + event + ").":            "/events/" + event,
		"webhook-id: " + event:        "/events/" + event,
		"X-Correlation-Id: " + sent.Get("X-Correlation-Id"): "/events/" + event,
		"ORDER-1042-PAID": "/events/" + event,
		"Hi, we never got order\u00a01042. Could you check?":                        "/events/" + event,
		"<" + app.BaseURL + "/events/" + event + "#" + delivery + ">":               "/events/" + event,
		app.BaseURL + "/portal/lnk_" + strings.Repeat("3", 32) + "/events/" + event: "/events/" + event,
		"endpoint=" + acme.endpoint + " delivery=" + delivery + " status=500":       "/events/" + event,
		"<" + acme.hookURL() + ">.":                                                 "/endpoints/" + acme.endpoint,
		acme.hookURL():                                                              "/endpoints/" + acme.endpoint,

		"failed\tid=" + event + strings.Repeat(" at frame", 600): "/events/" + event,
	} {
		testkit.Equal(t, "the page for "+text[:min(len(text), 60)], v.search(text).path, want)
	}

	v.search(event+", "+byTag).says("This names the event "+event, "This names the event "+byTag)
	v.search(acme.endpoint+" never got order 1042").says("This names the endpoint", "order-1042-paid")
	publish("mentions", event)
	v.search(event).says("This names the event "+event, "mentions")
	v.search("acme").says("Tenant acme", acme.hookURL(), "order-1042-paid").omits("globex")
	v.search("noted").says("tagged", "mentions")

	publish("a needle")
	v.search("needl").says("order.noted", "has a needle").submit("Search payloads", "tenant", "acme").is(http.StatusOK).says("order.noted").omits("globex")
	v.search("acme needl").says("order.noted").omits("globex").
		submit("Search payloads", "since", "2020-01-01T00:00", "until", "2020-01-02T00:00").says("Nothing was found in what was searched", "Events outside that span of time")

	v.search("nothing-like-it").says("Nothing was found in what was searched.")
	for prefix, noun := range map[string]string{"evt_": "event", "dlv_": "delivery", "ep_": "endpoint", "rsd_": "run"} {
		v.search(prefix+strings.Repeat("2", 32)).says("No "+noun+" with the id", "is stored now", "Search for the order number")
	}
	for _, path := range []string{"/events/" + unknown, "/events/cut-sh", "/no-such-page"} {
		v.get(path).is(http.StatusNotFound).says("Not found", "search for the order number")
	}
	testkit.Equal(t, "the API's own 404", app.Expect(http.StatusNotFound, http.MethodGet, "/v1/nothing", nil, "Accept", "text/html").Int("status"), 404)
}

func TestALinkToATenantLeadsToItsPage(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	support := signedInAs(t, app, "support")
	c := newCustomer(t, app, "1042", testkit.Statuses(200), nil)
	event, _ := c.settle("order-1", "delivered")
	newCustomer(t, app, "acme", testkit.Statuses(200), nil).settle("1042", "delivered")
	leadsThere := func(path string) {
		t.Helper()
		support.open(path).click("1042").says("See its events").click("events").says("order-1-paid").omits("1042-paid")
	}
	leadsThere("/events/" + event)
	leadsThere("/endpoints/" + c.endpoint)
	c.api.Do(http.MethodDelete, "/v1/endpoints/"+c.endpoint, nil)
	leadsThere("/endpoints/" + c.endpoint)
}
