package rig

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

func clientOf(t *testing.T, handler http.HandlerFunc) *Client {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return NewClient(server.URL, AdminKey)
}

func TestDeliveriesReadsEveryPage(t *testing.T) {
	pages := map[string]string{
		"limit=250&status=dead":           `{"data":[{"id":"dlv_2"}],"next_cursor":"c1"}`,
		"cursor=c1&limit=250&status=dead": `{"data":[{"id":"dlv_1"}],"next_cursor":null}`,
	}
	client := clientOf(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, pages[r.URL.RawQuery])
	})
	got, err := client.Deliveries(t.Context(), DeliveryFilter{Status: "dead"})
	if err != nil || len(got) != 2 || got[1].ID != "dlv_1" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestPublishKeepsThePayloadAndReturnsTheProblem(t *testing.T) {
	const payload = `{ "b": "<",  "a": 1.0 }`
	client := clientOf(t, func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); !strings.HasSuffix(string(body), `,"payload":`+payload+`}`) {
			t.Errorf("the request was %s", body)
		}
		w.Header().Set("Retry-After", "3")
		w.WriteHeader(http.StatusTooManyRequests)
		_, _ = io.WriteString(w, `{"code":"full","detail":"wait"}`)
	})
	_, err := client.Publish(t.Context(), Event{Tenant: "acme", Type: "a.b", IdempotencyKey: "k", Payload: []byte(payload)})
	want := Problem{Status: http.StatusTooManyRequests, Code: "full", Detail: "wait", RetryAfter: 3 * time.Second}
	if problem, ok := errors.AsType[*Problem](err); !ok || *problem != want {
		t.Errorf("got %v, want %+v", err, want)
	}
}
