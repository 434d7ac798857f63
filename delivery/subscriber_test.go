package delivery_test

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"example.com/postrider/internal/node"
	kit "example.com/postrider/internal/test/testkit"
)

// each runs the rows side by side on one node. Most of their time is waiting,
// so they are not left to queue for the few places that -parallel gives.
func each[Row any](t *testing.T, app *kit.App, rows map[string]Row, run func(*testing.T, *kit.App, Row)) {
	var running sync.WaitGroup
	for name, row := range rows {
		running.Go(func() {
			t.Run(name, func(t *testing.T) {
				own := *app
				own.Client = app.For(t)
				run(t, &own, row)
			})
		})
	}
	running.Wait()
}

type story = func(*testing.T, *kit.App)

// together is each for rows that share nothing but the node.
func together(t *testing.T, app *kit.App, stories map[string]story) {
	each(t, app, stories, func(t *testing.T, app *kit.App, tell story) { tell(t, app) })
}

func apiOnly(c *node.Config)    { c.Roles = node.Roles{API: true} }
func workerOnly(c *node.Config) { c.Roles = node.Roles{Worker: true} }

func knowing(hosts kit.Hosts) kit.Option {
	return func(c *node.Config) { c.Sending.Resolver = kit.Resolver(hosts) }
}

// distantRetries keeps a failed delivery waiting for longer than any test runs.
var distantRetries = kit.Object{"initial_delay": "1h"}

// subscriber is a tenant of its own with one endpoint.
type subscriber struct {
	*kit.Receiver
	app                *kit.App
	tenant, id, secret string
}

func subscribe(app *kit.App, handler http.HandlerFunc, settings kit.Object) *subscriber {
	app.T.Helper()
	receiver := kit.NewReceiver(app.T, handler)
	s := subscribeAt(app, receiver.URL, settings)
	s.Receiver = receiver
	return s
}

func subscribeAt(app *kit.App, url string, settings kit.Object) *subscriber {
	app.T.Helper()
	tenant := rand.Text()
	endpoint := app.Endpoint(tenant, url, settings)
	return &subscriber{app: app, tenant: tenant, id: endpoint.Text("id"), secret: endpoint.Text("secret")}
}

// through returns the subscriber as another node serves it.
func (s *subscriber) through(app *kit.App) *subscriber {
	other := *s
	other.app = app
	return &other
}

func (s *subscriber) publish() string {
	s.app.T.Helper()
	return s.app.Publish(s.tenant, "invoice.paid", `{}`)
}

// publishWith publishes an event with the fields given, and usual ones for the rest.
func (s *subscriber) publishWith(fields kit.Object) string {
	s.app.T.Helper()
	event := kit.Object{"tenant": s.tenant, "type": "invoice.paid", "payload": kit.Object{}, "idempotency_key": rand.Text()}
	maps.Copy(event, fields)
	return s.app.Expect(202, "POST", "/v1/events", event).Text("id")
}

// awaitAside waits until so many deliveries are out of line for the reason.
func (s *subscriber) awaitAside(reason string, n int) {
	s.app.T.Helper()
	kit.Eventually(s.app.T, fmt.Sprintf("%d deliveries to wait for a %s", n, reason), func() bool {
		return s.app.Count(`SELECT count(*) FROM postrider.deliveries WHERE endpoint_id = $1 AND status = 'pending' AND waits_for = $2`, s.uuid(), reason) == n
	})
}

func (s *subscriber) publishMany(n int) (events []string) {
	s.app.T.Helper()
	for range n {
		events = append(events, s.publish())
	}
	return events
}

// test sends a test event and returns its id.
func (s *subscriber) test() string {
	s.app.T.Helper()
	return s.app.Expect(202, "POST", "/v1/endpoints/"+s.id+"/test", nil).Text("event_id")
}

func (s *subscriber) setState(state string) { s.app.Edit(s.id, kit.Object{"state": state}) }
func (s *subscriber) delete()               { s.app.Expect(204, "DELETE", "/v1/endpoints/"+s.id, nil) }
func (s *subscriber) endpoint() kit.Object  { return s.app.Get("/v1/endpoints/" + s.id) }
func (s *subscriber) health() kit.Object    { return s.endpoint().Object("health") }
func (s *subscriber) uuid() string          { return strings.TrimPrefix(s.id, "ep_") }

func (s *subscriber) count(status string) int {
	return s.app.Count(`SELECT count(*) FROM postrider.deliveries WHERE endpoint_id = $1 AND status = $2`, s.uuid(), status)
}

func (s *subscriber) awaitCount(status string, n int) {
	s.app.T.Helper()
	kit.Eventually(s.app.T, fmt.Sprintf("%d deliveries to be %s", n, status), func() bool { return s.count(status) == n })
}

func (s *subscriber) awaitOpen(n int) {
	s.app.T.Helper()
	kit.Eventually(s.app.T, fmt.Sprintf("%d open requests", n), func() bool {
		open, _ := s.Open()
		return open >= n
	})
}

func (s *subscriber) mostOpen() int {
	_, most := s.Open()
	return most
}

// awaitSleep is how a test knows that nothing more is about to be sent.
func (s *subscriber) awaitSleep() {
	s.app.T.Helper()
	kit.Eventually(s.app.T, "the lane to sleep", func() bool {
		return s.app.Count(`SELECT count(*) FROM postrider.lanes WHERE endpoint_id = $1 AND state = 'asleep'`, s.uuid()) == 1
	})
}

// arrived lists the events in the order of their arrival.
func (s *subscriber) arrived() (events []string) {
	for _, arrival := range s.Arrivals() {
		events = append(events, arrival.Header.Get("Webhook-Id"))
	}
	return events
}

func resend(app *kit.App, event string) {
	app.T.Helper()
	app.Expect(202, "POST", "/v1/deliveries/"+app.Delivery(event).Text("id")+"/resend", nil)
}

func discard(app *kit.App, event string) {
	app.T.Helper()
	app.Expect(200, "POST", "/v1/deliveries/"+app.Delivery(event).Text("id")+"/discard", nil)
}

// turnstile keeps requests open until it is sent their statuses. Once it is
// closed, all are answered 200.
type turnstile chan int

func newTurnstile() turnstile { return make(turnstile, 100) }

func (g turnstile) handle(w http.ResponseWriter, request *http.Request) {
	select {
	case status := <-g:
		w.WriteHeader(cmp.Or(status, 200))
	case <-request.Context().Done():
	}
}

// inTurn gives a request to each handler, and then keeps to the last.
func inTurn(handlers ...http.HandlerFunc) http.HandlerFunc {
	var served atomic.Int64
	return func(w http.ResponseWriter, request *http.Request) {
		handlers[min(int(served.Add(1)), len(handlers))-1](w, request)
	}
}

func retryAfter(status int, header string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", header)
		w.WriteHeader(status)
	}
}

func slowly(delay time.Duration, handler http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		time.Sleep(delay)
		handler(w, request)
	}
}

func timeOf(t *testing.T, object kit.Object, field string) time.Time {
	t.Helper()
	at, err := time.Parse(time.RFC3339Nano, object.Text(field))
	if err != nil {
		t.Fatalf("%s is no time in %v", field, object)
	}
	return at
}

// atLeast allows for the node's clock being the database's, and for rounding.
func atLeast(t *testing.T, what string, got, least time.Duration) {
	t.Helper()
	if got < least-5*time.Millisecond {
		t.Errorf("%s = %v, want at least %v", what, got, least)
	}
}

func contains(t *testing.T, what, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("%s = %q, want it to hold %q", what, text, part)
	}
}
