package api_test

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/node"
	"example.com/postrider/internal/share/turns"
	kit "example.com/postrider/internal/test/testkit"
	"example.com/postrider/internal/values/bytesize"
)

func smallIntake(c *node.Config) { c.MaxIntake = bytesize.MiB }

// announce begins an upload, and returns once the node waits for its body.
func announce(app *kit.App, key, route string, size int) net.Conn {
	t := app.T
	t.Helper()
	conn, err := net.Dial("tcp", app.Node.Addr().String())
	kit.Must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	_, err = fmt.Fprintf(conn, "%s HTTP/1.1\r\nHost: node\r\nAuthorization: Bearer %s\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n", route, key, size)
	kit.Must(t, err)
	line, err := bufio.NewReader(conn).ReadString('\n')
	kit.Must(t, err)
	kit.Equal(t, "the first answer", line, "HTTP/1.1 100 Continue\r\n")
	return conn
}

// fillIntake makes a tenant hold all of a small intake, through routes that name it in their path.
func fillIntake(app *kit.App, tenant string) (release func()) {
	app.T.Helper()
	conns := make([]net.Conn, 32)
	for i := range conns {
		conns[i] = announce(app, kit.AdminKey, "PUT /v1/tenants/"+tenant+"/endpoints/stalled", 32<<10)
	}
	return func() {
		for _, conn := range conns {
			_ = conn.Close()
		}
	}
}

func TestARequestIsOnTheAccountOfTheTenantInItsPath(t *testing.T) {
	t.Parallel()
	app := start(t, smallIntake)
	fillIntake(app, "greedy")
	refused(t, app.Do("GET", "/v1/endpoints?tenant=greedy", nil), 429, "intake_full")
	app.Expect(201, "PUT", "/v1/tenants/acme/endpoints/first", kit.Object{"url": nowhere})
}

func TestAnUploadHoldsRoomOnlyAsItArrives(t *testing.T) {
	t.Parallel()
	app := start(t, smallIntake)
	idle := newKey(app.Client, kit.Object{"name": "idle", "scopes": []string{"publish"}, "tenant": "idle"})
	for range 2 {
		announce(app, idle.Key, "POST /v1/events/batch", 32<<20)
	}
	large := func() kit.Object { return event(kit.Object{"payload": text(400_000)}) }
	app.Expect(202, "POST", "/v1/events", large())

	app = start(t, smallIntake)
	fillIntake(app, "greedy")
	refused(t, app.Do("POST", "/v1/events", large()), 429, "intake_full")
	app.Expect(202, "POST", "/v1/events", event(kit.Object{"payload": text(250_000)}))
}

func TestAnAnswerWeighsItsRows(t *testing.T) {
	t.Parallel()
	app := start(t, smallIntake)
	types := make([]string, 500)
	for i := range types {
		types[i] = fmt.Sprint(text(240), i)
	}
	app.Endpoint("wordy", nowhere, kit.Object{"event_types": types})
	app.Endpoint("acme", nowhere, nil)
	delivery := app.Delivery(app.Publish("acme", "invoice.paid", `{}`)).Text("id")
	app.Exec(`
		INSERT INTO postrider.attempts (delivery_id, number, started_at, duration_ms, url, status_code, maybe_received, response_body)
		SELECT id, n, now(), 1, $1, 500, false, $2 FROM postrider.deliveries, generate_series(1, 30) AS n`, nowhere, []byte(text(4096)))
	app.Exec(`UPDATE postrider.deliveries SET attempt_count = 30`)
	large := []string{"/v1/endpoints?tenant=wordy", "/v1/deliveries/" + delivery}

	release := fillIntake(app, "greedy")
	app.Get("/v1/endpoints?tenant=acme")
	for _, path := range large {
		refused(t, app.Do("GET", path, nil), 429, "intake_full")
	}
	release()
	for _, path := range large {
		kit.Eventually(t, "room for "+path, func() bool { return app.Do("GET", path, nil).Status == 200 })
	}
}

// deadlines is a response that notes how much had been written at each new deadline.
type deadlines struct {
	*httptest.ResponseRecorder
	lines []int
	last  time.Time
}

func (d *deadlines) SetWriteDeadline(at time.Time) error {
	d.lines, d.last = append(d.lines, strings.Count(d.Body.String(), "\n")), at
	return nil
}

func TestAnExportHasADeadlineForEachPage(t *testing.T) {
	t.Parallel()
	app := start(t)
	seed(app, app.Endpoint("acme", nowhere, nil).Text("id"), "dead", 2100)
	export, err := history.New(app.DB).Export(t.Context(), access.Everyone(), history.DeliveryFilter{}, "jsonl")
	kit.Must(t, err)
	response := &deadlines{ResponseRecorder: httptest.NewRecorder()}
	export.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/", nil))
	kit.Equal(t, "the lines before each deadline", response.lines, []int{0, 2000})
	kit.Equal(t, "it is at most a minute away", time.Until(response.last) <= time.Minute, true)
}

// Not parallel, as it holds the whole process's turns for programs.
func TestATenantsProgramsHoldBackNoOtherEventsOfItsBatch(t *testing.T) {
	app := start(t)
	app.Endpoint("filtered", nowhere, kit.Object{"filter": "payload > 1"})
	app.Endpoint("acme", nowhere, nil)
	app.Expect(201, "PUT", "/v1/event-types/checked", kit.Object{"schema": kit.Object{"type": "string"}})
	var held []*turns.Turn
	release := func() {
		for _, turn := range held {
			turn.End()
		}
	}
	defer release()
	for range max(1, runtime.GOMAXPROCS(0)-1) {
		turn, err := turns.Processors.Take(t.Context(), "the test")
		kit.Must(t, err)
		held = append(held, turn)
	}

	answered := make(chan kit.Answer, 1)
	go func() {
		answered <- app.Do("POST", "/v1/events/batch", batchOf(
			batchItem("filtered", "k", `2`), batchItem("filtered", "k", `3`), batchItem("filtered", "l", `1`),
			`{"tenant":"globex","type":"checked","idempotency_key":"k","payload":1}`,
			batchItem("acme", "k", `1`), batchItem("initech", "k", `1`)))
	}()
	kit.Eventually(t, "the events without programs", func() bool { return app.Count(`SELECT count(*) FROM postrider.events`) == 2 })
	kit.Equal(t, "their commits", app.Count(`SELECT count(DISTINCT xmin::text) FROM postrider.events`), 1)
	release()
	kit.Equal(t, "fates", fates((<-answered).JSON), []string{"202", "422 idempotency_key_reused", "202", "422 schema_violation", "202", "202"})
	kit.Equal(t, "deliveries that passed the filter", countWhere(app, `tenant = 'filtered'`), 1)
}

func TestATenantWithNoRoomFailsNoOtherEventsOfItsBatch(t *testing.T) {
	t.Parallel()
	app := start(t, smallIntake)
	app.Endpoint("greedy", nowhere, kit.Object{"filter": "true"})
	fillIntake(app, "greedy")
	answer := app.Expect(200, "POST", "/v1/events/batch", batchOf(batchItem("greedy", "k", `1`), batchItem("greedy", "l", `1`), batchItem("acme", "k", `1`)))
	kit.Equal(t, "fates", fates(answer), []string{"429 intake_full", "429 intake_full", "202"})
	kit.Equal(t, "stored", app.Count(`SELECT count(*) FROM postrider.events`), 1)
}

func TestABacklogPastItsTenantsLimitTakesNoMoreOfTheTotal(t *testing.T) {
	t.Parallel()
	app := startSending(t, func(c *node.Config) { c.Backlog.Tenant, c.Backlog.Total = 20, 100 })
	failing := kit.NewReceiver(t, kit.Statuses(503)).URL
	seed(app, app.Endpoint("acme", failing, nil).Text("id"), "pending", 2)
	seed(app, app.Endpoint("acme", failing, nil).Text("id"), "dead", 1)
	seed(app, app.Endpoint("greedy", failing, nil).Text("id"), "pending", 200)
	kit.Eventually(t, "a refusal", func() bool { return app.Do("POST", "/v1/events", event(kit.Object{"tenant": "greedy"})).Status == 429 })

	awaitRun(app.Client, app.Expect(202, "POST", "/v1/resends", kit.Object{"tenant": "acme", "status": "dead"}), "done")
	app.Publish("acme", "invoice.paid", `{}`)
}

func TestSandboxTriesAreBounded(t *testing.T) {
	t.Parallel()
	app := start(t, func(c *node.Config) { c.MaxTries = 4 })
	ctx, release := context.WithCancel(t.Context())
	hung := kit.NewReceiver(t, func(http.ResponseWriter, *http.Request) { <-ctx.Done() })
	quick := kit.Object{"url": kit.NewReceiver(t, kit.Statuses(200)).URL}
	tryOf := func(tenant string) string {
		app.Endpoint(tenant, nowhere, nil)
		return "/v1/deliveries/" + app.Delivery(app.Publish(tenant, "invoice.paid", `{}`)).Text("id") + "/try"
	}
	greedy, modest := tryOf("greedy"), tryOf("modest")
	var trying sync.WaitGroup
	for range 4 {
		trying.Go(func() { app.Do("POST", greedy, kit.Object{"url": hung.URL}) })
	}
	hung.Await(4)
	refused(t, app.Do("POST", greedy, quick), 429, "too_many_tries", "4 for one tenant")
	app.Expect(200, "POST", modest, quick)
	release()
	trying.Wait()
	app.Expect(200, "POST", greedy, quick)
}

func TestDeletedEndpointsCountWhileTheirRequestsAreOpen(t *testing.T) {
	t.Parallel()
	app := startSending(t, func(c *node.Config) { c.Endpoints.MaxPerTenant = 1 })
	ctx, release := context.WithCancel(t.Context())
	hung := kit.NewReceiver(t, func(http.ResponseWriter, *http.Request) { <-ctx.Done() })
	for n := range 2 {
		id := app.Endpoint("acme", hung.URL, kit.Object{"timeout": "1m"}).Text("id")
		app.Publish("acme", "invoice.paid", `{}`)
		hung.Await(n + 1)
		app.Expect(204, "DELETE", "/v1/endpoints/"+id, nil)
	}
	answer := app.Do("POST", "/v1/endpoints", endpoint(nil))
	refused(t, answer, 429, "too_many_deleted_endpoints", "2 deleted")
	kit.Equal(t, "Retry-After", answer.Header.Get("Retry-After"), "5")
	app.Endpoint("globex", nowhere, nil)
	release()
	kit.Eventually(t, "room for an endpoint", func() bool { return app.Do("POST", "/v1/endpoints", endpoint(nil)).Status == 201 })
}
