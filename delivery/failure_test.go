package delivery_test

import (
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"example.com/postrider/delivery/send"
	"example.com/postrider/internal/node"
	kit "example.com/postrider/internal/test/testkit"
)

func TestEveryFailureIsACountedAttempt(t *testing.T) {
	t.Parallel()
	untrusted := kit.NewUnstartedReceiver(t, kit.Statuses(200))
	untrusted.Config.ErrorLog = log.New(io.Discard, "", 0)
	untrusted.StartTLS()
	down := "http://" + kit.RefusingAddress(t)
	type row struct {
		url, cause, words string
		limit             int
	}
	each(t, kit.Start(t, knowing(nil)), map[string]row{
		"down":           {down, "connection_refused", "nothing is listening", 3},
		"down, 30 times": {down, "connection_refused", "nothing is listening", 30},
		"no such host":   {"http://nowhere.test", "dns", "nowhere.test", 3},
		"untrusted":      {untrusted.URL, "certificate_untrusted", "trusted authority", 3},
	}, func(t *testing.T, app *kit.App, row row) {
		s := subscribeAt(app, row.url, kit.Object{"retry": quickRetries(row.limit)})
		dead := app.Await(s.publish(), "dead")
		kit.Equal(t, "reason", dead.Text("reason"), "exhausted")
		kit.Equal(t, "attempts", len(dead.List("attempts")), row.limit)
		for i, attempt := range dead.List("attempts") {
			kit.Equal(t, "number", attempt.Int("number"), i+1)
			kit.Equal(t, "cause", attempt.Text("cause"), row.cause)
			kit.Equal(t, "status code", attempt["status_code"], nil)
			kit.Equal(t, "maybe received", attempt["maybe_received"], any(false))
			contains(t, "error", attempt.Text("error"), row.words)
		}
		kit.Equal(t, "dead letters", len(app.Get("/v1/deliveries?status=dead&endpoint="+s.id).List("data")), 1)
		kit.Equal(t, "the breaker, after one delivery's failures", s.health().Text("breaker"), "closed")
	})
}

func TestABlockedAddressIsNeverConnectedTo(t *testing.T) {
	t.Parallel()
	var connections atomic.Int32
	receiver := kit.NewUnstartedReceiver(t, kit.Statuses(200))
	receiver.Config.ConnState = func(net.Conn, http.ConnState) { connections.Add(1) }
	receiver.Start()
	app := kit.Start(t, knowing(kit.Hosts{"looks-public.test": {"127.0.0.1"}}), func(c *node.Config) { c.Sending.Guard = send.NewGuard(nil) })

	each(t, app, map[string]string{
		"address": "127.0.0.1", "name": "looks-public.test", "inside IPv6": "[::ffff:127.0.0.1]",
	}, func(t *testing.T, app *kit.App, host string) {
		s := subscribeAt(app, strings.Replace(receiver.URL, "127.0.0.1", host, 1), nil)
		for status, event := range map[string]string{"dead": s.publish(), "discarded": s.test()} {
			dead := app.Await(event, status)
			kit.Equal(t, "reason", dead.Text("reason"), "blocked_address")
			kit.Equal(t, "attempts", dead.Int("attempt_count"), 1)
			contains(t, "error", dead.List("attempts")[0].Text("error"), "POSTRIDER_ALLOW_NETWORKS")
		}
	})
	kit.Equal(t, "connections", connections.Load(), 0)
}

func TestEachAttemptLogsOneLineAndNothingPrivate(t *testing.T) {
	t.Parallel()
	app := kit.Start(t)
	receiver := kit.NewReceiver(t, inTurn(kit.Statuses(500), kit.Statuses(409), func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "private-answer", http.StatusBadRequest)
	}))
	const login = "http://user:private-password@"
	s := subscribeAt(app, strings.Replace(receiver.URL, "http://", login, 1), kit.Object{
		"retry": quickRetries(2), "headers": kit.Object{"X-Token": "private-header"},
	})
	event := app.Expect(202, "POST", "/v1/events", kit.Object{"tenant": s.tenant, "type": "a", "payload": "private-payload"},
		"Idempotency-Key", "k", "X-Correlation-Id", "trace-7").Text("id")
	app.Await(event, "delivered")
	resend(app, event)
	app.Await(event, "dead")
	app.Edit(s.id, kit.Object{"url": login + kit.RefusingAddress(t), "headers": kit.Object{}, "retry": quickRetries(1)})
	resend(app, event)
	delivery := app.AwaitAttempts(event, 4)
	app.Stop()

	lines := app.LogLines("attempt")
	if len(lines) != 4 {
		t.Fatalf("logged %d lines for 4 attempts", len(lines))
	}
	for i, want := range []kit.Object{
		{"level": "INFO", "status_code": 500, "verdict": "retry", "cause": "http_500"},
		{"level": "INFO", "status_code": 409, "verdict": "delivered", "suspect": true},
		{"level": "WARN", "status_code": 400, "verdict": "dead", "reason": "rejected"},
		{"level": "WARN", "verdict": "dead", "reason": "exhausted", "error": delivery.List("attempts")[3]["error"]},
	} {
		want["event_id"], want["delivery_id"], want["endpoint_id"], want["tenant"] = event, delivery["id"], s.id, s.tenant
		want["attempt"], want["correlation_id"], want["duration_ms"] = i+1, "trace-7", delivery.List("attempts")[i]["duration_ms"]
		for field, value := range want {
			kit.Equal(t, fmt.Sprintf("%s of line %d", field, i+1), fmt.Sprint(lines[i][field]), fmt.Sprint(value))
		}
	}
	if wait := lines[0].Int("retry_in_ms"); wait < 5 || wait > 10 {
		t.Errorf("retry_in_ms = %d, want 5 to 10", wait)
	}
	for _, private := range []string{"private-", strings.TrimPrefix(s.secret, "whsec_"), kit.AdminKey} {
		if strings.Contains(app.Log(), private) {
			t.Errorf("the log holds %q", private)
		}
	}
}
