package upgradetest

import (
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/postrider/internal/test/rig"
	"example.com/postrider/internal/test/testkit"
)

var fixtureFlag = flag.String("fixture", "", "write the fixture of this version into testdata")

// fixture is what a database must still hold. Old files are read for ever, so
// fields may be added but never changed. Its secrets guard nothing.
type fixture struct {
	EncryptionKey string `json:"encryption_key"`
	APIKey        string `json:"api_key"` // publishes for one tenant
	// Admins maps each account to its password.
	Admins map[string]string `json:"admins"`
	// Reads maps a path of the API to its answer.
	Reads map[string]testkit.Object `json:"reads"`
	// Endpoints are by tenant, as each has one.
	Endpoints map[string]endpoint `json:"endpoints"`
	Events    []event             `json:"events"` // in publish order

	// Outbox has the events that wait there, each with its key for a request.
	Outbox []event `json:"outbox,omitempty"`
	// Gone are the paths of what was erased or removed.
	Gone []string `json:"gone,omitempty"`
	// Pages maps a link that a customer was given to a text on its page. StaffPages are for an admin.
	Pages      map[string]string `json:"pages,omitempty"`
	StaffPages map[string]string `json:"staff_pages,omitempty"`
	// Refresh is SQL for the release's own schema. It renews what would have run out since.
	Refresh string     `json:"refresh,omitempty"`
	TLS     *serverTLS `json:"tls,omitempty"`
}

type endpoint struct {
	ID      string            `json:"id"`
	Secret  string            `json:"secret"`
	Target  string            `json:"target"`  // path and query
	Headers map[string]string `json:"headers"` // that every request has
	// LegacySecret signs the body, as GitHub does.
	LegacySecret string `json:"legacy_secret,omitempty"`
	PublicKey    string `json:"public_key,omitempty"`
	PullToken    string `json:"pull_token,omitempty"`
}

type event struct {
	ID       string `json:"id"`
	Tenant   string `json:"tenant"`
	Request  string `json:"request"` // that published it
	Payload  string `json:"payload"`
	Status   string `json:"status"`
	Attempts int    `json:"attempts"`
	// Body is what is sent, if that is not the payload.
	Body      string    `json:"body,omitempty"`
	DeliverAt time.Time `json:"deliver_at,omitzero"`
}

const (
	eventType    = "invoice.paid"
	legacyHeader = "X-Legacy-Signature"
)

// unportable are the lines of a dump that only psql, or only a newer Postgres, takes.
var unportable = regexp.MustCompile(`(?m)^(\\(un)?restrict .*|SET transaction_timeout .*|--.*)\n+`)

func TestWriteFixture(t *testing.T) {
	if *fixtureFlag == "" {
		t.Skip("needs -fixture VERSION")
	}
	database := testkit.EmptyDatabase(t)
	w := newWriter(t, database)
	w.addSlowKinds(database)
	w.populate(database)
	w.process.Kill()
	w.addOutboxRow()
	if w.wantEveryTableUsed(); t.Failed() {
		return
	}
	dump := runClient(t, "pg_dump", "--schema=postrider", "--no-owner", "--column-inserts", "--rows-per-insert=100", database)
	// River names its clients after the machine.
	host, err := os.Hostname()
	testkit.Must(t, err)
	dump = regexp.MustCompile(`\b`+regexp.QuoteMeta(strings.ReplaceAll(host, ".", "_"))+`(_\d{4}_)`).ReplaceAll(dump, []byte("node$1"))
	expected, err := json.MarshalIndent(w.fixture, "", "\t")
	testkit.Must(t, err)

	path := filepath.Join("testdata", *fixtureFlag)
	testkit.Must(t, os.WriteFile(path+".sql", unportable.ReplaceAll(dump, nil), 0o644))
	testkit.Must(t, os.WriteFile(path+".json", append(expected, '\n'), 0o644))
	checkFixture(t, path)
}

// writer fills a database through a node.
type writer struct {
	node
	fixture
	t         *testing.T
	db        *pgxpool.Pool
	published int
	toRead    []string // once everything is written
}

func newWriter(t *testing.T, database string) *writer {
	return &writer{t: t, db: testkit.Connect(t, database), fixture: fixture{
		EncryptionKey: testkit.EncryptionKey, Admins: map[string]string{}, Reads: map[string]testkit.Object{}, Endpoints: map[string]endpoint{},
		Pages: map[string]string{},
	}}
}

// populate leaves its node running, with one request open.
func (w *writer) populate(database string) {
	t := w.t
	w.node = start(t, database, "ENCRYPTION_KEY="+w.EncryptionKey)
	for _, name := range []string{"admin", "operator@example.com"} {
		password, err := rig.AddAdmin(t.Context(), w.options, name)
		testkit.Must(t, err)
		w.Admins[name] = password
	}
	w.APIKey = w.Expect(http.StatusCreated, http.MethodPost, "/v1/keys",
		testkit.Object{"name": "billing", "scopes": []string{"publish"}, "tenant": "healthy"}).Text("key")
	w.Expect(http.StatusCreated, http.MethodPut, "/v1/event-types/"+eventType,
		`{"description":"An invoice was paid.","schema":{"type":"object","required":["id"]},"example":{"id":1}}`)

	w.addEndpoint("healthy", testkit.Statuses(http.StatusOK), testkit.Object{
		"name": "billing", "description": "Takes everything.", "event_types": []string{"invoice.*"}, "filter": "payload.id > 0",
		"max_concurrency": 7, "rate_limit": 500, "retry_statuses": []int{404},
		"legacy_signature": testkit.Object{"header": legacyHeader, "secret": "an older secret", "content": "{body}", "value": "sha256={signature}", "encoding": "hex"},
	})
	healthy := w.Endpoints["healthy"]
	healthy.Secret = w.Expect(http.StatusOK, http.MethodPost, "/v1/endpoints/"+healthy.ID+"/secret/rotate", `{}`).Text("secret")
	w.Endpoints["healthy"] = healthy
	w.addEvent("healthy", "delivered", 1)

	w.addEndpoint("suspect", testkit.Statuses(http.StatusConflict), nil)
	w.addEvent("suspect", "delivered", 1)

	w.addEndpoint("rejecting", func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "unknown invoice", http.StatusBadRequest) }, nil)
	w.addEvent("rejecting", "dead", 1)

	w.addEndpoint("disabled", testkit.Statuses(http.StatusOK), testkit.Object{"state": "disabled"})
	w.addEvent("disabled", "skipped", 0)

	w.addEndpoint("paused", testkit.Statuses(http.StatusOK), testkit.Object{"state": "paused", "ordered": true})
	for range 3 {
		w.addEvent("paused", "pending", 0)
	}

	w.addTenant()
	w.addReceivers()
	w.addOrderAndTimes()
	w.addSvix()
	w.addEndings()

	// The second attempt hangs, which holds the delivery still until the dump.
	retrying := w.addEndpoint("retrying", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Delivery-Attempt") != "1" {
			testkit.Hang(w, r)
		}
		w.WriteHeader(http.StatusInternalServerError)
	}, testkit.Object{"timeout": "60s", "retry": testkit.Object{"initial_delay": "10ms"}})
	w.addEvent("retrying", "pending", 1)
	retrying.Await(2)
	w.rememberAll()
}

func (w *writer) later(paths ...string) { w.toRead = append(w.toRead, paths...) }

func (w *writer) rememberAll() {
	w.later("/v1/endpoints", "/v1/events", "/v1/deliveries", "/v1/keys", "/v1/audit", "/v1/event-types/"+eventType)
	for _, path := range w.toRead {
		w.remember(path)
	}
	for _, e := range w.Reads["/v1/endpoints"].List("data") {
		// The rest of an endpoint's health moves with the clock.
		health := e.Object("health")
		e["health"] = map[string]any{"backlog": health["backlog"], "disabled_reason": health["disabled_reason"]}
	}
	for _, e := range w.Events {
		w.remember("/v1/events/" + e.ID)
		w.remember("/v1/deliveries/" + w.Delivery(e.ID).Text("id"))
	}
	today := time.Now().UTC()
	stats := "/v1/stats?interval=day&since=" + today.AddDate(0, 0, -1).Format(time.DateOnly) + "&until=" + today.AddDate(0, 0, 1).Format(time.DateOnly)
	w.Reads[stats] = testkit.Object{"total": w.Get(stats)["total"]}
}

func (w *writer) remember(path string) {
	w.Reads[path] = w.Get(path)
	for _, read := range append(w.Reads[path].List("data"), append(w.Reads[path].List("deliveries"), w.Reads[path])...) {
		if read["deliver_at"] != nil || read["waiting_for"] == "time" { // what it waits for moves with the clock
			delete(read, "waiting_for")
		}
	}
}

func (w *writer) addEndpoint(tenant string, answer http.HandlerFunc, settings testkit.Object) *testkit.Receiver {
	receiver := testkit.NewReceiver(w.t, answer)
	e := endpoint{
		Target:  "/hooks/" + tenant + "?version=2",
		Headers: map[string]string{"X-Token": "token of " + tenant, "Authorization": "Basic aG9va3M6b3Blbi1zZXNhbWU="},
	}
	if legacy, ok := settings["legacy_signature"].(testkit.Object); ok {
		e.LegacySecret = legacy.Text("secret")
	}
	if settings == nil {
		settings = testkit.Object{}
	}
	settings["headers"] = testkit.Object{"X-Token": e.Headers["X-Token"]}
	created := w.Endpoint(tenant, "http://hooks:open-sesame@"+receiver.Listener.Addr().String()+e.Target, settings)
	e.ID, e.Secret = created.Text("id"), created.Text("secret")
	w.Endpoints[tenant] = e
	return receiver
}

// publish takes more fields of the request, as JSON.
func (w *writer) publish(tenant string, fields ...string) event {
	w.published++
	n := w.published
	// Any re-encoding would change these bytes.
	e := event{Tenant: tenant, Payload: fmt.Sprintf(`{"id": %d,  "total":1.50, "note":"caf\u00e9 ☕"}`, n)}
	e.Request = fmt.Sprintf(`{"tenant":%q,"type":%q,"idempotency_key":"invoice-%d","tags":["order-%[3]d"],%s}`,
		tenant, eventType, n, strings.Join(append(fields, `"payload":`+e.Payload), ","))
	e.ID = w.Expect(http.StatusAccepted, http.MethodPost, "/v1/events", e.Request).Text("id")
	return e
}

// addEvent returns the fixture's own entry, which is good until the next is added.
func (w *writer) addEvent(tenant, status string, attempts int, fields ...string) *event {
	e := w.publish(tenant, fields...)
	e.Status, e.Attempts = status, attempts
	w.AwaitAttempts(e.ID, attempts)
	w.Await(e.ID, status)
	w.Events = append(w.Events, e)
	return &w.Events[len(w.Events)-1]
}
