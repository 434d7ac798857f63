package delivery_test

import (
	"context"
	"crypto/rand"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"example.com/postrider/internal/node"
	kit "example.com/postrider/internal/test/testkit"
	"example.com/postrider/internal/values/bytesize"
)

func offer(app *kit.App, tenant, eventType, key string) kit.Answer {
	app.T.Helper()
	return app.Do("POST", "/v1/events", kit.Object{"tenant": tenant, "type": eventType, "payload": 1, "idempotency_key": key})
}

// awaitAnswer offers events that no endpoint wants, and that so add to no backlog.
func awaitAnswer(app *kit.App, tenant string, status int) (answer kit.Answer) {
	app.T.Helper()
	kit.Eventually(app.T, "a publish to get "+strconv.Itoa(status), func() bool {
		answer = offer(app, tenant, "unwanted", rand.Text())
		return answer.Status == status
	})
	return answer
}

func refused(t *testing.T, answer kit.Answer, code string) {
	t.Helper()
	kit.Equal(t, "code", answer.JSON.Text("code"), code)
	if seconds, _ := strconv.Atoi(answer.Header.Get("Retry-After")); seconds < 1 {
		t.Errorf("Retry-After = %q, want some seconds", answer.Header.Get("Retry-After"))
	}
}

func TestAFullTenantIsRefusedAlone(t *testing.T) {
	t.Parallel()
	app := kit.Start(t, func(c *node.Config) { c.Backlog.Tenant, c.Backlog.Total = 5, 4 })
	s := subscribe(app, kit.Statuses(200), kit.Object{"state": "paused", "event_types": []string{"invoice.*"}})
	app.Endpoint(s.tenant, s.URL, kit.Object{"state": "paused", "event_types": []string{"refund"}})
	first := offer(app, s.tenant, "refund", "first").JSON.Text("id")
	s.publishMany(5)

	answer := awaitAnswer(app, s.tenant, 429)
	refused(t, answer, "tenant_backlog_full")
	contains(t, "detail", answer.JSON.Text("detail"), s.id)
	kit.Equal(t, "another tenant, as paused work is left out of the total", offer(app, "other", "a", "k").Status, 202)

	duplicate := offer(app, s.tenant, "refund", "first")
	kit.Equal(t, "a duplicate", duplicate.Status, 200)
	kit.Equal(t, "its id", duplicate.JSON.Text("id"), first)
	kit.Equal(t, "a reused key", offer(app, s.tenant, "invoice.paid", "first").Status, 422)
	kit.Equal(t, "a new key", offer(app, s.tenant, "invoice.paid", "later").Status, 429)
	app.Await(s.test(), "delivered")

	s.setState("active")
	s.awaitCount("pending", 0)
	kit.Eventually(t, "the refused event to be taken as new", func() bool { return offer(app, s.tenant, "invoice.paid", "later").Status == 202 })
	s.awaitCount("delivered", 5+1+1)
}

func TestAFullBacklogRefusesEveryTenant(t *testing.T) {
	t.Parallel()
	app := kit.Start(t, func(c *node.Config) { c.Backlog.Total = 3 })
	gate := newTurnstile()
	s := subscribe(app, gate.handle, nil)
	s.publishMany(4)
	refused(t, awaitAnswer(app, "other", 429), "backlog_full")
	close(gate)
	awaitAnswer(app, "other", 202)
	s.awaitCount("delivered", 4)
}

func TestAFullBacklogSparesTenantsWithLittleOfIt(t *testing.T) {
	t.Parallel()
	app := kit.Start(t, func(c *node.Config) { c.Backlog.Total = 200 })
	gate := newTurnstile()
	defer close(gate)
	fill := func(deliveries int) *subscriber {
		s := subscribe(app, gate.handle, kit.Object{"event_types": []string{"wanted"}})
		events := make([]kit.Object, deliveries)
		for i := range events {
			events[i] = kit.Object{"tenant": s.tenant, "type": "wanted", "payload": 1, "idempotency_key": strconv.Itoa(i)}
		}
		kit.Equal(t, "refused", app.Expect(200, "POST", "/v1/events/batch", kit.Object{"events": events}).Int("failed"), 0)
		return s
	}
	refused(t, awaitAnswer(app, fill(201).tenant, 429), "backlog_full")
	kit.Equal(t, "a tenant with nothing pending", offer(app, "other", "a", "k").Status, 202)
	fill(100)
	refused(t, awaitAnswer(app, "other", 429), "backlog_full")
}

// While the events table is locked, events queue up. The first refusal shows
// that the intake is full, and so that the next commit has many events in it.
func TestAFullIntakeRefusesAndABadEventFailsAlone(t *testing.T) {
	t.Parallel()
	app := kit.Start(t, func(c *node.Config) { c.MaxIntake = bytesize.MiB })
	s := subscribe(app, kit.Statuses(200), nil)
	app.Exec(`ALTER TABLE postrider.events ADD CHECK (type <> 'bad')`)
	lock, err := app.DB.Begin(t.Context())
	kit.Must(t, err)
	defer func() { _ = lock.Rollback(context.Background()) }()
	_, err = lock.Exec(t.Context(), `LOCK TABLE postrider.events`)
	kit.Must(t, err)

	var publishing sync.WaitGroup
	var refusals, accepted, failed atomic.Int32
	for i := range 12 { // of which ten fit
		eventType, want, tally := "good", 202, &accepted
		if i%3 == 0 {
			eventType, want, tally = "bad", 500, &failed
		}
		publishing.Go(func() {
			answer := app.Do("POST", "/v1/events", kit.Object{
				"tenant": s.tenant, "type": eventType, "payload": strings.Repeat("x", 100_000), "idempotency_key": strconv.Itoa(i),
			})
			if answer.Status == 429 {
				refused(t, answer, "intake_full")
				refusals.Add(1)
				return
			}
			kit.Equal(t, "the answer to a "+eventType+" event", answer.Status, want)
			tally.Add(1)
		})
	}
	kit.Eventually(t, "the intake to be full", func() bool { return refusals.Load() > 0 })
	kit.Must(t, lock.Rollback(t.Context()))
	publishing.Wait()

	if accepted.Load() == 0 || failed.Load() == 0 {
		t.Errorf("%d were accepted and %d failed, want some of each", accepted.Load(), failed.Load())
	}
	kit.Equal(t, "events stored", app.Count(`SELECT count(*) FROM postrider.events`), int(accepted.Load()))
	s.publish()
	s.awaitCount("delivered", int(accepted.Load())+1)
}
