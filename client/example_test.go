package client_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"time"

	"example.com/postrider/client"
)

func ExampleClient_Publish() {
	server := answering(http.StatusAccepted, `{"id":"evt_1","deliveries":2,"duplicate":false}`)
	defer server.Close()

	postrider, err := client.New(server.URL, "your-api-key")
	if err != nil {
		log.Panic(err)
	}
	receipt, err := postrider.Publish(context.Background(), client.Event{
		Tenant:         "acme",
		Type:           "invoice.paid",
		IdempotencyKey: "invoice-1042-paid",
		Payload:        []byte(`{"id":1042}`),
	})
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(receipt.ID, "goes to", receipt.Deliveries, "endpoints")
	// Output: evt_1 goes to 2 endpoints
}

func ExampleClient_PublishBatch() {
	server := answering(http.StatusOK, `{"failed":1,"results":[{"status":202,"id":"evt_1"},
		{"status":400,"error":{"code":"missing_field","detail":"type is required"}}]}`)
	defer server.Close()

	postrider, err := client.New(server.URL, "your-api-key")
	if err != nil {
		log.Panic(err)
	}
	events := []client.Event{
		{Tenant: "acme", Type: "invoice.paid", IdempotencyKey: "invoice-1-paid", Payload: []byte(`{"id":1}`)},
		{Tenant: "acme", IdempotencyKey: "invoice-2-paid", Payload: []byte(`{"id":2}`)},
	}
	results, err := postrider.PublishBatch(context.Background(), events)
	if err != nil {
		log.Panic(err)
	}
	for i, result := range results {
		if result.Err != nil {
			fmt.Println(events[i].IdempotencyKey, "failed:", result.Err)
		}
	}
	// Output: invoice-2-paid failed: type is required (400 missing_field)
}

func ExampleError() {
	server := answering(http.StatusUnprocessableEntity, `{"code":"idempotency_key_reused","detail":"the key is taken","event_id":"evt_1"}`)
	defer server.Close()

	postrider, err := client.New(server.URL, "your-api-key", client.WithRetry(client.Retry{MaxTries: 3}))
	if err != nil {
		log.Panic(err)
	}
	event := client.Event{Tenant: "acme", Type: "invoice.paid", IdempotencyKey: "invoice-1042-paid", Payload: []byte(`{"id":7}`)}
	_, err = postrider.Publish(context.Background(), event)

	var refusal *client.Error
	switch {
	case errors.Is(err, client.ErrUnavailable):
		fmt.Println("keep the event, and publish it later with the same key")
	case errors.Is(err, client.ErrKeyReused) && errors.As(err, &refusal):
		fmt.Println("the key belongs to", refusal.EventID)
	}
	// Output: the key belongs to evt_1
}

func ExampleClient_Deliveries() {
	server := answering(http.StatusOK, `{"data":[{"id":"dlv_1","status":"dead","reason":"exhausted"}],"next_cursor":null}`)
	defer server.Close()

	postrider, err := client.New(server.URL, "your-api-key")
	if err != nil {
		log.Panic(err)
	}
	dead := client.DeliveryFilter{Tenant: "acme", Statuses: []client.Status{client.Dead}, Since: time.Now().Add(-time.Hour)}
	for delivery, err := range postrider.Deliveries(context.Background(), dead) {
		if err != nil {
			log.Panic(err)
		}
		fmt.Println(delivery.ID, delivery.Reason)
	}
	// Output: dlv_1 exhausted
}

// answering stands in for a server, so that the examples run anywhere.
func answering(status int, body string) *httptest.Server {
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}))
}
