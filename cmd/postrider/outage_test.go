package main

import (
	"net/http"
	"testing"

	"example.com/postrider/internal/dev/localpg"
	"example.com/postrider/internal/test/rig"
	"example.com/postrider/internal/test/testkit"
)

func TestANodeAnswers503WhilePostgresIsAwayAndThenRecovers(t *testing.T) {
	t.Parallel()
	own, err := localpg.Start(t.Context(), localpg.Options{Dir: dataFolder(t), Settings: []string{"fsync=off"}})
	testkit.Must(t, err)
	t.Cleanup(func() { _ = own.Crash() })
	api := spawn(t, rig.Options{DatabaseURL: own.URL("postgres")}).awaitReady()
	receiver := testkit.NewReceiver(t, testkit.Statuses(200))
	endpoint := "/v1/endpoints/" + api.Endpoint("acme", receiver.URL, nil).Text("id")

	for _, halt := range []func() error{own.Stop, own.Crash} {
		newKey := func() *testkit.Client {
			request := testkit.Object{"name": "billing", "scopes": []string{"admin"}}
			return api.As(api.Expect(http.StatusCreated, "POST", "/v1/keys", request).Text("key"))
		}
		used, unused := newKey(), newKey()
		before := used.Publish("acme", "invoice.paid", `{}`)
		event := testkit.Object{"tenant": "acme", "type": "invoice.paid", "payload": 1, "idempotency_key": "after-" + before}

		testkit.Must(t, halt())
		api.Get("/healthz")
		for _, client := range []*testkit.Client{api, used, unused, api.As("prk_cannot-be-checked-now")} {
			for _, call := range []struct {
				method, path string
				body         any
			}{
				{"POST", "/v1/events", event},
				{"GET", "/readyz", nil},
				{"GET", "/v1/deliveries", nil},
				{"GET", "/v1/events/" + before, nil},
				{"PATCH", endpoint, `{"description":"new"}`},
				{"POST", "/v1/keys", `{"name":"new","scopes":["read"]}`},
			} {
				answer := client.Do(call.method, call.path, call.body)
				if answer.Status != http.StatusServiceUnavailable || answer.Header.Get("Retry-After") == "" {
					t.Errorf("%s %s answered %d, want 503 with Retry-After: %s", call.method, call.path, answer.Status, answer.Body)
				}
			}
		}

		testkit.Must(t, own.Restart(t.Context()))
		awaitPast503(t, api, "GET", "/readyz", nil)
		after := awaitPast503(t, unused, "POST", "/v1/events", event).Text("id")
		for _, id := range []string{before, after} {
			testkit.Eventually(t, id+" to be delivered", func() bool {
				return len(awaitPast503(t, api, "GET", "/v1/deliveries?status=delivered&event="+id, nil).List("data")) == 1
			})
		}
	}
}

// awaitPast503 asks again as a producer would: a pool may still hold a
// connection from before the outage.
func awaitPast503(t *testing.T, api *testkit.Client, method, path string, body any) testkit.Object {
	t.Helper()
	var answer testkit.Answer
	testkit.Eventually(t, path+" to recover", func() bool {
		answer = api.Do(method, path, body)
		return answer.Status != http.StatusServiceUnavailable
	})
	if answer.Status/100 != 2 {
		t.Fatalf("%s %s answered %d: %s", method, path, answer.Status, answer.Body)
	}
	return answer.JSON
}
