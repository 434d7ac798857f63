package web_test

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/postrider/internal/test/testkit"
)

var eventLink = regexp.MustCompile(`<td class="lead"><a href="[^"]*/events/(evt_\w+)"`)

// listedEvents returns the events in the page's tables, in order.
func (p *page) listedEvents() (events []string) {
	for _, link := range eventLink.FindAllStringSubmatch(p.body, -1) {
		events = append(events, link[1])
	}
	return events
}

func (p *page) lists(events ...string) *page {
	p.by.t.Helper()
	testkit.Equal(p.by.t, "the events at "+p.path, p.listedEvents(), events)
	return p
}

// publishUnder uses a key that holds no digit, so that a number is found in the payload or nowhere.
func publishUnder(app *testkit.App, tenant, payload string, tags ...string) string {
	key := strings.Map(func(r rune) rune { return 'a' + r%26 }, rand.Text())
	return app.Expect(http.StatusAccepted, http.MethodPost, "/v1/events", object{
		"tenant": tenant, "type": "order.paid", "idempotency_key": key, "tags": append([]string{}, tags...), "payload": json.RawMessage(payload),
	}).Text("id")
}

// bury stores events that are newer than all so far, and went to no endpoint.
func bury(app *testkit.App, tenant string, events, bytes int) {
	app.Exec(`
		INSERT INTO postrider.events (id, created_at, delivery_count, payload_size, tenant, type, idempotency_key, correlation_id, payload_sha256, payload)
		SELECT (lpad(to_hex((extract(epoch FROM now()) * 1000)::bigint + 1), 12, '0') || lpad(to_hex(n), 20, '0'))::uuid, now(), 0, $3 + 2,
			$1, 'filler', translate(gen_random_uuid()::text, '0123456789', 'ghijklmnop'), '', '', convert_to('"' || repeat('x', $3) || '"', 'UTF8')
		FROM generate_series(1, $2::int) AS n`, tenant, events, bytes)
}

func TestAnOrderInAPayloadIsFoundHoweverItIsAskedFor(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	v := signedInAs(t, app, "viewer")
	acme := newCustomer(t, app, "acme", testkit.Statuses(200), nil)
	newCustomer(t, app, "ΟδόςShop", testkit.Statuses(200), nil)
	order := publishUnder(app, "acme", `{"order_id":1042}`)
	named := publishUnder(app, "ΟδόςShop", `{"to":"O\u2019Neill\u00a0Ltd","mail":"Sales@Example.com","city":"Москва"}`)
	subscriber := newVisitor(t, app).enter(acme.link())

	for _, text := range []string{
		"order 1042", "acme order 1042", "acme #1042", `acme "1042"`, "Acme 1042", "order-1042", "Hi, ACME’s order\u00a0“1042” never came (tried 3 times).",
	} {
		v.search(text).lists(order).says("Contains “1042”").omits("never published").submit("Search payloads", "tenant", "Acme").lists(order)
		v.open("/events?q=" + url.QueryEscape(text)).lists(order).omits("q searches")
		subscriber.open("/portal/search?q=" + url.QueryEscape(text)).lists(order)
		subscriber.open("/portal/events?q=" + url.QueryEscape(text)).lists(order)
	}
	for _, text := range []string{"o'neill ltd", "<sales@example.com>", "МОСКВА", "ΟΔΌΣSHOP москва"} {
		v.search(text).lists(named)
	}
	v.search("Acme").says("Tenant acme").lists(order)
	v.open("/events?tenant=Acme").lists(order)
	v.open("/search?q=1042&tenant=acne").says("No event or endpoint was found under the tenant “acne”").click("search every tenant").lists(order)
	v.search("acme москва").lists().says("Other tenants' events").click("Search every tenant").lists(named)
	v.search("Москва 7777").lists().click("Москва").lists(named)

	other := publishUnder(app, "Acme", `{"order_id":1042}`)
	v.search("Acme 1042").lists(other).says("You may mean the tenant acme").click("acme").lists(order)
	v.search("ACME 1042").lists(other, order)
	testkit.Equal(t, "what the API's q finds", len(app.Get("/v1/events?tenant=acme&q=order+1042").List("data")), 0)
}

func TestSearchJumpsOnlyWhenNothingElseCouldBeMeant(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	v := signedInAs(t, app, "viewer")
	order := publishUnder(app, "acme", `{"order_id":1042}`)
	tagged := publishUnder(app, "globex", `{}`, "order-1042")
	v.search("order 1042").lists(tagged, order).says("Exact key, tag or correlation id")

	app.Do(http.MethodDelete, "/v1/events/"+order+"/payload", nil)
	v.search("order 1042").lists(tagged).says("1 payload among those events that had been erased")
	v.search("acme 1042").lists().omits("never published").
		says("Nothing was found in what was searched", "a payload that was erased", "retention has removed", "refused events").
		click("by its time").lists(order)
}

func TestExactMatchesComeFirstAndTheRestPageOn(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	v := signedInAs(t, app, "viewer")
	order := publishUnder(app, "acme", `{"order_id":1042}`)
	longer := []string{publishUnder(app, "acme", `{"total":1042.50}`)}
	var tagged []string
	for n := range 30 {
		longer = slices.Insert(longer, 0, publishUnder(app, "acme", fmt.Sprintf(`{"order_id":%d}`, 104200+n)))
		tagged = slices.Insert(tagged, 0, publishUnder(app, "acme", `"europe"`, "europe"))
	}
	first := v.search("acme 1042").lists(append([]string{order}, longer[:24]...)...)
	publishUnder(app, "acme", `{"order_id":104299}`)
	first.click("More results").lists(longer[24:]...).omits("More results").click("Back to the first results").says("Contains “1042”")

	untagged := publishUnder(app, "acme", `"Europe"`)
	v.search("europe").lists(tagged[:25]...).says("read after the last exact match").click("More results").lists(append(tagged[25:], untagged)...)
	v.get("/search?q=1042&cursor=cut").is(http.StatusUnprocessableEntity).says("search again").omits("Nothing was found")
}

func TestASearchReadsABoundedStretchAndGoesOn(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		events, bytes int
		read          string
	}{"by rows": {10_050, 1, "of 10,000 events"}, "by bytes": {6, 1_000_000, "of 4 events"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app := testkit.Start(t)
			v := signedInAs(t, app, "viewer")
			acme := newCustomer(t, app, "acme", testkit.Statuses(200), nil)
			order, tagged := publishUnder(app, "acme", `{"order_id":1042}`), publishUnder(app, "globex", `{}`, "order-7001")
			subscriber := newVisitor(t, app).enter(acme.link())
			before := subscriber.open("/portal/search?q=xxx").says("of 1 event from").text()
			bury(app, "acme", c.events, c.bytes)

			for _, path := range []string{"/search?q=order+1042", "/search?q=acme+1042", "/events?q=1042"} {
				v.open(path).lists().says(c.read, "Older payloads have not been read yet").
					click("Look further back").lists(order).omits("Look further back")
			}
			v.search("order 7001").lists(tagged).says("The payloads of older events")

			testkit.Equal(t, "the portal, once there are events that it may not see", subscriber.open("/portal/search?q=xxx").text(), before)
			subscriber.open("/portal/search?q=order+7001").lists()
			subscriber.open("/portal/search?q=1042").lists(order).omits("Look further back")
		})
	}
}
