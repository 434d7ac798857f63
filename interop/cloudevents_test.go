package interop

import (
	"bytes"
	"net/http/httptest"
	"testing"
	"time"

	cloudevents "github.com/cloudevents/sdk-go/v2/protocol/http"

	kit "example.com/postrider/internal/test/testkit"
)

func TestCloudEventsOwnSDKReadsTheFormat(t *testing.T) {
	const payload = `{ "n": 123456789012345678901234567890, "price": 19.90, "note": "é <b>" }`
	app := kit.Start(t)
	for tenant, c := range map[string]struct{ transform, source, contentType, data string }{
		"acme":     {"", "/tenants/acme", "application/json", payload},
		"a b/é:%?": {"[payload.n]", "/tenants/a%20b%2F%C3%A9:%25%3F", "application/json", "[123456789012345678901234567890]"},
		"text":     {"payload.note", "/tenants/text", "text/plain; charset=utf-8", "é <b>"},
	} {
		receiver := kit.NewReceiver(t, kit.Statuses(204))
		secret := app.Endpoint(tenant, receiver.URL, kit.Object{"format": "cloudevents", "transform": c.transform}).Text("secret")
		id := app.Publish(tenant, "invoice.paid", payload)
		arrival := receiver.Await(1)[0]
		kit.Must(t, arrival.Verify(secret))

		request := httptest.NewRequestWithContext(t.Context(), "POST", "/", bytes.NewReader(arrival.Body))
		request.Header = arrival.Header
		event, err := cloudevents.NewEventFromHTTPRequest(request)
		kit.Must(t, err)
		kit.Must(t, event.Validate())
		kit.Equal(t, "the event of "+tenant,
			[]string{event.SpecVersion(), event.ID(), event.Type(), event.Source(), event.Time().Format(time.RFC3339Nano), event.DataContentType(), string(event.Data())},
			[]string{"1.0", id, "invoice.paid", c.source, arrival.Header.Get("X-Event-Time"), c.contentType, c.data})
	}
}
