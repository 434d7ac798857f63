package testkit

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"testing"
)

// Object is any JSON object. Tests spell out the wire's names themselves, so
// that a renamed field in the product's structs fails them.
type Object map[string]any

// Text returns a string field, or "".
func (o Object) Text(name string) string {
	text, _ := o[name].(string)
	return text
}

// Int returns a number field, or 0.
func (o Object) Int(name string) int {
	number, _ := o[name].(float64)
	return int(number)
}

// Object returns an object field, or nil.
func (o Object) Object(name string) Object {
	object, _ := o[name].(map[string]any)
	return object
}

// List returns a field that is a list of objects.
func (o Object) List(name string) (list []Object) {
	items, _ := o[name].([]any)
	for _, item := range items {
		object, _ := item.(map[string]any)
		list = append(list, object)
	}
	return list
}

// Client calls a node's API.
type Client struct {
	T       testing.TB
	BaseURL string
	Key     string
	HTTP    *http.Client
}

// Answer is a response, read whole.
type Answer struct {
	Status int
	Header http.Header
	Body   []byte
	JSON   Object // nil unless the body is an object
}

// As returns a client with another key.
func (c *Client) As(key string) *Client {
	other := *c
	other.Key = key
	return &other
}

// For returns a client that reports to a subtest.
func (c *Client) For(t testing.TB) *Client {
	other := *c
	other.T = t
	return &other
}

// Do sends a request. A body that is a string or bytes goes as it is, and any
// other as JSON. Headers are name, value, name, value.
func (c *Client) Do(method, path string, body any, headers ...string) Answer {
	c.T.Helper()
	request, err := http.NewRequestWithContext(c.T.Context(), method, c.BaseURL+path, bytes.NewReader(c.encode(body)))
	Must(c.T, err)
	if c.Key != "" {
		request.Header.Set("Authorization", "Bearer "+c.Key)
	}
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := c.HTTP.Do(request)
	Must(c.T, err)
	defer response.Body.Close()
	answer := Answer{Status: response.StatusCode, Header: response.Header}
	answer.Body, err = io.ReadAll(response.Body)
	Must(c.T, err)
	_ = json.Unmarshal(answer.Body, &answer.JSON)
	return answer
}

func (c *Client) encode(body any) []byte {
	switch body := body.(type) {
	case nil:
		return nil
	case string:
		return []byte(body)
	case []byte:
		return body
	}
	encoded, err := json.Marshal(body)
	Must(c.T, err)
	return encoded
}

// Expect is Do, and ends the test unless the answer has the status.
func (c *Client) Expect(status int, method, path string, body any, headers ...string) Object {
	c.T.Helper()
	answer := c.Do(method, path, body, headers...)
	if answer.Status != status {
		c.T.Fatalf("%s %s answered %d, want %d: %s", method, path, answer.Status, status, answer.Body)
	}
	return answer.JSON
}

// Get reads something that must exist.
func (c *Client) Get(path string) Object {
	c.T.Helper()
	return c.Expect(http.StatusOK, http.MethodGet, path, nil)
}

// Endpoint creates an endpoint, with further settings if any, and returns it with its secret.
func (c *Client) Endpoint(tenant, url string, settings Object) Object {
	c.T.Helper()
	body := Object{"tenant": tenant, "url": url}
	maps.Copy(body, settings)
	return c.Expect(http.StatusCreated, http.MethodPost, "/v1/endpoints", body)
}

// Edit changes an endpoint.
func (c *Client) Edit(endpoint string, change Object) Object {
	c.T.Helper()
	return c.Expect(http.StatusOK, http.MethodPatch, "/v1/endpoints/"+endpoint, change)
}

// Publish sends the payload's exact bytes under a new key, and returns the event's id.
func (c *Client) Publish(tenant, eventType, payload string) string {
	c.T.Helper()
	body := fmt.Sprintf(`{"tenant":%q,"type":%q,"payload":%s}`, tenant, eventType, payload)
	return c.Expect(http.StatusAccepted, http.MethodPost, "/v1/events", body, "Idempotency-Key", rand.Text()).Text("id")
}

// Delivery returns the event's only delivery, with its attempts.
func (c *Client) Delivery(event string) Object {
	c.T.Helper()
	deliveries := c.Get("/v1/events/" + event).List("deliveries")
	if len(deliveries) != 1 {
		c.T.Fatalf("event %s has %d deliveries, want 1", event, len(deliveries))
	}
	return c.Get("/v1/deliveries/" + deliveries[0].Text("id"))
}

// Await waits until the event's only delivery has the status, and returns it.
func (c *Client) Await(event, status string) (delivery Object) {
	c.T.Helper()
	Eventually(c.T, "the delivery of "+event+" to be "+status, func() bool {
		delivery = c.Delivery(event)
		return delivery.Text("status") == status
	})
	return delivery
}

// AwaitAttempts waits until the event's only delivery has that many attempts, and returns it.
func (c *Client) AwaitAttempts(event string, attempts int) (delivery Object) {
	c.T.Helper()
	Eventually(c.T, fmt.Sprintf("attempt %d at %s", attempts, event), func() bool {
		delivery = c.Delivery(event)
		return delivery.Int("attempt_count") >= attempts
	})
	return delivery
}
