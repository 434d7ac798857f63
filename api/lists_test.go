package api_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	kit "example.com/postrider/internal/test/testkit"
)

func TestEventFilters(t *testing.T) {
	t.Parallel()
	app := start(t)
	publish := func(fields kit.Object) string { return app.Expect(202, "POST", "/v1/events", event(fields)).Text("id") }
	paid := publish(kit.Object{"idempotency_key": "order-1", "tags": []string{"eu-west", `v"i,p`}, "payload": kit.Object{"who": "Zoë 100%"}})
	void := publish(kit.Object{"type": "invoice.void", "idempotency_key": "order-2", "correlation_id": "trace"})
	user := publish(kit.Object{"tenant": "globex", "type": "user.created", "idempotency_key": "order-1", "tags": []string{"eu-west"}})
	for query, want := range map[string][]string{
		"": {user, void, paid}, "tenant=acme": {void, paid}, "tenant=ACME": nil,
		"type=invoice.paid": {paid}, "type=invoice.*": {void, paid}, "type=invoice": nil,
		"idempotency_key=order-1": {user, paid}, "idempotency_key=order-1&tenant=globex": {user}, "correlation_id=trace": {void},
		"tag=eu-west": {user, paid}, "tag=v%22i,p": {paid}, "tag=eu": nil,
		"tenant=acme&q=ORDER-": {void, paid}, "tenant=acme&q=west": {paid}, "tenant=acme&q=zo%C3%AB": {paid},
		"tenant=acme&q=%25": {paid}, "tenant=acme&q=_": nil, "tenant=acme&q=order&until=2020-01-01": nil,
	} {
		kit.Equal(t, "events with "+query, listed(app.Client, "/v1/events?"+query), want)
	}
}

func TestDeliveryFilters(t *testing.T) {
	t.Parallel()
	app := startSending(t)
	deliver := func(tenant, eventType, state string, answer int, status string) kit.Object {
		receiver := kit.NewReceiver(t, kit.Statuses(answer))
		app.Endpoint(tenant, receiver.URL, kit.Object{"state": state, "event_types": []string{eventType}})
		return app.Await(app.Publish(tenant, eventType, `{}`), status)
	}
	first := deliver("acme", "invoice.paid", "active", 200, "delivered")
	arrived := first.Text("id")
	suspect := deliver("acme", "invoice.void", "active", 409, "delivered").Text("id")
	dead := deliver("acme", "user.created", "active", 401, "dead").Text("id")
	waiting := deliver("globex", "invoice.paid", "paused", 200, "pending").Text("id")
	skipped := deliver("globex", "user.created", "disabled", 200, "skipped").Text("id")
	for query, want := range map[string][]string{
		"status=dead": {dead}, "status=pending,skipped": {skipped, waiting}, "status=discarded": nil,
		"reason=rejected": {dead}, "reason=rejected,endpoint_disabled": {skipped, dead}, "cause=http_401": {dead},
		"suspect=true": {suspect}, "suspect=false&status=delivered": {arrived}, "tenant=globex": {skipped, waiting},
		"endpoint=" + first.Text("endpoint_id"): {arrived}, "event=" + first.Text("event_id"): {arrived},
		"type=user.created": {skipped, dead}, "type=invoice.*&tenant=acme": {suspect, arrived},
	} {
		kit.Equal(t, "deliveries with "+query, listed(app.Client, "/v1/deliveries?"+query), want)
	}
	for query, want := range map[string][]string{"tenant=globex": {"disabled", "paused"}, "state=paused": {"paused"}, "state=paused&tenant=acme": nil} {
		kit.Equal(t, "endpoints with "+query, column(app.Get("/v1/endpoints?"+query).List("data"), "state"), want)
	}
}

var lists = []string{"/v1/endpoints", "/v1/events", "/v1/deliveries", "/v1/keys"}

// addToEveryList makes an endpoint, an event with a delivery for each of the tenant's endpoints, and a key.
func addToEveryList(app *kit.App, tenant string) {
	app.Endpoint(tenant, nowhere, nil)
	app.Publish(tenant, "invoice.paid", `{}`)
	newKey(app.Client, kit.Object{"name": "support", "scopes": []string{"read"}, "tenant": tenant})
}

func TestSinceIsInclusiveAndUntilIsNot(t *testing.T) {
	t.Parallel()
	app := start(t)
	addToEveryList(app, "acme")
	for _, path := range lists {
		at, err := time.Parse(time.RFC3339, app.Get(path).List("data")[0].Text("created_at"))
		kit.Must(t, err)
		// The zone's "+" goes unescaped, as people send it.
		exactly, justAfter := at.In(time.FixedZone("", 2*3600)).Format(time.RFC3339Nano), at.Add(time.Microsecond).Format(time.RFC3339Nano)
		for query, want := range map[string]int{"since=" + exactly: 1, "since=" + justAfter: 0, "until=" + exactly: 0, "until=" + justAfter: 1} {
			kit.Equal(t, path+"?"+query, len(listed(app.Client, path+"?"+query)), want)
		}
	}
}

func TestPagesHoldEveryRowOnce(t *testing.T) {
	t.Parallel()
	app := start(t)
	for range 4 {
		addToEveryList(app, "acme")
	}
	// Ids that differ only after the millisecond give rows with one timestamp.
	app.Exec(`UPDATE postrider.deliveries SET created_at = to_timestamp(x'019000000000'::bigint / 1000.0),
		id = ('019000000000' || right(replace(id::text, '-', ''), 20))::uuid`)

	for _, path := range lists {
		want := listed(app.Client, path)
		kit.Equal(t, path+" goes newest first", slices.IsSortedFunc(want, func(a, b string) int { return strings.Compare(b, a) }), true)
		var got []string
		for query := "?limit=2"; query != ""; {
			page := app.Get(path + query)
			rows := column(page.List("data"), "id")
			got, query = append(got, rows...), ""
			kit.Equal(t, "rows on a page of "+path, len(rows), min(2, len(want)-len(got)+len(rows)))
			kit.Equal(t, path+" has a cursor", page["next_cursor"] != nil, len(got) < len(want))
			if page["next_cursor"] != nil && !t.Failed() {
				query = "?limit=2&cursor=" + page.Text("next_cursor")
			}
			if len(got) <= 2 {
				addToEveryList(app, fmt.Sprint("late", path))
			}
		}
		kit.Equal(t, "rows of "+path, got, want)
	}
}

func TestAPageHolds50RowsByDefault(t *testing.T) {
	t.Parallel()
	app := start(t)
	app.Exec(`INSERT INTO postrider.api_keys (id, name, sha256, scopes, created_at)
		SELECT gen_random_uuid(), n, sha256(n::text::bytea), '{read}', now() FROM generate_series(1, 51) AS n`)
	page := app.Get("/v1/keys")
	kit.Equal(t, "rows", len(page.List("data")), 50)
	kit.Equal(t, "rows left", len(listed(app.Client, "/v1/keys?cursor="+page.Text("next_cursor"))), 1)
}
