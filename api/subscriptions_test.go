package api_test

import (
	"testing"

	kit "example.com/postrider/internal/test/testkit"
)

func TestASubscriptionThatCannotFireIsRefused(t *testing.T) {
	t.Parallel()
	const url = "http://127.0.0.1:9/hook"
	app := kit.Start(t)
	path := "/v1/endpoints/" + app.Endpoint("acme", url, nil).Text("id")
	for advice, entries := range map[string][]string{
		"an entry of its own": {"invoice.paid, invoice.voided", "paid;voided", "a.b,", "invoice.*,order.*", "a.b c.d", "a.b | c.*", `["a","b"]`,
			"a.b，c.d", "a.b、c.d", "a.b and c.d", "a.b + c.*", "a.b OR c.d"},
		"leave out":        {`"invoice.paid"`, "'a'", "[]", "“a.b”"},
		"cannot be seen":   {"invoice.paid\u200b", "\u00a0invoice.paid", "\ufeffa"},
		"a prefix such as": {".*", "invoice.", "invoice.#", "invoice.>", "invoice.%", "#", `^invoice`, `invoice\..*`, "invoice*", "", "invoice.(paid|voided)"},
	} {
		for _, entry := range entries {
			types := []string{"order.paid", entry}
			refused(t, app.Do("POST", "/v1/endpoints", kit.Object{"tenant": "acme", "url": url, "event_types": types}), 422, "invalid_value", advice)
			refused(t, app.Do("PATCH", path, kit.Object{"event_types": types}), 422, "invalid_value", advice)
		}
	}
	app.Expect(200, "PATCH", path, kit.Object{"event_types": []string{"*", "a.*", "Order Created", "Order v1.2", "orders/create", "PAYMENT.SALE", "a:b|c", "注文.作成"}})
}

func TestAnEndpointStoredWithAListForATypeCanStillBeEdited(t *testing.T) {
	t.Parallel()
	const list = "invoice.paid, invoice.voided"
	app := kit.Start(t)
	endpoint := app.Endpoint("acme", "http://127.0.0.1:9/hook", kit.Object{"name": "shop"}).Text("id")
	app.Exec(`UPDATE postrider.endpoints SET event_types = ARRAY[$1]`, list)
	for _, change := range []kit.Object{{"description": "Shop"}, {"state": "paused"}, {"state": "disabled"}, {"event_types": []string{"a.b", list}}} {
		app.Edit(endpoint, change)
	}
	app.Expect(200, "PUT", "/v1/tenants/acme/endpoints/shop", kit.Object{"url": "http://127.0.0.1:9/new", "event_types": []string{list}})
	refused(t, app.Do("PATCH", "/v1/endpoints/"+endpoint, kit.Object{"event_types": []string{list, "a,b"}}), 422, "invalid_value", "event_types[1]")
}
