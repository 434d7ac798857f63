package node_test

import (
	"errors"
	"io"
	"net"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"

	"example.com/postrider/internal/node"
	"example.com/postrider/internal/observe/tracing"
	kit "example.com/postrider/internal/test/testkit"
)

var quickRetries = kit.Object{"retry": kit.Object{"initial_delay": "10ms"}}

func TestMetricsCountWhatHappened(t *testing.T) {
	t.Parallel()
	app := kit.Start(t)
	subscribe(app, "tenant-retried", quickRetries, 500, 200)
	subscribe(app, "tenant-dead", nil, 400)
	subscribe(app, "tenant-suspect", nil, 409)
	subscribe(app, "tenant-paused", kit.Object{"state": "paused"}, 200)
	for _, tenant := range []string{"tenant-retried", "tenant-dead", "tenant-suspect"} {
		app.Publish(tenant, "a", "1")
	}
	for _, try := range []struct{ payload, status int }{{1, 202}, {1, 200}, {2, 422}} {
		app.Expect(try.status, "POST", "/v1/events", kit.Object{"tenant": "tenant-paused", "type": "a", "payload": try.payload}, "Idempotency-Key", "k")
	}

	var scrape string
	for _, want := range []string{
		`publishes_total{result="accepted"} 4`, `publishes_total{result="duplicate"} 1`,
		`publishes_total{result="refused"} 1`, `publishes_total{result="deferred"} 0`,
		`attempts_total{cause="none",verdict="delivered"} 2`, `attempts_total{cause="http_500",verdict="retry"} 1`,
		`attempts_total{cause="http_400",verdict="dead"} 1`, "retries_total 1", "conflicts_total 1", "suspects_total 1",
		"attempt_duration_seconds_count 4", "first_attempt_delay_seconds_count 3",
		"backlog 1", "oldest_due_seconds 0", "open_breakers 0", "dead_letters 1", "suspect_deliveries 1",
		"outbox_events 0", "refusals 0", "workers 1", "database_up 1",
	} {
		kit.Eventually(t, want, func() bool {
			if strings.Contains(scrape, "\npostrider_"+want+"\n") {
				return true
			}
			scrape = string(app.Do("GET", "/metrics", nil).Body)
			return false
		})
	}
	kit.Equal(t, "tenants and endpoints named", regexp.MustCompile(`tenant-|"ep_`).FindString(scrape), "")
	kit.Equal(t, "has the database's size", regexp.MustCompile(`\npostrider_database_size_bytes [1-9]`).MatchString(scrape), true)

	for _, key := range []struct {
		kit.Object
		status int
	}{
		{kit.Object{"name": "a", "scopes": []string{"read"}}, 200},
		{kit.Object{"name": "b", "scopes": []string{"publish"}}, 403},
		{kit.Object{"name": "c", "scopes": []string{"read"}, "tenant": "acme"}, 403},
	} {
		app.As(app.Expect(201, "POST", "/v1/keys", key.Object).Text("key")).Expect(key.status, "GET", "/metrics", nil)
	}
	app.As("").Expect(401, "GET", "/metrics", nil)
}

func TestATraceparentReachesEachAttempt(t *testing.T) {
	t.Parallel()
	const trace, parent = "00-0af7651916cd43dd8448eb211c80319c-", "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"
	sent := func(app *kit.App, tenant, traceparent string) []string {
		receiver := kit.NewReceiver(t, kit.Statuses(500, 200))
		app.Endpoint(tenant, receiver.URL, quickRetries)
		event := app.Expect(202, "POST", "/v1/events", kit.Object{"tenant": tenant, "type": "a", "payload": 1}, "Idempotency-Key", "k", "Traceparent", traceparent)
		app.Await(event.Text("id"), "delivered")
		arrivals := receiver.Await(2)
		return []string{arrivals[0].Header.Get("Traceparent"), arrivals[1].Header.Get("Traceparent")}
	}
	off := kit.Start(t)
	kit.Equal(t, "with tracing off", sent(off, "acme", parent), []string{parent, parent})
	kit.Equal(t, "a broken one", sent(off, "beta", "00-nonsense"), []string{"", ""})

	recorder := tracetest.NewSpanRecorder()
	on := kit.Start(t, func(c *node.Config) { c.Tracer = tracing.New(sdk.NewTracerProvider(sdk.WithSpanProcessor(recorder))) })
	got := sent(on, "acme", parent)
	var publish string
	var attempts, parents []string
	for _, span := range recorder.Ended() {
		if id := span.SpanContext().SpanID().String(); span.Name() == "publish" {
			publish = id
			kit.Equal(t, "the parent of publish", trace+span.Parent().SpanID().String()+"-01", parent)
		} else {
			attempts, parents = append(attempts, trace+id+"-01"), append(parents, span.Parent().SpanID().String())
		}
	}
	kit.Equal(t, "with tracing on", got, attempts)
	kit.Equal(t, "the attempts' parents", parents, []string{publish, publish})
}

func TestTheLogHoldsNoSecretOrPayload(t *testing.T) {
	t.Parallel()
	app := kit.Start(t)
	settings := kit.Object{"headers": kit.Object{"X-Token": "hidden-header"}, "retry": kit.Object{"max_attempts": 1}}
	for _, address := range []string{kit.NewReceiver(t, quoting(302, "hidden-answer")).Listener.Addr().String(), kit.RefusingAddress(t)} {
		app.Endpoint("acme", "http://me:hidden-password@"+address+"/hidden-path?token=hidden-query", settings)
	}
	app.Publish("acme", "a", `"hidden-payload"`)
	app.Expect(400, "POST", "/v1/events", `{"payload":"hidden-payload`, "Idempotency-Key", "k")
	app.As("hidden-key").Expect(401, "GET", "/v1/events", nil)
	kit.Eventually(t, "both attempts' lines", func() bool { return len(app.LogLines("attempt")) == 2 })
	kit.Equal(t, "in the log", regexp.MustCompile(`hidden-\w+|whsec_|`+kit.AdminKey).FindAllString(app.Log(), -1), nil)
}

func TestAClientThatNeverFinishesItsHeadersIsCutOff(t *testing.T) {
	t.Parallel()
	conn, err := net.Dial("tcp", kit.Start(t).Node.Addr().String())
	kit.Must(t, err)
	defer conn.Close()
	_, err = io.WriteString(conn, "POST /v1/events HTTP/1.1\r\nHost: localhost\r\n")
	kit.Must(t, errors.Join(err, conn.SetReadDeadline(time.Now().Add(2*time.Minute))))
	if _, err := io.ReadAll(conn); errors.Is(err, os.ErrDeadlineExceeded) {
		t.Error("the connection is still open")
	}
}
