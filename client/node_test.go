package client_test

import (
	"errors"
	"fmt"
	"net/http"
	"testing"
	"time"

	"example.com/postrider/client"
	"example.com/postrider/internal/test/testkit"
)

func TestPayloadBytesNeverChange(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	c := connect(t, app.BaseURL+"/v1/", testkit.AdminKey+"\n")
	for i, payload := range []string{
		"{\"zz\":1, \"a\":{\"y\":2,\r\n\"b\":3},\"n\":1.10}", `{"id":9007199254740993,"x":1.5e308}`, `{"t":"A & B <i>","e":"\u0026"}`,
		`{"s":"a\u0000b"}`, `{"a":1,"a":"\ud800"}`, "\"\u2028\"", `[ ]`, `42`,
	} {
		receipt, err := c.Publish(t.Context(), event(fmt.Sprint("single", i), payload))
		testkit.Must(t, err)
		results, err := c.PublishBatch(t.Context(), []client.Event{event(fmt.Sprint("batch", i), payload)})
		testkit.Must(t, errors.Join(err, results[0].Err))
		for _, id := range []string{receipt.ID, results[0].ID} {
			stored, err := c.Payload(t.Context(), id)
			testkit.Must(t, err)
			testkit.Equal(t, "the payload", string(stored), payload)
		}
	}
}

func TestLongBatchKeepsOrderAndBadEventsFailAlone(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	c := connect(t, app.BaseURL, testkit.AdminKey)
	events := make([]client.Event, 1010)
	for i := range events {
		events[i] = event(fmt.Sprint(i), "{}")
	}
	bad := map[int]client.Event{1: event("cut", `{"a":`), 2: event("two", `1,"tenant":"other"`), 3: event("", "{}"), 4: event("\xff", "{}"), 1009: event("0", "1")}
	for i, e := range bad {
		events[i] = e
	}
	results, err := c.PublishBatch(t.Context(), events)
	testkit.Must(t, err)

	stored := collect(t, c.Events(t.Context(), client.EventFilter{Tenant: "acme"}))
	testkit.Equal(t, "stored events", len(stored), len(events)-len(bad))
	for i, result := range results {
		if _, refused := bad[i]; refused {
			is(t, result.Err, client.ErrInvalid)
			continue
		}
		oldest := stored[len(stored)-1]
		stored = stored[:len(stored)-1]
		testkit.Equal(t, "id and key", oldest.ID+" "+oldest.IdempotencyKey, result.ID+" "+events[i].IdempotencyKey)
	}
	is(t, results[1009].Err, client.ErrKeyReused)
	reused, _ := errors.AsType[*client.Error](results[1009].Err)
	testkit.Equal(t, "the key's owner", reused.EventID, results[0].ID)
}

func TestEndpointSettings(t *testing.T) {
	t.Parallel()
	app, ctx := testkit.Start(t), t.Context()
	c := connect(t, app.BaseURL, testkit.AdminKey)
	settings := client.EndpointSettings{
		Tenant: "acme/eu", Name: "billing hooks", URL: "http://127.0.0.1:1/", Filter: "payload.total > 100", RateLimit: 5, Ordered: new(true),
		Retry: client.Schedule{MaxAge: client.Duration(14 * 24 * time.Hour)},
	}
	created, err := c.PutEndpoint(ctx, settings)
	testkit.Must(t, err)
	testkit.Equal(t, "max age", created.Retry.MaxAge, settings.Retry.MaxAge)
	again, err := c.PutEndpoint(ctx, settings)
	testkit.Must(t, err)
	testkit.Equal(t, "the id of a repeat", again.ID, created.ID)
	secret, err := c.EndpointSecret(ctx, created.ID)
	testkit.Must(t, err)
	testkit.Equal(t, "the secret", secret, created.Secret)

	changed, err := c.UpdateEndpoint(ctx, created.ID, client.EndpointSettings{State: client.Paused, Ordered: new(false), Reset: []string{"rate_limit"}})
	testkit.Must(t, err)
	testkit.Equal(t, "settings", []any{changed.State, changed.Ordered, changed.RateLimit, changed.Filter}, []any{client.Paused, false, 0.0, settings.Filter})
	testkit.Equal(t, "paused endpoints", len(collect(t, c.Endpoints(ctx, client.EndpointFilter{State: client.Paused}))), 1)

	testkit.Must(t, c.DeleteEndpoint(ctx, created.ID))
	_, err = c.Endpoint(ctx, created.ID)
	is(t, err, client.ErrNotFound)
	_, err = c.Endpoint(ctx, " ")
	is(t, err, client.ErrInvalid)
}

func TestDeadLetters(t *testing.T) {
	t.Parallel()
	app, ctx := testkit.Start(t), t.Context()
	c := connect(t, app.BaseURL, testkit.AdminKey)
	receiver := testkit.NewReceiver(t, testkit.Statuses(http.StatusBadRequest, http.StatusBadRequest, http.StatusOK))
	endpoint, err := c.CreateEndpoint(ctx, client.EndpointSettings{Tenant: "acme", URL: receiver.URL})
	testkit.Must(t, err)
	first, second := app.Publish("acme", "a", "1"), app.Publish("acme", "b", "2")
	id := app.Await(first, "dead").Text("id")
	app.Await(second, "dead")

	delivery, err := c.Delivery(ctx, id)
	testkit.Must(t, err)
	testkit.Equal(t, "the attempt's status", delivery.Attempts[0].StatusCode, http.StatusBadRequest)
	run, err := c.DiscardAll(ctx, client.DeliveryFilter{Type: "a"}, client.RunOptions{DryRun: true})
	testkit.Must(t, err)
	testkit.Equal(t, "the dry run's total", run.Total, 1)

	_, err = c.Resend(ctx, id, "mended")
	testkit.Must(t, err)
	app.Await(first, "delivered")
	_, err = c.Discard(ctx, id, "")
	is(t, err, client.ErrConflict)

	run, err = c.ResendAll(ctx, client.DeliveryFilter{EndpointID: endpoint.ID, Reasons: []string{"rejected", "gone"}}, client.RunOptions{})
	testkit.Must(t, err)
	app.Await(second, "delivered")
	resent := collect(t, c.Deliveries(ctx, client.DeliveryFilter{RunID: run.ID}))
	testkit.Equal(t, "the run's deliveries", len(resent), 1)
	stored, err := c.Event(ctx, second)
	testkit.Must(t, err)
	testkit.Equal(t, "the event's deliveries", stored.Deliveries, resent)
}

func TestRefusedKeysAreNotRetried(t *testing.T) {
	t.Parallel()
	app, ctx := testkit.Start(t), t.Context()
	admin := connect(t, app.BaseURL, testkit.AdminKey)
	key, err := admin.CreateKey(ctx, client.KeySettings{Name: "reports", Scopes: []string{"read"}})
	testkit.Must(t, err)
	never := client.WithRetry(client.Retry{Notify: func(err error, _ time.Duration) { t.Errorf("it retried after %v", err) }})

	_, err = connect(t, app.BaseURL, key.Secret, never).Publish(ctx, event("a", "{}"))
	is(t, err, client.ErrForbidden)
	results, err := connect(t, app.BaseURL, "wrong", never).PublishBatch(ctx, make([]client.Event, 1001))
	is(t, err, client.ErrUnauthorized)
	is(t, results[1000].Err, client.ErrUnauthorized)

	testkit.Must(t, admin.RevokeKey(ctx, key.ID))
	testkit.Equal(t, "keys left", len(collect(t, admin.Keys(ctx, client.KeyFilter{}))), 0)
}
