package receiver_test

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"

	"example.com/postrider/receiver"
	"example.com/postrider/receiver/memstore"
	"example.com/postrider/signing"
)

const exampleSecret = "whsec_YW4gZXhhbXBsZSwgbm90IGEgcmVhbCBzZWNyZXQ="

// deliver plays the sender, and returns the status that it gets.
func deliver(to http.Handler, id, body string) int {
	key, _ := signing.ParseSecret(exampleSecret)
	now := time.Now()
	r := httptest.NewRequest(http.MethodPost, "/webhooks", strings.NewReader(body))
	r.Header.Set("webhook-id", id)
	r.Header.Set("webhook-timestamp", signing.Timestamp(now))
	r.Header.Set("webhook-signature", signing.Sign(id, now, []byte(body), key))
	w := httptest.NewRecorder()
	to.ServeHTTP(w, r)
	return w.Code
}

func Example() {
	webhooks, err := receiver.New(receiver.Config{Secrets: []string{exampleSecret}, Store: memstore.New()})
	if err != nil {
		log.Fatal(err)
	}
	mux := http.NewServeMux()
	mux.Handle("POST /webhooks", webhooks.Wrap(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Printf("processing %s\n", body)
	})))

	fmt.Println(deliver(mux, "evt_1", `{"invoice":1042}`))
	fmt.Println(deliver(mux, "evt_1", `{"invoice":1042}`))
	// Output:
	// processing {"invoice":1042}
	// 200
	// 200
}

// A business key makes two events about one payment count as one.
func ExampleKeyFunc() {
	webhooks, err := receiver.New(receiver.Config{
		Secrets: []string{exampleSecret},
		Store:   memstore.New(),
		Key: func(_ *http.Request, body []byte) (string, error) {
			var event struct{ Payment string }
			err := json.Unmarshal(body, &event)
			return event.Payment, err
		},
		OnResult: func(_ *http.Request, result receiver.Result) { fmt.Println(result.Key, result.Outcome) },
	})
	if err != nil {
		log.Fatal(err)
	}
	handler := webhooks.Wrap(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))

	deliver(handler, "evt_1", `{"payment":"pay_7"}`)
	deliver(handler, "evt_2", `{"payment":"pay_7"}`)
	// Output:
	// pay_7 processed
	// pay_7 duplicate
}
