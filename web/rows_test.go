package web_test

import (
	"encoding/csv"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"testing"

	"example.com/postrider/internal/test/testkit"
)

// exported returns the last three cells of the header and of each row.
func exported(v *visitor) (rows [][]string) {
	table, err := csv.NewReader(strings.NewReader(v.get("/deliveries/export").body)).ReadAll()
	testkit.Must(v.t, err)
	key := slices.Index(table[0], "idempotency_key")
	for _, row := range table {
		rows = append(rows, row[key:key+3])
	}
	return rows
}

func TestListsAndExportsShowTheKeyAndTags(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	viewer := signedInAs(t, app, "viewer")
	acme := newCustomer(t, app, "acme", testkit.Statuses(400), nil)
	app.Await(app.Expect(http.StatusAccepted, http.MethodPost, "/v1/events", object{
		"tenant": "acme", "type": "order.paid", "idempotency_key": "=1+1", "tags": []string{"@eu", "<b>1042"}, "payload": object{},
	}).Text("id"), "dead")
	subscriber := newVisitor(t, app).enter(acme.link())
	for _, list := range []string{"/deliveries", "/endpoints/" + acme.endpoint} {
		viewer.open(list).says("=1+1", "@eu", "<b>1042")
		subscriber.open("/portal"+list).says("=1+1", "@eu", "<b>1042")
	}
	confirm := "/bulk?action=resend-selected&id=" + app.Get("/v1/deliveries").List("data")[0].Text("id")
	signedInAs(t, app, "support").open(confirm).says("=1+1", "@eu")
	subscriber.open("/portal"+confirm).says("=1+1", "@eu")
	newVisitor(t, app).enter(newCustomer(t, app, "globex", testkit.Statuses(200), nil).link()).open("/portal" + confirm).omits("=1+1")
	testkit.Equal(t, "the CSV", exported(viewer), [][]string{{"idempotency_key", "tags", "last_attempt_url"}, {"'=1+1", "'@eu, <b>1042", acme.hookURL()}})
	viewer.get("/deliveries/export?format=jsonl").says(`"idempotency_key":"=1+1"`)
}

func TestListsSayWhereADeliveryWent(t *testing.T) {
	t.Parallel()
	const moved = "The endpoint's URL has changed since the last attempt."
	app := testkit.Start(t)
	admin := signedInAs(t, app, "admin")
	acme := newCustomer(t, app, "acme", testkit.Statuses(400), nil)
	subscriber := newVisitor(t, app).enter(acme.link())
	event, delivery := acme.settle("order-1", "dead")
	app.Edit(acme.endpoint, object{"url": acme.URL + "/new?sig=first"})
	for _, list := range []*page{admin.open("/deliveries"), subscriber.open("/portal/deliveries")} {
		list.says(acme.hookURL(), moved).omits("/new")
	}
	admin.open("/endpoints/"+acme.endpoint).says(acme.hookURL(), moved)
	testkit.Equal(t, "the exported URL", exported(admin)[1][2], acme.hookURL())

	app.Do(http.MethodPost, "/v1/deliveries/"+delivery+"/resend", object{})
	app.AwaitAttempts(event, 2)
	admin.open("/deliveries").says("/new?sig=first").omits(acme.hookURL(), moved)
	signedInAs(t, app, "viewer").open("/deliveries").says("/new?sig=****").omits("first", moved)
	testkit.Equal(t, "the exported URL", exported(admin)[1][2], acme.URL+"/new?sig=****")

	app.Edit(acme.endpoint, object{"url": acme.URL + "/new?sig=second", "state": "paused"})
	admin.open("/deliveries").says("/new?sig=****", moved).omits("sig=second")
	admin.open("/deliveries?event="+acme.publish("order-2")).says("sig=second", "No attempt")
}

func TestAuditEntriesCanBeToldApartAndFound(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	admin, support := signedInAs(t, app, "admin"), signedInAs(t, app, "support")
	acme, globex := newCustomer(t, app, "acme", testkit.Statuses(400), nil), newCustomer(t, app, "globex", testkit.Statuses(400), nil)
	_, first := acme.settle("order-1", "dead")
	_, second := acme.settle("order-2", "dead")
	_, other := globex.settle("order-3", "dead")
	discard := func(query, count string) string {
		return path.Base(support.open("/bulk?action=discard-selected&" + query).submit("Discard " + count).is(http.StatusSeeOther).header.Get("Location"))
	}
	own, mixed := discard("id="+first, "1 delivery"), discard("id="+second+"&id="+other, "2 deliveries")
	admin.open("/audit?tenant=acme").says(own).omits(mixed)

	app.Expect(http.StatusNoContent, http.MethodDelete, "/v1/refusals/"+acme.refuse(app, "order-1"), nil)
	admin.open("/audit?tenant=acme").says("Dismissed a refused event", "key order-1-paid")

	subscriber := newVisitor(t, app).enter(acme.link())
	subscriber.post("/portal/endpoints/" + acme.endpoint + "/test").is(http.StatusSeeOther)
	who := func(name string) *page { return admin.open("/audit?actor=" + url.QueryEscape(name)) }
	shown := admin.open("/audit").where("data-label", "Who")
	testkit.Equal(t, "there are entries", len(shown) > 4, true)
	for _, cell := range shown {
		for _, found := range who(words(cell)).omits("No entries match").where("data-label", "Who") {
			testkit.Equal(t, "who was found", words(found), words(cell))
		}
	}
	who("Support").says(own).omits("Sent a test")
	who("user:support").says(own)
	who("the customer").says("Sent a test").omits(own)
	who("nobody").says("No entries match")
}

func TestActionsKeepTheListsFilter(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	support := signedInAs(t, app, "support")
	for _, tenant := range []string{"acme", "globex"} {
		c := newCustomer(t, app, tenant, testkit.Statuses(400), nil)
		c.settle("order-1", "dead")
		c.refuse(app, "order-1")
	}
	after := support.open("/refusals?tenant=acme").submit("Dismiss").follow().says("was dismissed").omits("globex")
	testkit.Equal(t, "the filter", after.value("tenant"), "acme")

	confirm := support.do(http.MethodGet, "/bulk?action=resend&tenant=acme", nil, "Referer", app.BaseURL+"/deliveries?tenant=acme")
	refused := confirm.submit("Resend 1 delivery", "rate", "fast").is(http.StatusUnprocessableEntity)
	testkit.Equal(t, "the filter after cancelling", refused.click("Cancel").value("tenant"), "acme")
}

func movedEndpointsHistory(b *tab, app *testkit.App) {
	c := newCustomer(b.t, app, "movers", testkit.Statuses(200), nil)
	c.settle("van-7", "delivered")
	b.open("/endpoints/" + c.endpoint)
	b.sees("table", "van-7-paid")
	testkit.Equal(b.t, "the table repeats the heading's URL", strings.Contains(b.text("table"), c.hookURL()), false)
	c.api.Edit(c.endpoint, object{"url": c.URL + "/new"})
	b.open("/endpoints/" + c.endpoint)
	b.sees("table", c.hookURL(), "has changed")
}
