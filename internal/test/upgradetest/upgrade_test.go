package upgradetest

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"example.com/postrider/internal/test/testkit"
)

func TestEveryReleaseUpgrades(t *testing.T) {
	t.Parallel()
	dumps, err := filepath.Glob("testdata/*.sql")
	if err != nil || len(dumps) == 0 {
		t.Fatalf("found no fixture: %v", err)
	}
	for _, dump := range dumps {
		path := strings.TrimSuffix(dump, ".sql")
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			checkFixture(t, path)
		})
	}
}

// The commands are those of docs/backup.md.
func TestBackupOfARunningDatabaseRestores(t *testing.T) {
	t.Parallel()
	original, restored := testkit.EmptyDatabase(t), testkit.EmptyDatabase(t)
	w := newWriter(t, original)
	w.populate(original)
	backup := filepath.Join(t.TempDir(), "postrider.dump")
	runClient(t, "pg_dump", "--format=custom", "--schema=postrider", "--file="+backup, original)
	runClient(t, "pg_restore", "--no-owner", "--single-transaction", "--dbname="+restored, backup)
	w.check(t, restored)
}

func checkFixture(t *testing.T, path string) {
	f, database := loadFixture(t, path)
	f.check(t, database)
}

func loadFixture(t *testing.T, path string) (f fixture, database string) {
	dump, err := os.ReadFile(path + ".sql")
	testkit.Must(t, err)
	expected, err := os.ReadFile(path + ".json")
	testkit.Must(t, err)
	testkit.Must(t, json.Unmarshal(expected, &f))
	database = testkit.EmptyDatabase(t)
	_, err = testkit.Connect(t, database).Exec(t.Context(), string(dump)+f.Refresh)
	testkit.Must(t, err)
	return f, database
}

func (f fixture) check(t *testing.T, database string) {
	// As the proxy, the receiver gets every request without the stored URLs or their ports being touched.
	// It never fails, and only a failure is judged against max_age and the five days, so a fixture's age is no matter.
	proxy, arrivals := f.startProxy(t)
	settings := []string{"ENCRYPTION_KEY=" + f.EncryptionKey, "RETENTION=forever", "EGRESS_PROXY=" + proxy}

	// With no worker yet, nothing moves while it is compared.
	n := start(t, database, append(settings, "ROLES=api,web")...)
	f.checkWhole(t, n)
	f.checkAccess(t, n)

	start(t, database, append(settings, "ROLES=worker")...)
	f.checkDelivery(t, n, arrivals)
}

func (f fixture) checkWhole(t *testing.T, n node) {
	for path, want := range f.Reads {
		compare(t, path, map[string]any(n.Get(path)), map[string]any(want))
	}
	for _, path := range f.Gone {
		status := n.Do(http.MethodGet, path, nil).Status
		testkit.Equal(t, path+" is gone", status == http.StatusNotFound || status == http.StatusGone, true)
	}
	for _, e := range f.Events {
		testkit.Equal(t, "the payload of "+e.ID, string(n.Do(http.MethodGet, "/v1/events/"+e.ID+"/payload", nil).Body), e.Payload)
		again := n.Expect(http.StatusOK, http.MethodPost, "/v1/events", e.Request)
		testkit.Equal(t, "the event that holds the key", again.Text("id"), e.ID)
	}
}

// compare lets a later version add fields, and nothing else.
func compare(t *testing.T, path string, got, want any) {
	t.Helper()
	switch want := want.(type) {
	case map[string]any:
		object, ok := got.(map[string]any)
		if !ok {
			t.Errorf("%s = %v, want an object", path, got)
			return
		}
		for name, value := range want {
			compare(t, path+" "+name, object[name], value)
		}
	case []any:
		list, _ := got.([]any)
		testkit.Equal(t, "the length of "+path, len(list), len(want))
		for i := range min(len(list), len(want)) {
			compare(t, fmt.Sprintf("%s[%d]", path, i), list[i], want[i])
		}
	case string:
		if strings.HasPrefix(path, "/v1/audit") { // it keeps no URL's query values
			want = strings.ReplaceAll(want, "?version=2", "?version=****")
		}
		testkit.Equal[any](t, path, got, want)
	default:
		testkit.Equal(t, path, got, want)
	}
}

func (f fixture) checkAccess(t *testing.T, n node) {
	for name, password := range f.Admins {
		browser, err := n.process.SignIn(t.Context(), name, password)
		testkit.Must(t, err)
		page, err := browser.Get(t.Context(), "/audit")
		testkit.Must(t, err)
		testkit.Equal(t, name+" sees the old audit log", strings.Contains(string(page), f.Endpoints["healthy"].ID), true)
		for path, text := range f.StaffPages {
			page, err := browser.Get(t.Context(), path)
			testkit.Must(t, err)
			testkit.Equal(t, path+" shows "+text, strings.Contains(string(page), text), true)
		}
	}
	for path, text := range f.Pages {
		testkit.Equal(t, path+" shows "+text, strings.Contains(n.browse(path), text), true)
	}
	producer := n.As(f.APIKey)
	producer.Expect(http.StatusForbidden, http.MethodGet, "/v1/events", nil)
	producer.Expect(http.StatusUnprocessableEntity, http.MethodPost, "/v1/events",
		`{"tenant":"healthy","type":"invoice.paid","idempotency_key":"against-the-schema","payload":{}}`)
}

func (f fixture) checkDelivery(t *testing.T, n node, arrivals func() []testkit.Arrival) {
	for _, pause := range f.Reads["/v1/pauses"].List("data") {
		n.Expect(http.StatusNoContent, http.MethodDelete, "/v1/pauses/"+pause.Text("id"), nil)
	}
	n.Edit(f.Endpoints["paused"].ID, testkit.Object{"state": "active"})
	n.Edit(f.Endpoints["disabled"].ID, testkit.Object{"state": "active"})
	owed := slices.DeleteFunc(slices.Clone(f.Events), func(e event) bool { return e.Status == "delivered" || e.DeliverAt.After(time.Now()) })
	var pulled []testkit.Arrival
	for _, e := range owed {
		if e.Status != "pending" {
			n.Expect(http.StatusAccepted, http.MethodPost, "/v1/deliveries/"+n.Delivery(e.ID).Text("id")+"/resend", nil)
		}
		if to := f.Endpoints[e.Tenant]; to.PullToken != "" {
			pulled = append(pulled, to.pull(t, n))
		}
	}
	for _, e := range f.Outbox {
		testkit.Eventually(t, "the outbox to be moved", func() bool {
			for _, moved := range n.Get("/v1/events?idempotency_key=" + e.Request).List("data") {
				e.ID = moved.Text("id")
			}
			return e.ID != ""
		})
		owed = append(owed, e)
	}
	for tenant, producer := range map[string]*testkit.Client{"healthy": n.As(f.APIKey), "paused": n.Client} {
		const payload = `{"id":100}`
		owed = append(owed, event{ID: producer.Publish(tenant, eventType, payload), Tenant: tenant, Payload: payload})
	}
	for _, e := range owed {
		n.Await(e.ID, "delivered")
	}

	order, wantOrder := map[string][]string{}, map[string][]string{}
	arrived := map[string]testkit.Arrival{}
	// A stalled worker may repeat itself, so only first arrivals count.
	for _, a := range append(arrivals(), pulled...) {
		id := a.Header.Get("webhook-id")
		if _, repeat := arrived[id]; repeat {
			continue
		}
		tenant := a.Header.Get("X-Tenant-Id")
		arrived[id], order[tenant] = a, append(order[tenant], id)
	}
	testkit.Equal(t, "events sent", len(arrived), len(owed))
	for _, e := range owed {
		f.Endpoints[e.Tenant].checkArrival(t, e, arrived[e.ID])
		wantOrder[e.Tenant] = append(wantOrder[e.Tenant], e.ID)
	}
	for _, tenant := range []string{"paused", "keyed"} {
		testkit.Equal(t, "the order at "+tenant, order[tenant], wantOrder[tenant])
	}
}

func (to endpoint) checkArrival(t *testing.T, e event, a testkit.Arrival) {
	of := " of " + e.ID + " for " + e.Tenant
	if err := a.Verify(to.Secret); err != nil {
		t.Errorf("the signature%s: %v", of, err)
	}
	if to.PublicKey != "" {
		testkit.Equal(t, "the fault in the v2a signature"+of, a.VerifyV2a(to.ID, to.PublicKey), nil)
	}
	target, err := url.Parse(a.Target)
	testkit.Must(t, err)
	testkit.Equal(t, "the target"+of, target.RequestURI(), cmp.Or(to.Target, "/"))
	testkit.Equal(t, "the body"+of, string(a.Body), cmp.Or(e.Body, e.Payload))
	testkit.Equal(t, "the attempt"+of, a.Header.Get("X-Delivery-Attempt"), strconv.Itoa(e.Attempts+1))
	testkit.Equal(t, "the key"+of, a.Header.Get("X-Idempotency-Key"), fmt.Sprintf("%s:%x", e.ID, sha256.Sum256([]byte(e.Payload))))
	for name, value := range to.Headers {
		testkit.Equal(t, name+of, a.Header.Get(name), value)
	}
	if to.LegacySecret != "" {
		mac := hmac.New(sha256.New, []byte(to.LegacySecret))
		mac.Write(a.Body)
		testkit.Equal(t, legacyHeader+of, a.Header.Get(legacyHeader), fmt.Sprintf("sha256=%x", mac.Sum(nil)))
	}
}
