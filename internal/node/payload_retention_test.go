package node_test

import (
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/postrider/internal/node"
	"example.com/postrider/internal/retention"
	kit "example.com/postrider/internal/test/testkit"
)

// removePayloads makes one pass with a new remover, as after a restart.
func removePayloads(app *kit.App, keep time.Duration) {
	app.T.Helper()
	kit.Eventually(app.T, "the youngest event to come of age", func() bool {
		return rows(app, "events WHERE created_at > now() - interval '2 milliseconds'") == 0
	})
	kit.Must(app.T, retention.NewPayloads(app.DB, keep).Run(app.T.Context()))
}

func hasPayload(app *kit.App, event string) bool {
	return app.Do("GET", "/v1/events/"+event+"/payload", nil).Status == 200
}

// storeOldEvents adds events of a day ago, with 1 KiB payloads and no delivery.
func storeOldEvents(app *kit.App, tenant string, count int) {
	app.Exec(`
		INSERT INTO postrider.events (id, created_at, delivery_count, payload_size, tenant, type, idempotency_key, correlation_id, payload_sha256, payload)
		SELECT (lpad(to_hex((extract(epoch FROM at) * 1000)::bigint), 12, '0') || left(md5($1), 10) || lpad(to_hex(n), 10, '0'))::uuid, at, 1, 1024, $1, 'a', n, n,
			sha256(n::text::bytea), repeat('1', 1024)::bytea
		FROM generate_series(1, $2::integer) AS n, LATERAL (SELECT now() - interval '1 day' AS at) AS old`, tenant, count)
}

func TestANodeRemovesAPayloadAndKeepsItsHistory(t *testing.T) {
	t.Parallel()
	app := kit.Start(t, func(c *node.Config) { c.Retention.Payloads = time.Millisecond })
	receiver := kit.NewReceiver(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("thanks, Ada")) })
	endpoint := app.Endpoint("acme", receiver.URL, nil).Text("id")
	app.Endpoint("acme", receiver.URL+"/other", kit.Object{"filter": "int(payload.name) > 1"})
	publish := func(status int, name string) kit.Object {
		return app.Expect(status, "POST", "/v1/events", kit.Object{"tenant": "acme", "type": "a", "payload": kit.Object{"name": name}}, "Idempotency-Key", "once")
	}
	event := publish(202, "Ada").Text("id")
	delivery := app.Await(event, "delivered").Text("id")
	kit.Eventually(t, "the payload to go", func() bool { return !hasPayload(app, event) })

	stored := app.Get("/v1/events/" + event)
	kit.Equal(t, "erased", stored["erased"], any(false))
	kit.Equal(t, "has the time of removal", stored.Text("payload_removed_at") != "", true)
	kit.Equal(t, "the filter's error", strings.Contains(stored.List("passed_over")[0].Text("detail"), "retention has removed"), true)
	attempt := app.Get("/v1/deliveries/" + delivery).List("attempts")[0]
	kit.Equal(t, "status", attempt.Int("status_code"), 200)
	kit.Equal(t, "body", attempt.Text("response_body"), "")
	kit.Equal(t, "headers", len(attempt.Object("response_headers")), 0)
	kit.Equal(t, "a repeat", app.Do("POST", "/v1/events", kit.Object{"tenant": "acme", "type": "a", "payload": kit.Object{"name": "Ada"}},
		"Idempotency-Key", "once").Status < 300 && rows(app, "events WHERE tenant = 'acme'") == 1, true)
	kit.Equal(t, "another payload", publish(422, "Bob").Text("code"), "idempotency_key_reused")

	kit.Equal(t, "download", app.Expect(410, "GET", "/v1/events/"+event+"/payload", nil).Text("code"), "payload_removed")
	kit.Equal(t, "resend", app.Expect(409, "POST", "/v1/deliveries/"+delivery+"/resend", nil).Text("code"), "payload_removed")
	kit.Equal(t, "copy", app.Expect(410, "POST", "/v1/events/"+event+"/copies", kit.Object{}).Text("code"), "payload_removed")
	kit.Equal(t, "preview", app.Expect(410, "POST", "/v1/endpoints/"+endpoint+"/preview", kit.Object{"event": event}).Text("code"), "payload_removed")
	kit.Equal(t, "Svix's resend", app.Expect(400, "POST", "/api/v1/app/acme/msg/"+event+"/endpoint/"+endpoint+"/resend", nil).Text("code"), "missing_payload")
	kit.Equal(t, "Svix's message", app.Get("/api/v1/app/acme/msg/" + event).Object("payload")["expired"], any(true))
	leftOut := func(path string, body kit.Object) {
		body["dry_run"] = true
		run := app.Expect(200, "POST", path, body)
		kit.Equal(t, path, [2]int{run.Int("total"), run.Object("matched").Int("unsendable")}, [2]int{0, 1})
	}
	leftOut("/v1/resends", kit.Object{"tenant": "acme", "status": "delivered"})
	for _, settings := range []kit.Object{nil, {"filter": "true"}} {
		leftOut("/v1/endpoints/"+subscribe(app, "acme", settings, 200)+"/recover", kit.Object{"since": "2020-01-01T00:00:00Z", "missing": true})
	}

	app.Expect(204, "DELETE", "/v1/events/"+event+"/payload", nil)
	kit.Equal(t, "once erased", app.Expect(410, "GET", "/v1/events/"+event+"/payload", nil).Text("code"), "erased")
}

func TestPayloadsStayWhileTheyAreNeeded(t *testing.T) {
	t.Parallel()
	app := kit.Start(t)
	held := func(tenants ...string) (found string) {
		kit.Must(t, app.DB.QueryRow(t.Context(), `SELECT coalesce(string_agg(tenant, ' ' ORDER BY tenant), '') FROM postrider.events
			WHERE payload IS NOT NULL AND tenant = ANY ($1)`, tenants).Scan(&found))
		return found
	}
	act := func(event, action string) {
		t.Helper()
		kit.Equal(t, action, app.Do("POST", "/v1/deliveries/"+app.Delivery(event).Text("id")+"/"+action, nil).Status < 300, true)
	}
	delivered := func(tenant string) (endpoint, event string) {
		endpoint, event = subscribe(app, tenant, nil, 200), app.Publish(tenant, "a", "1")
		app.Await(event, "delivered")
		return endpoint, event
	}

	// Each status, and the time from the last finish, under a setting that changes.
	subscribe(app, "dead", nil, 400)
	subscribe(app, "suspect", nil, 409)
	subscribe(app, "skipped", kit.Object{"state": "disabled"}, 200)
	subscribe(app, "half", nil, 200)
	subscribe(app, "half", kit.Object{"state": "paused"}, 200)
	paused := subscribe(app, "paused", kit.Object{"state": "paused"}, 200)
	all, events := []string{"dead", "half", "nobody", "paused", "skipped", "suspect"}, map[string]string{}
	for _, tenant := range all {
		events[tenant] = app.Publish(tenant, "a", "1")
	}
	awaitRows(app, 3, "attempts JOIN postrider.deliveries ON id = delivery_id AND tenant <> '_system'")
	removePayloads(app, time.Hour)
	kit.Equal(t, "too young", held(all...), "dead half nobody paused skipped suspect")
	removePayloads(app, 1)
	kit.Equal(t, "needed", held(all...), "dead half paused skipped suspect")
	act(events["dead"], "discard")
	act(events["suspect"], "check")
	app.Edit(paused, kit.Object{"state": "active"})
	app.Await(events["paused"], "delivered")
	app.Exec(`UPDATE postrider.events SET created_at = now() - interval '1 day'`)
	removePayloads(app, time.Hour)
	kit.Equal(t, "finished too lately", held(all...), "dead half paused skipped suspect")
	removePayloads(app, 1)
	kit.Equal(t, "finished", held(all...), "half skipped")
	kit.Equal(t, "resend of the discarded", app.Expect(409, "POST", "/v1/deliveries/"+app.Delivery(events["dead"]).Text("id")+"/resend", nil).Text("code"), "payload_removed")

	// A resend or a copy that has yet to commit.
	for tenant, lock := range map[string]string{"resent": "deliveries WHERE tenant = 'resent' FOR UPDATE", "copied": "events WHERE tenant = 'copied' FOR SHARE"} {
		delivered(tenant)
		tx, err := app.DB.Begin(t.Context())
		kit.Must(t, err)
		_, err = tx.Exec(t.Context(), `SELECT FROM postrider.`+lock)
		kit.Must(t, err)
		removePayloads(app, 1) // would hang if it waited for the lock
		kit.Must(t, tx.Commit(t.Context()))
		kit.Equal(t, "locked", held(tenant), tenant)
		removePayloads(app, 1)
		kit.Equal(t, "no longer locked", held(tenant), "")
	}

	// A slow run that has yet to come to it.
	delivered("listed")
	app.Await(app.Publish("listed", "a", "2"), "delivered")
	last := app.Publish("listed", "a", "3")
	app.Await(last, "delivered")
	run := app.Expect(202, "POST", "/v1/resends", kit.Object{"tenant": "listed", "status": "delivered", "rate": 0.01}).Text("id")
	removePayloads(app, 1)
	kit.Equal(t, "on a run's list", hasPayload(app, last), true)
	kit.Equal(t, "cancel", app.Do("POST", "/v1/resends/"+run+"/cancel", nil).Status, 200)
	removePayloads(app, 1)
	kit.Equal(t, "after the run", hasPayload(app, last), false)

	// An event that was stored after the front had passed its id.
	storeOldEvents(app, "late", 1)
	removePayloads(app, 1)
	kit.Equal(t, "stored late", held("late"), "")
}

func TestAResendThatRacesTheRemovalIsSentWholeOrRefused(t *testing.T) {
	t.Parallel()
	app := kit.Start(t)
	receiver := kit.NewReceiver(t, kit.Statuses(200))
	app.Endpoint("acme", receiver.URL, nil)
	const count = 20
	var deliveries []string
	for range count {
		deliveries = append(deliveries, app.Delivery(app.Publish("acme", "a", "1")).Text("id"))
	}
	awaitRows(app, count, "deliveries WHERE status = 'delivered'")

	// The removal stops at the attempts, with its locks taken and nothing committed.
	blocker, err := app.DB.Begin(t.Context())
	kit.Must(t, err)
	defer func() { _ = blocker.Rollback(t.Context()) }()
	_, err = blocker.Exec(t.Context(), `SELECT FROM postrider.attempts FOR UPDATE`)
	kit.Must(t, err)
	_, err = blocker.Exec(t.Context(), `SELECT FROM postrider.events ORDER BY id LIMIT $1 FOR SHARE`, count/2)
	kit.Must(t, err)
	waiting := func(n int) {
		kit.Eventually(t, "a wait for a lock", func() bool {
			return app.Count(`SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`) >= n
		})
	}
	var racers sync.WaitGroup
	racers.Go(func() { removePayloads(app, 1) })
	waiting(1)
	var late kit.Answer
	racers.Go(func() { late = app.Do("POST", "/v1/deliveries/"+deliveries[count-3]+"/resend", nil) })
	waiting(2)
	kit.Must(t, blocker.Rollback(t.Context()))
	racers.Wait()
	kit.Equal(t, "the resend that waited", late.Status, 409)

	// The rest race freely, against two nodes' removers.
	statuses := make([]int, count/2)
	for i := range statuses {
		racers.Go(func() { statuses[i] = app.Do("POST", "/v1/deliveries/"+deliveries[i]+"/resend", nil).Status })
		if i%5 == 4 {
			racers.Go(func() { removePayloads(app, 1) })
		}
	}
	racers.Wait()
	sent := count
	for _, status := range statuses {
		if status != http.StatusConflict {
			sent++
		}
	}
	for _, arrival := range receiver.Await(sent) {
		kit.Equal(t, "body", string(arrival.Body), "1")
	}
	awaitRows(app, count, "deliveries WHERE status = 'delivered'")
}

func TestRemovingPayloadsFromAFullTableFreesTheirSpace(t *testing.T) {
	t.Parallel()
	// With no node, no snapshot can hold the vacuum off.
	app := &kit.App{Client: &kit.Client{T: t}, DB: kit.Connect(t, kit.Database(t))}
	const count, dead = 3000, 1200 // more dead letters than a chunk holds, and before all others
	storeOldEvents(app, "acme", count)
	app.Exec(`
		INSERT INTO postrider.deliveries (id, event_id, endpoint_id, created_at, status_since, payload_size, priority, tenant, type, status)
		SELECT id, id, id, created_at, created_at, 1024, 2, tenant, type, 'dead' FROM postrider.events ORDER BY id LIMIT $1`, dead)
	finish := func(left int) {
		kit.Eventually(t, "payloads to go", func() bool {
			removePayloads(app, time.Hour)
			return rows(app, "events WHERE payload IS NOT NULL") == left && rows(app, "kept_payloads") == left
		})
	}
	finish(dead)
	const versions = `SELECT sum(xmin::text::bigint + xmax::text::bigint)::bigint FROM postrider.kept_payloads`
	before := app.Count(versions)
	removePayloads(app, time.Hour)
	kit.Equal(t, "writes for dead letters that stay", app.Count(versions), before)
	kit.Equal(t, "events left to walk", rows(app, "events, postrider.payload_walk WHERE id > settled"), 0)
	app.Exec(`UPDATE postrider.deliveries SET status = 'discarded'`)
	finish(0)

	const size = `SELECT pg_relation_size('postrider.events')`
	full := app.Count(size)
	app.Exec(`VACUUM (TRUNCATE false) postrider.events`)
	storeOldEvents(app, "next", count*2/3)
	kit.Equal(t, "growth for two thirds as many new events", app.Count(size)-full, 0)
}
