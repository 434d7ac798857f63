package web_test

import (
	"net/http"
	"testing"

	"example.com/postrider/internal/test/testkit"
)

func TestPagesTellOfFailedTestsFailingFiltersAndAbandonedEndpoints(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	support := signedInAs(t, app, "support")

	tested := newCustomer(t, app, "tested", testkit.Statuses(410), nil)
	test := app.Expect(http.StatusAccepted, http.MethodPost, "/v1/endpoints/"+tested.endpoint+"/test", nil).Text("event_id")
	app.Await(test, "discarded")
	support.open("/events/"+test).says("Test failed", "The test failed on", "the receiver answered 410").omits("Discarded", "disables the endpoint")
	support.open("/endpoints/"+tested.endpoint).says("It is not failing.", "It is owed nothing.")
	support.open("/").says("No endpoint is failing or behind.")

	filtered := newCustomer(t, app, "filtered", testkit.Statuses(200), object{"filter": "payload.amount > 100"})
	app.Publish(filtered.tenant, "order.paid", `{}`)
	support.open("/endpoints/" + filtered.endpoint).says("Its filter has been failing since").omits("It is not failing.")
	support.open("/").says("Filter failing", filtered.tenant)

	abandoned := newCustomer(t, app, "abandoned", testkit.Statuses(200), object{"state": "disabled"})
	app.Exec(`UPDATE postrider.endpoints SET disabled_at = now() - interval '31 days' WHERE tenant = $1`, abandoned.tenant)
	tells(support, app.Publish(abandoned.tenant, "order.paid", `{}`), "Not sent, because this endpoint had been disabled for longer than history is kept.")
}
