package faulttest

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"example.com/postrider/internal/test/rig"
	"example.com/postrider/internal/test/testkit"
)

// Lanes that wake together are taken in one batch, which one bad endpoint spoils.
func TestUnreadableEndpointHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	databaseURL, ctx := startPostgres(t).URL("postgres"), t.Context()
	node := spawn(t, databaseURL)
	awaitReady(t, node)
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer receiver.Close()

	const endpoints = 60
	for range endpoints {
		_, err := node.Client.CreateEndpoint(ctx, rig.EndpointFields{Tenant: "acme", URL: receiver.URL})
		testkit.Must(t, err)
	}
	pool := testkit.Connect(t, databaseURL)
	// As if they were sealed with a key that is no longer listed.
	_, err := pool.Exec(ctx, `
		UPDATE postrider.endpoints SET sealed = sealed || 'x'::bytea
		WHERE id IN (SELECT id FROM postrider.endpoints ORDER BY random() LIMIT $1)`, endpoints/2)
	testkit.Must(t, err)

	_, err = node.Client.Publish(ctx, rig.Event{Tenant: "acme", Type: "a.b", IdempotencyKey: "1", Payload: []byte(`{}`)})
	testkit.Must(t, err)
	awaitDeliveries(t, node.Client, "delivered", endpoints/2)
}
