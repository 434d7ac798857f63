package delivery_test

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/postrider/internal/node"
	kit "example.com/postrider/internal/test/testkit"
	"example.com/postrider/signing"
)

var shortLease = kit.Object{"lease": "1s"}

func TestPullsAreAttempts(t *testing.T) {
	t.Parallel()
	together(t, kit.Start(t), map[string]story{
		"signed, leased and acknowledged": func(t *testing.T, app *kit.App) {
			const payload = `{"n": 12345678901234567890, "text":"<é\u2028>"}`
			p := newPuller(app, kit.Object{"headers": kit.Object{"X-Team": "billing"}})
			event := app.Publish(p.tenant, "invoice.paid", payload)
			got := p.expect(event)[0]
			headers := got.Object("headers")
			kit.Equal(t, "the body and a header", []string{got.Text("body"), headers.Text("x-team")}, []string{payload, "billing"})
			kit.Equal(t, "status while leased", app.Delivery(event).Text("status"), "pending")

			p.ack(got)
			p.ack(got)
			p.settle("nack", 0, got)
			delivery := app.Delivery(event)
			kit.Equal(t, "status", delivery.Text("status"), "delivered")
			kit.Equal(t, "causes", causes(t, delivery), []string{""})
			secret, err := signing.ParseSecret(p.secret)
			kit.Must(t, err)
			startedAt := timeOf(t, delivery.List("attempts")[0], "started_at")
			kit.Equal(t, "signature", headers.Text("webhook-signature"), signing.Sign(event, startedAt, []byte(payload), secret))
		},
		"a nack is retried until the budget is spent, and counts against health": func(t *testing.T, app *kit.App) {
			p := newPuller(app, kit.Object{"retry": quickRetries(3)})
			event := p.publish()
			var got kit.Object
			for range 3 {
				got = p.expect(event)[0]
				p.nack(got)
			}
			p.nack(got)
			p.settle("ack", 0, got)
			dead := app.Await(event, "dead")
			kit.Equal(t, "causes", causes(t, dead), []string{"nacked", "nacked", "nacked"})
			p.awaitSleep() // Its job must not put back the flow that it began with.
			kit.Equal(t, "rating", p.health().Text("rating"), "failing")

			resend(app, event)
			p.ack(p.expect(event)...)
			kit.Equal(t, "failing since", p.health()["failing_since"], nil)
		},
		"no breaker opens": func(t *testing.T, app *kit.App) {
			p := newPuller(app, kit.Object{"retry": distantRetries})
			p.nack(p.expect(p.publishMany(25)...)...)
			kit.Equal(t, "breaker", p.health().Text("breaker"), "closed")
			p.expect(p.publish())
		},
		"a lease runs out with no further pull, and a late ack counts": func(t *testing.T, app *kit.App) {
			p := newPuller(app, kit.Object{"retry": quickRetries(1)})
			event := p.publish()
			got := p.pull(shortLease)
			dead := app.Await(event, "dead")
			kit.Equal(t, "causes", causes(t, dead), []string{"lease_expired"})
			kit.Equal(t, "may have arrived", dead.List("attempts")[0]["maybe_received"], any(true))
			p.settle("nack", 0, got...)
			p.ack(got...)
			kit.Equal(t, "causes after the ack", causes(t, app.Await(event, "delivered")), []string{""})
			kit.Equal(t, "failing since", p.health()["failing_since"], nil)
		},
		"a late ack leaves a resend to go": func(t *testing.T, app *kit.App) {
			p := newPuller(app, kit.Object{"retry": distantRetries})
			event := p.publish()
			got := p.pull(shortLease)
			app.AwaitAttempts(event, 1)
			resend(app, event)
			p.ack(got...)
			p.expect(event)
		},
		"a waiting pull gets what another let run out": func(t *testing.T, app *kit.App) {
			p := newPuller(app, nil)
			event := p.publish()
			p.pull(shortLease)
			kit.Equal(t, "attempt", p.expect(event)[0].Object("headers").Text("x-delivery-attempt"), "2")
		},
		"foreign and forged receipts do nothing": func(t *testing.T, app *kit.App) {
			p, other := newPuller(app, kit.Object{"retry": distantRetries}), newPuller(app, nil)
			lapsed := p.publish()
			got := p.pull(shortLease)
			app.AwaitAttempts(lapsed, 1)
			got = append(got, p.expect(p.publish())...)
			other.settle("ack", 0, got...)
			receipt := got[1].Text("receipt")
			p.settle("ack", 0, kit.Object{"receipt": "junk"}, kit.Object{"receipt": receipt[:len(receipt)-8] + "00000000"},
				kit.Object{"receipt": receipt[:len(receipt)-16] + "7fffffffffffffff"})
			kit.Equal(t, "pending and leased", []int{p.count("pending"), p.leases()}, []int{2, 1})
		},
		"consumers side by side get each once": func(t *testing.T, app *kit.App) {
			p := newPuller(app, nil)
			events := p.publishMany(30)
			var pulled [6][]string
			var consumers sync.WaitGroup
			for i := range pulled {
				consumers.Go(func() { pulled[i] = eventsOf(p.pull(kit.Object{"max": 5})) })
			}
			consumers.Wait()
			kit.Equal(t, "events", slices.Sorted(slices.Values(slices.Concat(pulled[:]...))), slices.Sorted(slices.Values(events)))
		},
		"a transform applies, and its failure is a dead letter": func(t *testing.T, app *kit.App) {
			p := newPuller(app, kit.Object{"transform": `"total " + payload.total`})
			failing, working := p.publish(), app.Publish(p.tenant, "invoice.paid", `{"total":"7"}`)
			kit.Equal(t, "body", p.expect(working)[0].Text("body"), "total 7")
			kit.Equal(t, "reason", app.Await(failing, "dead").Text("reason"), "transform_failed")
		},
		"an answer is bounded": func(t *testing.T, app *kit.App) {
			p := newPuller(app, nil)
			for range 5 {
				app.Publish(p.tenant, "invoice.paid", `"`+strings.Repeat("x", 1000_000)+`"`)
			}
			kit.Equal(t, "sizes of two answers", []int{len(p.pull(nil)), len(p.pull(nil))}, []int{4, 1})
		},
		"open leases are bounded": func(t *testing.T, app *kit.App) {
			p := newPuller(app, nil)
			app.Exec(`INSERT INTO postrider.pull_leases (delivery_id, endpoint_id, started_at, ends_at, shape_id, generation)
				SELECT gen_random_uuid(), $1, now(), now() + interval '1 hour', 0, 0 FROM generate_series(1, 999)`, p.uuid())
			events := p.publishMany(2)
			p.ack(p.expect(events[0])...)
			p.expect(events[1])
		},
		"the rate limit holds": func(t *testing.T, app *kit.App) {
			p := newPuller(app, kit.Object{"rate_limit": 2})
			events := p.publishMany(3)
			p.ack(p.expect(events[:2:2]...)...)
			p.ack(p.expect(events[2])...)
			startOf := func(event string) time.Time { return timeOf(t, app.Delivery(event).List("attempts")[0], "started_at") }
			atLeast(t, "the wait after two", startOf(events[2]).Sub(startOf(events[0])), time.Second)
		},
		"erasing takes the leases": func(t *testing.T, app *kit.App) {
			p := newPuller(app, nil)
			got := p.expect(p.publish())
			awaitDone(app, p.startRun("/v1/erasures", nil))
			kit.Equal(t, "leases", p.leases(), 0)
			p.settle("ack", 0, got...)
		},
	})
}

func TestPullsKeepTheRules(t *testing.T) {
	t.Parallel()
	together(t, kit.Start(t), map[string]story{
		"ordered, and held by a dead letter": func(t *testing.T, app *kit.App) {
			p := newPuller(app, kit.Object{"ordered": true, "hold_on_dead": true, "retry": quickRetries(1)})
			events := p.publishMany(3)
			p.nack(p.expect(events[0])...)
			p.expect()
			resend(app, events[0])
			p.ack(p.expect(events[0])...)
			second := p.expect(events[1])
			discard(app, events[1])
			p.expect() // Its consumer may still be at work on it.
			p.ack(second...)
			p.expect(events[2])
		},
		"by key, behind more than a pull reads": func(t *testing.T, app *kit.App) {
			p := newPuller(app, kit.Object{"order_by_key": true})
			app.Exec(`SELECT postrider.publish($1, 'invoice.paid', '{}', n::text, ordering_key => 'long') FROM generate_series(1, 150) AS n`, p.tenant)
			p.awaitCount("pending", 150)
			p.pull(kit.Object{"max": 1})
			events := p.publishKeyed("short", 3)
			p.ack(p.expect(events[0])...)
			second := p.expect(events[1])
			discard(app, events[1])
			p.expect()
			waiting := p.startPull()
			p.nack(second...)
			kit.Equal(t, "what follows", eventsOf((<-waiting).JSON.List("data")), events[2:])
		},
		"a pause that begins while the job sleeps": func(t *testing.T, app *kit.App) {
			p := newPuller(app, nil)
			app.Exec(`SELECT postrider.publish($1, 'order.made', '{}', n::text) FROM generate_series(1, 120) AS n`, p.tenant)
			p.awaitCount("pending", 120)
			free := p.publish()
			p.awaitSleep()
			end := startPause(app, kit.Object{"tenant": p.tenant, "type": "order.*"})
			p.expect(free)
			waiting := p.startPull()
			end()
			kit.Equal(t, "pulled after the pause", len((<-waiting).JSON.List("data")), 100)
		},
		"a paused endpoint gives only tests": func(t *testing.T, app *kit.App) {
			p := newPuller(app, kit.Object{"state": "paused"})
			event, test := p.publish(), p.test()
			p.nack(p.expect(test)...)
			app.Await(test, "discarded")
			kit.Equal(t, "rating", p.health().Text("rating"), "healthy")
			p.setState("active")
			p.expect(event)
		},
		"schedules and expiry": func(t *testing.T, app *kit.App) {
			p, at := newPuller(app, nil), soon()
			leased := p.publishWith(kit.Object{"expires_at": at})
			got := p.expect(leased)
			p.publishWith(kit.Object{"deliver_at": tomorrow()})
			p.expect(p.publishWith(kit.Object{"deliver_at": at}))
			atLeast(t, "the time past deliver_at", time.Since(at), 0)
			kit.Equal(t, "status of what expired while it was leased", app.Delivery(leased).Text("status"), "pending")
			p.nack(got...)
			kit.Equal(t, "reason", app.Await(leased, "discarded").Text("reason"), "expired")
		},
		"a recall": func(t *testing.T, app *kit.App) {
			p := newPuller(app, nil)
			p.ack(p.expect(p.publish())...)
			leased := p.publish()
			got := p.expect(leased)
			p.publish()
			run := p.startRun("/v1/recalls", nil)
			p.expect()
			kit.Equal(t, "already delivered", awaitDone(app, run).Int("already_delivered"), 1)
			p.ack(got...)
			app.Await(leased, "delivered")
		},
		"disabling and recovering": func(t *testing.T, app *kit.App) {
			p := newPuller(app, nil)
			event := p.publish()
			p.setState("disabled")
			app.Await(event, "dead")
			p.expect()
			app.Expect(202, "POST", "/v1/endpoints/"+p.id+"/recover", kit.Object{"since": "2020-01-01"})
			p.expect(event)
		},
		"deleting ends the leases": func(t *testing.T, app *kit.App) {
			p := newPuller(app, nil)
			event := p.publish()
			p.expect(event)
			p.delete()
			kit.Equal(t, "reason", app.Await(event, "dead").Text("reason"), "endpoint_deleted")
		},
		"days of failure disable it": func(t *testing.T, app *kit.App) {
			p := newPuller(app, kit.Object{"retry": quickRetries(1)})
			p.nack(p.expect(p.publish())...)
			app.Exec(`UPDATE postrider.lanes SET pace = pace || jsonb_build_object('failed_for', $2::bigint) WHERE endpoint_id = $1`, p.uuid(), int64(6*24*time.Hour))
			p.nack(p.expect(p.publish())...)
			kit.Equal(t, "why it is disabled", p.health().Text("disabled_reason"), "failing")
		},
		"a recovery hurries the retries": func(t *testing.T, app *kit.App) {
			p := newPuller(app, kit.Object{"retry": distantRetries})
			waiting := p.publish()
			p.nack(p.expect(waiting)...)
			app.Exec(`UPDATE postrider.lanes SET failing_since = now() - interval '1 hour' WHERE endpoint_id = $1`, p.uuid())
			p.ack(p.expect(p.publish())...)
			p.expect(waiting)
		},
	})
}

func TestWaitingPulls(t *testing.T) {
	t.Parallel()
	for name, pollOnly := range map[string]bool{"listening": false, "poll only": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			mode := func(c *node.Config) { c.Database.PollOnly = pollOnly }
			app := kit.Start(t, apiOnly, mode)
			other := kit.Start(t, apiOnly, mode, kit.OnDatabase(app.DatabaseURL))
			p := newPuller(app, nil)

			waiting := p.at(other).startPull()
			event := p.publish()
			kit.Equal(t, "pulled on another node", eventsOf((<-waiting).JSON.List("data")), []string{event})

			waiting = p.at(other).startPull()
			p.token = app.Expect(200, "POST", "/v1/endpoints/"+p.id+"/pull-token/rotate", kit.Object{"grace": "0s"}).Text("pull_token")
			kit.Equal(t, "status after a rotation", (<-waiting).Status, 401)

			waiting = p.at(other).startPull()
			p.token = app.Expect(200, "POST", "/v1/endpoints/"+p.id+"/pull-token/rotate", kit.Object{"grace": "300ms"}).Text("pull_token")
			kit.Equal(t, "status after the grace", (<-waiting).Status, 401)

			waiting = p.at(other).startPull()
			stopping := time.Now()
			other.Stop()
			kit.Equal(t, "the answer of a node that stops", string((<-waiting).Body), "{\"data\":[]}\n")
			kit.Equal(t, "it stopped before the wait was over", time.Since(stopping) < 20*time.Second, true)

			waiting = p.startPull()
			p.delete()
			kit.Equal(t, "status after a deletion", (<-waiting).Status, 401)
		})
	}
}

func TestAPullWhoseCallerHasGoneSpendsNoAttempt(t *testing.T) {
	t.Parallel()
	app := kit.Start(t, apiOnly)
	p := newPuller(app, nil)
	event := p.publish()
	// The lock holds the pull up between taking its lease and loading its payload.
	lock, err := app.DB.Begin(t.Context())
	kit.Must(t, err)
	defer func() { _ = lock.Rollback(t.Context()) }()
	_, err = lock.Exec(t.Context(), `LOCK postrider.events`)
	kit.Must(t, err)

	ctx, hangUp := context.WithCancel(t.Context())
	request, err := http.NewRequestWithContext(ctx, "POST", app.BaseURL+"/v1/endpoints/"+p.id+"/pull", strings.NewReader(`{"lease":"1h"}`))
	kit.Must(t, err)
	request.Header.Set("Authorization", "Bearer "+p.token)
	go func() {
		if response, err := app.HTTP.Do(request); err == nil {
			_ = response.Body.Close()
		}
	}()
	kit.Eventually(t, "the lease", func() bool { return p.leases() == 1 })
	hangUp()
	kit.Eventually(t, "the lease to be taken back", func() bool { return p.leases() == 0 })
	kit.Must(t, lock.Rollback(t.Context()))
	kit.Equal(t, "attempt", p.expect(event)[0].Object("headers").Text("x-delivery-attempt"), "1")
}
