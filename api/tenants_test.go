package api_test

import (
	"strings"
	"testing"

	kit "example.com/postrider/internal/test/testkit"
)

func TestATenantIsListedFromItsFirstUseUntilItIsErased(t *testing.T) {
	t.Parallel()
	app := start(t)
	app.Publish("initech", "invoice.paid", `{}`)
	app.Endpoint("acme", nowhere, nil)
	app.Endpoint("a/b c", nowhere, nil)
	app.Expect(204, "DELETE", "/v1/endpoints/"+app.Endpoint("acme", nowhere, nil).Text("id"), nil)
	app.Publish("acme", "invoice.paid", `{}`)
	app.Publish("initech", "invoice.paid", `{}`)

	first := app.Get("/v1/tenants?limit=2")
	kit.Equal(t, "the first page", column(first.List("data"), "id"), []string{"a/b c", "acme"})
	kit.Equal(t, "acme's endpoints", first.List("data")[1].Int("endpoint_count"), 1)
	kit.Equal(t, "the second", listed(app.Client, "/v1/tenants?cursor="+first.Text("next_cursor")), []string{"initech"})

	app.Expect(204, "DELETE", "/v1/tenants/acme", nil)
	app.Expect(204, "DELETE", "/v1/tenants/a%2Fb%20c", nil)
	kit.Equal(t, "after erasure", listed(app.Client, "/v1/tenants"), []string{"initech"})
	refused(t, app.Do("DELETE", "/v1/tenants/nobody", nil), 404, "not_found")
}

func TestAnErasedPayloadIsGoneFromEveryRoute(t *testing.T) {
	t.Parallel()
	app := start(t)
	app.Endpoint("acme", nowhere, nil)
	id := app.Publish("acme", "invoice.paid", `{}`)
	published, delivery := "/v1/events/"+id, "/v1/deliveries/"+app.Delivery(id).Text("id")
	app.Expect(204, "DELETE", published+"/payload", nil)
	has(t, "the event", app.Get(published), kit.Object{"erased": true})
	has(t, "the delivery", app.Get(delivery), kit.Object{"status": "dead", "reason": "erased"})
	refused(t, app.Do("GET", published+"/payload", nil), 410, "erased")
	refused(t, app.Do("POST", published+"/copies", nil), 410, "erased")
	refused(t, app.Do("GET", delivery+"/curl", nil), 410, "erased")
	refused(t, app.Do("POST", delivery+"/try", kit.Object{"url": nowhere}), 410, "erased")
	refused(t, app.Do("POST", delivery+"/resend", nil), 409, "erased")
}

func TestAPortalLinkIsCheckedAndKeptAsAHash(t *testing.T) {
	t.Parallel()
	app := start(t)
	const path = "/v1/tenants/acme/portal-links"
	_, token, found := strings.Cut(app.Expect(201, "POST", path, nil).Text("url"), "/portal/open/")
	kit.Equal(t, "the link has a token that is not stored", found && !strings.Contains(dump(t, app), token), true)
	for _, ttl := range []string{"0s", "8d"} {
		refused(t, app.Do("POST", path, kit.Object{"ttl": ttl}), 422, "invalid_value", "ttl")
	}
	refused(t, app.Do("POST", "/v1/tenants/_system/portal-links", nil), 422, "invalid_value", "_system")
}
