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
}

type endpoint struct {
	ID      string            `json:"id"`
	Secret  string            `json:"secret"`
	Target  string            `json:"target"`  // path and query
	Headers map[string]string `json:"headers"` // that every request has
	// LegacySecret signs the body, as GitHub does.
	LegacySecret string `json:"legacy_secret,omitempty"`
}

type event struct {
	ID       string `json:"id"`
	Tenant   string `json:"tenant"`
	Request  string `json:"request"` // that published it
	Payload  string `json:"payload"`
	Status   string `json:"status"`
	Attempts int    `json:"attempts"`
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
	f := populate(t, database)
	dump := runClient(t, "pg_dump", "--schema=postrider", "--no-owner", "--column-inserts", "--rows-per-insert=100", database)
	// River names its clients after the machine.
	host, err := os.Hostname()
	testkit.Must(t, err)
	dump = regexp.MustCompile(`\b`+regexp.QuoteMeta(strings.ReplaceAll(host, ".", "_"))+`(_\d{4}_)`).ReplaceAll(dump, []byte("node$1"))
	expected, err := json.MarshalIndent(f, "", "  ")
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
	t *testing.T
}

// populate leaves its node running, with one request open.
func populate(t *testing.T, database string) fixture {
	w := &writer{t: t, fixture: fixture{
		EncryptionKey: testkit.EncryptionKey, Admins: map[string]string{}, Reads: map[string]testkit.Object{}, Endpoints: map[string]endpoint{},
	}}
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

	// The second attempt hangs, which holds the delivery still until the dump.
	retrying := w.addEndpoint("retrying", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Delivery-Attempt") != "1" {
			testkit.Hang(w, r)
		}
		w.WriteHeader(http.StatusInternalServerError)
	}, testkit.Object{"timeout": "60s", "retry": testkit.Object{"initial_delay": "10ms"}})
	w.addEvent("retrying", "pending", 1)
	retrying.Await(2)

	for _, path := range []string{"/v1/endpoints", "/v1/events", "/v1/deliveries", "/v1/keys", "/v1/audit", "/v1/event-types/" + eventType} {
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
	return w.fixture
}

func (w *writer) remember(path string) { w.Reads[path] = w.Get(path) }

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

func (w *writer) addEvent(tenant, status string, attempts int) {
	n := len(w.Events) + 1
	// Any re-encoding would change these bytes.
	e := event{Tenant: tenant, Status: status, Attempts: attempts, Payload: fmt.Sprintf(`{"id": %d,  "total":1.50, "note":"caf\u00e9 ☕"}`, n)}
	e.Request = fmt.Sprintf(`{"tenant":%q,"type":%q,"idempotency_key":"invoice-%d","tags":["order-%[3]d"],"payload":%s}`, tenant, eventType, n, e.Payload)
	e.ID = w.Expect(http.StatusAccepted, http.MethodPost, "/v1/events", e.Request).Text("id")
	w.AwaitAttempts(e.ID, attempts)
	w.Await(e.ID, status)
	w.Events = append(w.Events, e)
}
