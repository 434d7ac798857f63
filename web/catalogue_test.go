package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"example.com/postrider/internal/node"
	"example.com/postrider/internal/test/testkit"
)

func TestCataloguePages(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t, func(c *node.Config) { c.PublicCatalogue = true })
	put := func(name string, definition any) {
		t.Helper()
		if answer := app.Do(http.MethodPut, "/v1/event-types/"+url.PathEscape(name), definition); answer.Status >= 300 {
			t.Fatalf("saving %s: %s", name, answer.Body)
		}
	}
	put("invoice.paid", `{"description":"It was **paid**. <b>Really</b>","example":{"id":9007199254740993,"by":"Zo\u00eb"},
		"schema":{"required":["id"],"properties":{"id":{"type":"integer","description":"Its number."},"<i>":{"enum":["</code>"]}}}}`)
	put("invoice.sent", object{"deprecated": true})
	put("orders/50% off", object{"description": "An odd name."})
	put("payout.flagged", object{"restricted": true, "description": "Under review."})
	enter := func(tenant string, types ...string) *visitor {
		return newVisitor(t, app).enter(newCustomer(t, app, tenant, testkit.Statuses(http.StatusOK), object{"event_types": types}).link())
	}
	stranger, subscribed, other := newVisitor(t, app), enter("acme", "payout.flagged"), enter("globex", "payout.*")

	for base, reader := range map[string]*visitor{"/catalogue": stranger, "/portal/catalogue": other} {
		list := reader.open(base).says("It was paid. <b>Really</b>", "invoice.sent Deprecated", "How to verify").omits("payout", "Postrider")
		paid := list.click("invoice.paid").says("<b>Really</b>", "integer required", "Its number.", "<i>", `"</code>"`, "How to verify").omits("deprecated", "Postrider")
		testkit.Equal(t, "the example", paid.content("example"), "{\n  \"id\": 9007199254740993,\n  \"by\": \"Zoë\"\n}")
		list.click("invoice.sent").says("is deprecated", "not described yet")
		list.click("orders/50% off").says("An odd name.")
		reader.open(base+"/openapi.json").says("invoice.paid").omits("payout", "Postrider")

		hidden, missing := reader.get(base+"/types/payout.flagged").is(http.StatusNotFound), reader.get(base+"/types/payout.other").is(http.StatusNotFound)
		testkit.Equal(t, "the page of a hidden type", hidden.text(), missing.text())
		missing.click("See all event types").says("invoice.paid")
	}
	subscribed.open("/portal/catalogue").click("payout.flagged").says("Under review.")
	subscribed.open("/portal/catalogue/openapi.json").says("payout.flagged")
	subscribed.open("/catalogue").omits("payout")

	// Strangers get what was loaded before, until the node learns of a change.
	app.Exec(`UPDATE postrider.event_types SET description = 'Unannounced.' WHERE name = 'invoice.paid'`)
	stranger.open("/catalogue").omits("Unannounced")
	put("invoice.sent", object{"restricted": true})
	stranger.open("/catalogue").says("Unannounced").omits("invoice.sent")
	stranger.open("/catalogue/openapi.json").omits("invoice.sent")
	stranger.get("/catalogue/types/invoice.sent").is(http.StatusNotFound)

	// A large export soon uses up what strangers may be sent.
	for _, name := range []string{"a", "b", "c", "d", "e", "f"} {
		put(name, object{"example": strings.Repeat("x", 200_000)})
	}
	testkit.Eventually(t, "strangers to be slowed", func() bool {
		return app.As("").Do(http.MethodGet, "/catalogue/openapi.json", nil).Status == http.StatusTooManyRequests
	})
	other.open("/portal/catalogue")
}

func TestTheCatalogueIsNotPublicByDefault(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	app.Expect(http.StatusCreated, http.MethodPut, "/v1/event-types/invoice.paid", object{})
	for _, path := range []string{"/catalogue", "/catalogue/openapi.json", "/catalogue/types/invoice.paid"} {
		testkit.Equal(t, path, app.As("").Do(http.MethodGet, path, nil).Status, http.StatusNotFound)
	}
}
