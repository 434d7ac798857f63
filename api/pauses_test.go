package api_test

import (
	"testing"

	kit "example.com/postrider/internal/test/testkit"
)

func TestPausesAreMadeListedAndEnded(t *testing.T) {
	t.Parallel()
	app := start(t)
	endpoint := app.Endpoint("acme", nowhere, nil).Text("id")
	event := app.Publish("acme", "invoice.paid", `{}`)
	waits := func() []any {
		return []any{app.Delivery(event)["waiting_for"], app.Get("/v1/endpoints/" + endpoint).Object("health")["sending_paused"]}
	}

	ofType := app.Expect(201, "POST", "/v1/pauses", kit.Object{"type": " invoice.* ", "note": "Wrong amounts"})
	has(t, "a pause", ofType, kit.Object{"tenant": nil, "type": "invoice.*", "note": "Wrong amounts"})
	kit.Equal(t, "under a pause of its type", waits(), []any{"pause", false})

	app.Edit(endpoint, kit.Object{"ordered": true})
	kit.Equal(t, "when all must wait behind it", waits(), []any{"pause", true})

	own := newKey(app.Client, kit.Object{"name": "acme's", "scopes": []string{"admin"}, "tenant": "acme"})
	ofTenant := own.Expect(201, "POST", "/v1/pauses", kit.Object{})
	has(t, "a bound key's pause", ofTenant, kit.Object{"tenant": "acme", "type": nil, "created_by": "key:acme's"})
	kit.Equal(t, "pauses of another tenant", len(app.Get("/v1/pauses?tenant=globex").List("data")), 1)
	customer := newKey(app.Client, kit.Object{"name": "theirs", "scopes": []string{"read"}, "tenant": "acme"})
	kit.Equal(t, "pauses that a customer sees", len(customer.Get("/v1/pauses").List("data")), 0)

	app.Expect(204, "DELETE", "/v1/pauses/"+ofType.Text("id"), nil)
	refused(t, app.Do("DELETE", "/v1/pauses/"+ofType.Text("id"), nil), 404, "not_found")
	kit.Equal(t, "under the other pause", waits(), []any{"pause", true})
	own.Expect(204, "DELETE", "/v1/pauses/"+ofTenant.Text("id"), nil)
	kit.Equal(t, "afterwards", waits(), []any{nil, false})

	entries := app.Get("/v1/audit?subject=" + ofType.Text("id")).List("data")
	has(t, "the last entry", entries[0], kit.Object{"action": "pause.end"})
	has(t, "the first entry", entries[1], kit.Object{"action": "pause.create", "detail": "type invoice.*, for every tenant", "note": "Wrong amounts"})
}

func TestAPauseThatWouldStopNothingIsRefused(t *testing.T) {
	t.Parallel()
	app := start(t)
	for field, values := range map[string][]string{"tenant": {"*", "_system"}, "type": {"invoice.#", "a.b, c.d", "*.paid"}} {
		for _, value := range values {
			refused(t, app.Do("POST", "/v1/pauses", kit.Object{field: value}), 422, "invalid_value", field)
		}
	}

	// However many pauses tenants have, everything can still be stopped.
	app.Exec(`INSERT INTO postrider.pauses (id, tenant, type, created_by, created_at)
		SELECT gen_random_uuid(), 'tenant-' || n % 10, '*', 'key:test', now() FROM generate_series(1, 1000) AS n`)
	refused(t, app.Do("POST", "/v1/pauses", kit.Object{"tenant": "acme"}), 409, "too_many_pauses", "1000")
	app.Expect(201, "POST", "/v1/pauses", kit.Object{})
}
