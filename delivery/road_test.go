package delivery_test

import (
	"testing"

	kit "example.com/postrider/internal/test/testkit"
)

func TestAnEventIsRetriedGivenUpAndResent(t *testing.T) {
	t.Parallel()
	app := kit.Start(t)
	receiver := kit.NewReceiver(t, kit.Statuses(500, 503, 200))
	endpoint := app.Endpoint("acme", receiver.URL, kit.Object{"retry": quickRetries(2)})

	event := app.Publish("acme", "invoice.paid", `{"id": 1042}`)
	dead := app.Await(event, "dead")
	kit.Equal(t, "reason", dead.Text("reason"), "exhausted")

	app.Expect(202, "POST", "/v1/deliveries/"+dead.Text("id")+"/resend", nil)
	kit.Equal(t, "attempts", len(app.Await(event, "delivered").List("attempts")), 3)
	for _, arrival := range receiver.Await(3) {
		kit.Must(t, arrival.Verify(endpoint.Text("secret")))
		kit.Equal(t, "body", string(arrival.Body), `{"id": 1042}`)
	}
}
