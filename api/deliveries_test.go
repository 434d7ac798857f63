package api_test

import (
	"net/http"
	"testing"

	kit "example.com/postrider/internal/test/testkit"
)

func TestADeadLetterIsDiscardedAndResent(t *testing.T) {
	t.Parallel()
	app := startSending(t)
	receiver := kit.NewReceiver(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Why", "caf\xe9")
		http.Error(w, "no \xff\x00", http.StatusUnauthorized)
	})
	app.Endpoint("acme", receiver.URL, nil)
	support := newKey(app.Client, kit.Object{"name": "support", "scopes": []string{"admin"}})
	event := app.Publish("acme", "invoice.paid", `{}`)
	dead := app.Await(event, "dead")
	path := "/v1/deliveries/" + dead.Text("id")
	has(t, "attempt", dead.List("attempts")[0], kit.Object{
		"number": 1.0, "url": receiver.URL, "status_code": 401.0, "response_body": "no \uFFFD\x00\n", "requested_by": nil,
	})

	discarded := support.Expect(200, "POST", path+"/discard", kit.Object{"note": "not wanted"})
	has(t, "discarded", discarded, kit.Object{"status": "discarded", "note": "not wanted", "requested_by": "key:support"})
	kit.Equal(t, "discarded twice", app.Expect(200, "POST", path+"/discard", nil), discarded)

	receiver.Handle(kit.Statuses(200))
	has(t, "resent", support.Expect(202, "POST", path+"/resend", kit.Object{"note": "mended"}), kit.Object{
		"id": dead.Text("id"), "event_id": event, "status": "pending", "reason": nil, "note": "mended",
	})
	has(t, "second attempt", app.Await(event, "delivered").List("attempts")[1], kit.Object{"number": 2.0, "requested_by": "key:support"})

	refused(t, app.Do("POST", path+"/discard", nil), 409, "already_delivered")
	app.Expect(202, "POST", path+"/resend", nil)
	kit.Equal(t, "attempts after a resend of what had arrived", app.AwaitAttempts(event, 3).Text("status"), "delivered")
}

func TestAResendNeedsSomewhereToGo(t *testing.T) {
	t.Parallel()
	app := start(t)
	id := app.Endpoint("acme", nowhere, kit.Object{"state": "disabled"}).Text("id")
	path := "/v1/deliveries/" + app.Delivery(app.Publish("acme", "invoice.paid", `{}`)).Text("id")
	refused(t, app.Do("POST", path+"/resend", nil), 409, "endpoint_disabled", id)

	app.Edit(id, kit.Object{"state": "paused"})
	for _, action := range []string{"/resend", "/discard"} {
		refused(t, app.Do("POST", path+action, kit.Object{"note": text(2001)}), 422, "invalid_value", "note", "2000")
		refused(t, app.Do("POST", path+action, kit.Object{"reason": "a"}), 422, "unknown_field", "note")
	}
	kit.Equal(t, "after refusals", app.Get(path).Text("status"), "skipped")
	for range 2 {
		kit.Equal(t, "resent", app.Expect(202, "POST", path+"/resend", nil).Text("status"), "pending")
	}
	kit.Equal(t, "backlog", app.Get("/v1/endpoints/"+id).Object("health").Int("backlog"), 1)
	has(t, "discarded while pending", app.Expect(200, "POST", path+"/discard", nil), kit.Object{"status": "discarded", "next_attempt_at": nil})
	kit.Equal(t, "backlog", app.Get("/v1/endpoints/"+id).Object("health").Int("backlog"), 0)

	app.Expect(204, "DELETE", "/v1/endpoints/"+id, nil)
	refused(t, app.Do("POST", path+"/resend", nil), 409, "endpoint_deleted", id)
}
