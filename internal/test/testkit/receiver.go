package testkit

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// Arrival is a request as a receiver saw it.
type Arrival struct {
	At     time.Time
	Target string // path and query, as on the wire
	Header http.Header
	Body   []byte
}

// Verify checks the signature with the Standard Webhooks reference library.
func (a Arrival) Verify(secret string) error {
	webhook, err := standardwebhooks.NewWebhook(secret)
	if err != nil {
		return err
	}
	return webhook.Verify(a.Body, a.Header)
}

// VerifyV2a is Verify for an endpoint's public keys.
func (a Arrival) VerifyV2a(endpointID string, publicKeys ...string) error {
	webhook, err := standardwebhooks.NewWebhookAsymmetric(endpointID, publicKeys)
	if err != nil {
		return err
	}
	return webhook.Verify(a.Body, a.Header)
}

// Receiver is a subscriber on loopback that remembers what it was sent.
type Receiver struct {
	*httptest.Server
	t              testing.TB
	mu             sync.Mutex
	handler        http.HandlerFunc
	arrivals       []Arrival
	open, mostOpen int
}

// NewReceiver starts a receiver. The handler runs after the body was read.
func NewReceiver(t testing.TB, handler http.HandlerFunc) *Receiver {
	r := NewUnstartedReceiver(t, handler)
	r.Start()
	return r
}

// NewUnstartedReceiver leaves the caller to set the server up and start it.
func NewUnstartedReceiver(t testing.TB, handler http.HandlerFunc) *Receiver {
	r := &Receiver{t: t, handler: handler}
	r.Server = httptest.NewUnstartedServer(http.HandlerFunc(r.receive))
	t.Cleanup(func() {
		_ = r.Listener.Close()
		r.CloseClientConnections()
		r.Close()
	})
	return r
}

func (r *Receiver) receive(w http.ResponseWriter, request *http.Request) {
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return
	}
	r.mu.Lock()
	r.arrivals = append(r.arrivals, Arrival{At: time.Now(), Target: request.RequestURI, Header: request.Header.Clone(), Body: body})
	r.open++
	r.mostOpen = max(r.mostOpen, r.open)
	handler := r.handler
	r.mu.Unlock()
	defer func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.open--
	}()
	handler(w, request)
}

// Handle changes how the receiver answers.
func (r *Receiver) Handle(handler http.HandlerFunc) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.handler = handler
}

// Arrivals returns what has arrived so far, in order.
func (r *Receiver) Arrivals() []Arrival {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.arrivals)
}

// Open returns how many requests are open now, and the most there have been.
func (r *Receiver) Open() (now, most int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.open, r.mostOpen
}

// Await waits for at least n arrivals, and returns them all.
func (r *Receiver) Await(n int) (arrivals []Arrival) {
	r.t.Helper()
	Eventually(r.t, fmt.Sprintf("%d arrivals", n), func() bool {
		arrivals = r.Arrivals()
		return len(arrivals) >= n
	})
	return arrivals
}

// Statuses answers with each status in turn, and then keeps to the last.
func Statuses(statuses ...int) http.HandlerFunc {
	var mu sync.Mutex
	return func(w http.ResponseWriter, _ *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		w.WriteHeader(statuses[0])
		if len(statuses) > 1 {
			statuses = statuses[1:]
		}
	}
}

// Hang never answers. It returns when the sender gives up or the test ends.
func Hang(_ http.ResponseWriter, request *http.Request) { <-request.Context().Done() }
