package api_test

import (
	"testing"

	kit "example.com/postrider/internal/test/testkit"
)

func TestACopyIsANewEventLinkedToItsOriginal(t *testing.T) {
	t.Parallel()
	const original, corrected = `{"n":1.10, "id":9007199254740993}`, `{"zz":1, "a":"A & B <i>\u0026","n":1.5e308}`
	app, first, second := startSending(t), kit.NewReceiver(t, kit.Statuses(200)), kit.NewReceiver(t, kit.Statuses(200))
	secret := app.Endpoint("acme", first.URL, nil).Text("secret")
	other := app.Endpoint("acme", second.URL, kit.Object{"event_types": []string{"user.*"}}).Text("id")
	event := app.Publish("acme", "invoice.paid", original)
	path := "/v1/events/" + event + "/copies"
	first.Await(1)

	plain := app.Expect(202, "POST", path, nil).Text("id")
	arrivals := first.Await(2)
	kit.Must(t, arrivals[1].Verify(secret))
	kit.Equal(t, "the copy's bytes", string(arrivals[1].Body), original)
	kit.Equal(t, "the keys are the same", arrivals[0].Header.Get("X-Idempotency-Key") == arrivals[1].Header.Get("X-Idempotency-Key"), false)

	correction := `{"endpoint":"` + other + `","payload":` + corrected + `}`
	mended := app.Expect(202, "POST", path, correction, "Idempotency-Key", "mended").Text("id")
	has(t, "repeated", app.Expect(200, "POST", path, correction, "Idempotency-Key", "mended"), kit.Object{"id": mended, "deliveries": 1.0})
	kit.Equal(t, "the corrected bytes", string(second.Await(1)[0].Body), corrected)
	kit.Equal(t, "the original's bytes", string(app.Do("GET", "/v1/events/"+event+"/payload", nil).Body), original)
	has(t, "original", app.Get("/v1/events/"+event), kit.Object{"copy_of": nil, "copies": []any{plain, mended}})
	has(t, "copy", app.Get("/v1/events/"+mended), kit.Object{"copy_of": event, "copies": []any{}, "type": "invoice.paid"})

	refused(t, app.Do("POST", path, kit.Object{"idempotency_key": app.Get("/v1/events/" + event).Text("idempotency_key")}), 422, "invalid_value", "original")
	refused(t, app.Do("POST", path, `{"payload":null}`), 400, "missing_field", "payload")
	refused(t, app.Do("POST", path, `{"endpoint":""}`), 422, "invalid_value", "endpoint")
	app.Edit(other, kit.Object{"state": "disabled"})
	refused(t, app.Do("POST", path, correction), 409, "endpoint_disabled", other)
}
