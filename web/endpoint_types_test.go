package web_test

import (
	"testing"

	"example.com/postrider/internal/test/testkit"
)

func TestTheFormSplitsAListOfEventTypes(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	c := newCustomer(t, app, "acme", testkit.Statuses(200), nil)
	signedInAs(t, app, "admin").open("/endpoints/"+c.endpoint+"/edit").
		submit("Save", "event_types", "invoice.paid, order.paid;user.*,\r\nOrder Created\ra.b\u2028c.d，e.f、g.h").follow()
	testkit.Equal(t, "event types", app.Get("/v1/endpoints/" + c.endpoint)["event_types"],
		any([]any{"invoice.paid", "order.paid", "user.*", "Order Created", "a.b", "c.d", "e.f", "g.h"}))
	c.settle("1042", "delivered")
}
