package web_test

import (
	"net/http"
	"strings"
	"testing"

	"example.com/postrider/internal/test/testkit"
)

func TestSearchFindsWhatSvixCallsThings(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	v := signedInAs(t, app, "viewer")
	app.Expect(201, http.MethodPost, "/api/v1/app", object{"id": "app_2Kept", "name": "Acme Ltd", "uid": "acme"})
	app.Expect(200, http.MethodPatch, "/api/v1/app/acme", object{"uid": "renamed-7"})
	acme := newCustomer(t, app, "acme", testkit.Statuses(200), nil)
	event, delivery := acme.settle("order-1042", "delivered")
	newCustomer(t, app, "globex", testkit.Statuses(200), nil).settle("order-1042", "delivered")
	app.Expect(201, http.MethodPost, "/api/v1/app/acme/endpoint", object{"id": "ep_2Kept", "uid": "billing-hook", "url": "http://127.0.0.1:1/moved-in"})

	v.search("ep_2Kept").says("/moved-in")
	v.search("billing-hook").says("/moved-in")
	v.search("app_2Kept order-1042").says("order-1042-paid").omits("globex")
	testkit.Equal(t, "the page for an attempt", v.search("atmpt_"+strings.TrimPrefix(delivery, "dlv_")+"0001").path, "/events/"+event)
	v.search("app_2Kept").says("Tenant acme")
	v.search(app.Get("/api/v1/app/globex").Text("id")).says("Tenant globex")
	v.search("renamed-7").says("Acme Ltd")
	v.open("/events?tenant=renamed-7").says("order-1042").omits("globex")
	v.open("/tenants?q=app_2Kept").says("Acme Ltd").omits("globex")
	v.open("/tenants/acme").says("app_2Kept", "Its uid is renamed-7")
}
