package cli_test

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	kit "example.com/postrider/internal/test/testkit"
	"example.com/postrider/signing"
)

// move is a Svix, and the Postrider that it is imported into.
type move struct {
	*standIn
	app *kit.App
	t   *testing.T
	// to and token are what the command is given.
	to, token string
}

func newMove(t *testing.T) *move {
	app := kit.Start(t)
	return &move{standIn: newStandIn(t), app: app, t: t, to: app.BaseURL, token: "\uFEFF" + svixToken + "\r\n"}
}

func (m *move) exec(ctx context.Context, flags ...string) output {
	file := filepath.Join(m.t.TempDir(), "token")
	kit.Must(m.t, os.WriteFile(file, []byte(m.token), 0o600))
	got := execute(ctx, nil, append([]string{"import", "svix", "--url", m.URL, "--token-file", file, "--postrider-url", m.to, "--key", kit.AdminKey}, flags...))
	for _, secret := range []string{svixToken, svixSecret(0)[6:20], "hunter2"} {
		if strings.Contains(got.out+got.err, secret) {
			m.t.Errorf("the command printed %s:\n%s%s", secret, got.out, got.err)
		}
	}
	return got
}

func (m *move) run(code int, flags ...string) output {
	m.t.Helper()
	got := m.exec(m.t.Context(), flags...)
	if got.code != code {
		m.t.Fatalf("the import exited with %d, want %d:\n%s%s", got.code, code, got.out, got.err)
	}
	return got
}

// results runs the import, and returns the result of each id, with a "!" if it has problems.
func (m *move) results(code int, flags ...string) map[string]string {
	m.t.Helper()
	found := map[string]string{}
	for _, line := range (shell{t: m.t}).objects(m.run(code, append(flags, "--json")...)) {
		if found[line.Text("id")] = line.Text("result"); line["problems"] != nil {
			found[line.Text("id")] += "!"
		}
	}
	return found
}

// through puts a proxy before Postrider. The function answers a request, or passes it on.
func (m *move) through(serve func(w http.ResponseWriter, r *http.Request, postrider http.Handler)) {
	target, _ := url.Parse(m.app.BaseURL)
	postrider := httputil.NewSingleHostReverseProxy(target)
	postrider.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { serve(w, r, postrider) }))
	m.t.Cleanup(proxy.Close)
	m.to = proxy.URL
}

func (m *move) writes() int {
	return m.app.Count(`SELECT count(*) FROM postrider.audit WHERE action <> 'endpoint.reveal_secret'`)
}

func placeOf(app *svixApp, e *svixEndpoint) string {
	return "/api/v1/app/" + app.id() + "/endpoint/" + e.id()
}

func soon() string { return time.Now().Add(time.Minute).UTC().Format(time.RFC3339) }

func TestAnImportOf4000ApplicationsSurvivesA429AndAnInterruption(t *testing.T) {
	t.Parallel()
	m := newMove(t)
	for i := range 4000 {
		if app := m.addApp(kit.Object{"uid": fmt.Sprint("customer-", i)}); i%100 == 0 {
			m.addEndpoint(app, nil, map[string]string{"X-Customer": fmt.Sprint(i)})
		}
	}
	for i := range 251 {
		m.addType(fmt.Sprint("type.", i), nil)
	}
	interrupted, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	var refusedAt time.Time
	var pages, secrets int
	m.intercept = func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/api/v1/app" {
			switch pages++; pages {
			case 3:
				refusedAt = time.Now()
				w.Header().Set("Retry-After", "1")
				svixRefuses(w, http.StatusTooManyRequests, "rate_limit", "slow down")
				return true
			case 4:
				if waited := time.Since(refusedAt); waited < time.Second {
					t.Errorf("asked to wait a second, it came back after %v", waited)
				}
			case 9:
				w.WriteHeader(http.StatusInternalServerError)
				return true
			}
		}
		if strings.HasSuffix(r.URL.Path, "/secret") {
			if secrets++; secrets == 5 {
				interrupt()
			}
		}
		return false
	}
	first := m.exec(interrupted)
	kit.Equal(t, "the exit code", first.code, 130)
	mentions(t, first.err, "Svix: slow down (429", "running it again")
	if n := m.app.Count(`SELECT count(*) FROM postrider.tenants`); n == 0 || n == 4000 {
		t.Fatalf("the interrupted run left %d tenants", n)
	}

	mentions(t, m.run(0).out, "event types: 251 unchanged")
	kit.Equal(t, "tenants", m.app.Count(`SELECT count(*) FROM postrider.tenants WHERE app_id LIKE 'app_2fQx%' AND id = uid`), 4000)
	kit.Equal(t, "writes", m.writes(), 4000+40+251)
	for i := 0; i < 4000; i += 100 {
		endpoint := m.apps[i].endpoints[0]
		place := placeOf(m.apps[i], endpoint)
		kit.Equal(t, "the secret", m.app.Get(place+"/secret").Text("key"), endpoint.secret)
		kit.Equal(t, "the header", m.app.Get(place+"/headers").Object("headers").Text("X-Customer"), fmt.Sprint(i))
	}
}

func TestAnImportCarriesEverySettingAndSubscribersVerifyAsBefore(t *testing.T) {
	t.Parallel()
	m := newMove(t)
	receiver := kit.NewReceiver(t, kit.Statuses(http.StatusOK))
	schemas := kit.Object{"1": kit.Object{"type": "object"}, "2": kit.Object{"required": []string{"total"}, "description": "<b> & c"}}
	m.addType("invoice.paid", kit.Object{"schemas": schemas, "deprecated": true})
	m.addType("invoice.old", kit.Object{"archived": true})
	acme := m.addApp(kit.Object{"uid": "acme", "name": "Müller & Söhne ", "metadata": kit.Object{"plan": "gold"}})
	settings := kit.Object{
		"uid": "billing", "description": "For invoices", "eventTypes": []string{"invoice.old", "invoice.paid"},
		"channels": []string{"eu"}, "throttleRate": 7, "metadata": kit.Object{"team": "finance"},
	}
	billing := m.addEndpoint(acme, settings, map[string]string{"X-Team": "a, b", "content-type": "application/json"})
	billing.fields["url"] = strings.Replace(receiver.URL, "//", "//ann:hunter2@", 1) + "/in|out?sig=a%20b#top"
	plain := m.addApp(nil)
	older := m.addEndpoint(plain, kit.Object{"disabled": true, "filterTypes": []string{"invoice.paid"}, "rateLimit": 3}, nil)

	mentions(t, m.run(0, "--dry-run").out, "event types: 2 created", "applications: 2 created", "endpoints: 2 created")
	kit.Equal(t, "writes of a dry run", m.writes(), 0)

	// The first write is refused for now, and the answer to each creation is lost once.
	var calls, creations atomic.Int32
	m.through(func(w http.ResponseWriter, r *http.Request, postrider http.Handler) {
		switch creates := r.Method == http.MethodPost && strings.HasPrefix(r.URL.Path, "/api/v1/app"); {
		case calls.Add(1) == 1:
			w.WriteHeader(http.StatusTooManyRequests)
		case creates && (creations.Add(1) == 1 || strings.HasSuffix(r.URL.Path, acme.id()+"/endpoint") && m.app.Do("GET", placeOf(acme, billing), nil).Status == 404):
			postrider.ServeHTTP(httptest.NewRecorder(), r)
			w.WriteHeader(http.StatusBadGateway)
		default:
			postrider.ServeHTTP(w, r)
		}
	})
	got := m.run(0)
	mentions(t, got.out+got.err, "applications: 2 created", "endpoints: 2 created", "(429)", "(502)")
	same := func(place string, want kit.Object) {
		t.Helper()
		stored := m.app.Get(place)
		for name, value := range want {
			kit.Equal(t, name+" of "+place, fmt.Sprint(stored[name]), fmt.Sprint(value))
		}
	}
	same("/api/v1/app/acme", kit.Object{"id": acme.id(), "name": "Müller & Söhne", "metadata": acme.fields["metadata"]})
	same(placeOf(acme, billing), settings)
	same(placeOf(plain, older), kit.Object{"disabled": true, "eventTypes": []string{"invoice.paid"}, "throttleRate": 3, "uid": nil})
	same("/api/v1/event-type/invoice.paid", kit.Object{"schemas": schemas, "deprecated": true, "description": "About invoice.paid"})
	same("/api/v1/event-type/invoice.old", kit.Object{"archived": true})

	// Svix does not enforce a schema, so this payload goes too.
	message := m.app.Expect(202, "POST", "/api/v1/app/"+acme.id()+"/msg", kit.Object{"eventType": "invoice.paid", "channels": []string{"eu"}, "payload": kit.Object{"id": 1}})
	m.app.Await(message.Text("id"), "delivered")
	header := receiver.Arrivals()[0].Header
	secret, err := signing.ParseSecret(billing.secret)
	kit.Must(t, err)
	mac := hmac.New(sha256.New, secret)
	fmt.Fprintf(mac, `%s.%s.{"id":1}`, message.Text("id"), header.Get("Svix-Timestamp"))
	kit.Equal(t, "the signature", header.Get("Svix-Signature"), "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
	kit.Equal(t, "the header", header.Get("X-Team"), "a, b")

	kit.Equal(t, "a second run", m.run(0).out, "event types: 2 unchanged\napplications: 2 unchanged\nendpoints: 2 unchanged\n")
}

func TestAnImportNamesWhatItCannotCarryAndLeavesNoSuchEndpointLive(t *testing.T) {
	t.Parallel()
	m := newMove(t)
	m.hosted = true
	m.addType("beta.feature", kit.Object{"featureFlag": "beta"})
	m.addType("odd.schema", kit.Object{"schemas": kit.Object{"1": kit.Object{"type": "nonsense"}}})
	app := m.addApp(kit.Object{"uid": "acme", "throttleRate": 5, "metadata": kit.Object{"long": strings.Repeat("x", 501)}})
	hidden := m.addEndpoint(app, nil, map[string]string{"Authorization": "hunter2", "X-Team": "a"})
	reserved := m.addEndpoint(app, nil, map[string]string{"X-Tenant-Id": "hunter2", "X-Team": "a"})
	transformed, wordy := m.addEndpoint(app, nil, nil), m.addEndpoint(app, kit.Object{"description": strings.Repeat("x", 2000)}, nil)
	transformed.transformation = kit.Object{"enabled": true, "code": "function handler(w) { return w }"}
	badURL, badSecret := m.addEndpoint(app, kit.Object{"url": "ftp://ann:hunter2@example.com/"}, nil), m.addEndpoint(app, nil, nil)
	badSecret.secret = "whsec_AAAA"
	m.app.Expect(201, "PUT", "/v1/tenants/globex", kit.Object{})
	twin := m.addApp(kit.Object{"uid": "globex"})
	m.addEndpoint(twin, nil, nil)

	want := map[string]string{
		"beta.feature": "refused!", "odd.schema": "created!", app.id(): "created!", twin.id(): "refused!", hidden.id(): "created!",
		reserved.id(): "created!", transformed.id(): "created!", wordy.id(): "created!", badURL.id(): "refused!", badSecret.id(): "refused!",
	}
	kit.Equal(t, "a dry run", m.results(1, "--dry-run"), want)
	kit.Equal(t, "the run", m.results(1), want)
	kit.Equal(t, "endpoints", m.app.Count(`SELECT count(*) FROM postrider.endpoints`), 4)
	kit.Equal(t, "live endpoints", m.app.Count(`SELECT count(*) FROM postrider.endpoints WHERE state <> 'disabled' AND imported_id <> $1`, wordy.id()), 0)
	kit.Equal(t, "wordy is disabled", m.app.Get(placeOf(app, wordy))["disabled"], false)
	mentions(t, m.run(1).out, "limit of 5 a second", "header Authorization", "X-Tenant-Id is reserved", "transformation", "url must start with https://",
		"secret holds 3 bytes", "feature flag", "disabled until you enable it", "none of its endpoints", "endpoints: 4 unchanged, 2 refused")

	m.app.Expect(204, "PATCH", placeOf(app, hidden)+"/headers", kit.Object{"headers": kit.Object{"Authorization": "hunter2"}})
	for _, mended := range []*svixEndpoint{hidden, transformed} {
		m.app.Expect(200, "PATCH", placeOf(app, mended), kit.Object{"disabled": false})
	}
	after := m.results(1)
	kit.Equal(t, "once mended", []string{after[hidden.id()], after[transformed.id()], after[reserved.id()]}, []string{"unchanged", "unchanged", "unchanged!"})

	m.app.Expect(204, "DELETE", "/api/v1/app/globex", nil)
	kit.Equal(t, "the twin, once the tenant in its way is erased", m.results(1)[twin.id()], "deleted_here!")
	kit.Equal(t, "the twin, when asked for", m.results(1, "--restore-deleted")[twin.id()], "created")
}

func TestASecondImportBringsChangesAndUndoesNothingDoneHere(t *testing.T) {
	t.Parallel()
	m := newMove(t)
	followedType, editedType := m.addType("followed", nil), m.addType("edited", nil)
	m.addType("deleted", nil)
	app, editedApp, erased, left := m.addApp(kit.Object{"uid": "acme"}), m.addApp(nil), m.addApp(kit.Object{"uid": "gone"}), m.addApp(nil)
	ofErased := m.addEndpoint(erased, nil, nil)
	add := func() *svixEndpoint { return m.addEndpoint(app, nil, map[string]string{"X-Team": "a"}) }
	followed, edited, both, rotated, deleted, locked, removed := add(), add(), add(), add(), add(), add(), add()
	removed.fields["uid"] = "main"
	m.run(0)

	m.app.Expect(200, "PATCH", placeOf(app, edited), kit.Object{"description": "ours", "secret": svixSecret(600)})
	m.app.Expect(200, "PATCH", placeOf(app, rotated), kit.Object{"description": "ours"})
	m.app.Expect(204, "POST", placeOf(app, both)+"/secret/rotate", kit.Object{"key": svixSecret(700)})
	m.app.Expect(204, "DELETE", placeOf(app, deleted), nil)
	m.app.Expect(200, "PATCH", "/v1/tenants/"+editedApp.id(), kit.Object{"name": "Ours"})
	m.app.Expect(204, "DELETE", "/api/v1/app/gone", nil)
	m.app.Expect(200, "PUT", "/v1/event-types/edited", kit.Object{"description": "ours"})
	m.app.Expect(204, "DELETE", "/v1/event-types/deleted", nil)
	var successor *svixEndpoint
	m.change(func() {
		followedType["description"], app.fields["name"], app.fields["uid"] = "theirs", "Theirs", "acme-2"
		followed.fields["url"], followed.secret, followed.headers = "https://new.example.com/", svixSecret(800), map[string]string{"X-New": "b"}
		both.fields["description"], both.fields["updatedAt"] = "theirs", soon()
		rotated.secret = svixSecret(900)
		locked.headers["Authorization"] = "hunter2"
		app.endpoints = slices.DeleteFunc(app.endpoints, func(e *svixEndpoint) bool { return e == removed })
		successor = m.addEndpoint(app, kit.Object{"uid": "main"}, nil)
		m.apps = m.apps[:3]
	})
	want := map[string]string{
		"followed": "updated", editedType.Text("name"): "kept", "deleted": "deleted_here",
		app.id(): "updated", editedApp.id(): "kept", erased.id(): "deleted_here", left.id(): "not_at_svix",
		followed.id(): "updated", edited.id(): "kept", both.id(): "kept!", deleted.id(): "deleted_here", locked.id(): "updated!",
		rotated.id(): "kept!", removed.id(): "not_at_svix", successor.id(): "created",
	}
	before := m.writes()
	kit.Equal(t, "a dry run", m.results(1, "--dry-run"), want)
	kit.Equal(t, "writes of a dry run", m.writes(), before)
	kit.Equal(t, "the run", m.results(1), want)
	for place, fields := range map[string]kit.Object{
		"/api/v1/event-type/followed": {"description": "theirs"}, "/api/v1/event-type/edited": {"description": "ours"},
		"/api/v1/app/acme-2": {"name": "Theirs"}, "/api/v1/app/" + editedApp.id(): {"name": "Ours"},
		placeOf(app, followed): {"url": "https://new.example.com/"}, placeOf(app, followed) + "/secret": {"key": svixSecret(800)},
		placeOf(app, followed) + "/headers": {"headers": kit.Object{"X-New": "b"}},
		placeOf(app, edited):                {"description": "ours"}, placeOf(app, both) + "/secret": {"key": svixSecret(700)},
		placeOf(app, locked): {"disabled": true}, placeOf(app, removed): {"disabled": true},
	} {
		for name, value := range fields {
			kit.Equal(t, name+" of "+place, fmt.Sprint(m.app.Get(place)[name]), fmt.Sprint(value))
		}
	}
	for _, place := range []string{"/api/v1/event-type/deleted", "/api/v1/app/gone", placeOf(app, deleted)} {
		m.app.Expect(404, "GET", place, nil)
	}

	// What an import has updated it may update again, unless a person's edit comes just before its write.
	m.change(func() {
		followedType["description"], app.fields["name"], followed.fields["description"] = "third", "Third", "third"
	})
	m.through(func(w http.ResponseWriter, r *http.Request, postrider http.Handler) {
		if r.Method == http.MethodPatch {
			field := "description"
			if strings.HasSuffix(r.URL.Path, app.id()) {
				field = "name"
			}
			m.app.Do("PATCH", r.URL.Path, kit.Object{field: "just in time"})
		}
		postrider.ServeHTTP(w, r)
	})
	ids := []string{"followed", app.id(), followed.id(), "deleted", erased.id(), ofErased.id()}
	pick := func(results map[string]string) (picked []string) {
		for _, id := range ids {
			picked = append(picked, results[id])
		}
		return picked
	}
	kit.Equal(t, "a third dry run", pick(m.results(1, "--dry-run")), []string{"updated", "updated", "updated", "deleted_here", "deleted_here", ""})
	kit.Equal(t, "a third run", pick(m.results(1, "--restore-deleted")), []string{"kept", "kept", "kept", "created", "created", "created"})
	kit.Equal(t, "the description", m.app.Get(placeOf(app, followed)).Text("description"), "just in time")
}

func TestAnImportKeepsTheTokenToItself(t *testing.T) {
	t.Parallel()
	m := newMove(t)
	elsewhere := kit.NewReceiver(t, kit.Statuses(http.StatusOK))
	m.intercept = func(w http.ResponseWriter, r *http.Request) bool {
		http.Redirect(w, r, elsewhere.URL+"?token="+svixToken, http.StatusTemporaryRedirect)
		return true
	}
	mentions(t, m.run(1).err, "redirects are not followed")
	kit.Equal(t, "requests elsewhere", len(elsewhere.Arrivals()), 0)

	m.change(func() {
		m.intercept = func(w http.ResponseWriter, _ *http.Request) bool {
			svixAnswers(w, kit.Object{"welcome": "to some other service"})
			return true
		}
	})
	mentions(t, m.run(1).err, "check the URL")
	mentions(t, m.run(80, "--url", m.to+"/api/v1").err, "Postrider's own address")
	m.token = svixToken + "x"
	mentions(t, m.run(3).err, "Svix: no such token: Bearer ****")
	m.token = "Bearer " + svixToken
	mentions(t, m.run(80).err, "must stand alone")
}
