package node_test

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"os/exec"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	kit "example.com/postrider/internal/test/testkit"
)

// dumped returns those of the texts that pg_dump writes, as text or as bytes.
func dumped(app *kit.App, texts ...string) (found []string) {
	app.T.Helper()
	dump, err := exec.CommandContext(app.T.Context(), kit.PostgresProgram(app.T, "pg_dump"), "--data-only", app.DatabaseURL).Output()
	kit.Must(app.T, err)
	for _, text := range texts {
		if strings.Contains(string(dump), text) || strings.Contains(string(dump), hex.EncodeToString([]byte(text))) {
			found = append(found, text)
		}
	}
	return found
}

// deadLetter publishes to a tenant whose one endpoint rejects everything.
func deadLetter(app *kit.App, tenant, eventType string) (event, delivery string) {
	event = app.Publish(tenant, eventType, `"`+tenant+`-payload"`)
	return event, app.Await(event, "dead").Text("id")
}

// discard runs a bulk discard to its end.
func discard(app *kit.App, request kit.Object) (run string) {
	app.T.Helper()
	run = app.Expect(202, "POST", "/v1/discards", request).Text("id")
	awaitRows(app, 0, "runs WHERE state = 'running'")
	return run
}

// hold keeps a transaction open after the statement, until it is committed.
func hold(app *kit.App, sql string, args ...any) pgx.Tx {
	app.T.Helper()
	tx, err := kit.Connect(app.T, app.DatabaseURL).Begin(app.T.Context())
	kit.Must(app.T, err)
	app.T.Cleanup(func() { _ = tx.Rollback(app.T.Context()) })
	_, err = tx.Exec(app.T.Context(), sql, args...)
	kit.Must(app.T, err)
	return tx
}

func blocked(app *kit.App) int {
	return app.Count(`SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`)
}

// begin sends a request, and returns where its status will arrive.
func begin(app *kit.App, method, path string, body any) chan int {
	status := make(chan int, 1)
	go func() { status <- app.Do(method, path, body).Status }()
	return status
}

// eraseUntilItWaits begins an erasure while one other session is blocked. It
// returns when the erasure waits too, or has wrongly ended.
func eraseUntilItWaits(app *kit.App, path string) chan int {
	kit.Eventually(app.T, "the other session to wait", func() bool { return blocked(app) > 0 })
	status := begin(app, "DELETE", path, nil)
	kit.Eventually(app.T, "the erasure to wait", func() bool {
		return len(status) > 0 || blocked(app) > 1 || app.Count(`
			SELECT count(*) FROM pg_stat_activity
			WHERE datname = current_database() AND pid <> pg_backend_pid()
				AND (query LIKE '%virtualtransaction = ANY%' OR query LIKE '%outbox_claims WHERE tenant = ANY%since%')`) > 0
	})
	return status
}

func TestErasingATenantTakesTheNotesOfEveryRunThatTouchedIt(t *testing.T) {
	t.Parallel()
	app := kit.Start(t)
	subscribe(app, "leaver", nil, 400)
	subscribe(app, "stayer", nil, 400)
	event, _ := deadLetter(app, "leaver", "a")
	first := discard(app, kit.Object{"event": event, "note": "note-by-event", "idempotency_key": "key-of-the-run"})
	discard(app, kit.Object{"event": event, "note": "note-with-no-match"})
	discard(app, kit.Object{"run": first, "note": "note-by-run"})
	_, delivery := deadLetter(app, "leaver", "a")
	discard(app, kit.Object{"ids": []string{delivery}, "note": "note-by-ids"})
	discard(app, kit.Object{"ids": []string{delivery}, "note": "note-by-ids-with-no-match"})

	deadLetter(app, "leaver", "shared")
	deadLetter(app, "stayer", "shared")
	_, annotated := deadLetter(app, "stayer", "shared")
	shared := discard(app, kit.Object{"type": "shared", "note": "note-of-both", "idempotency_key": "key-of-both"})
	app.Exec(`UPDATE postrider.deliveries SET note = 'kept-later-note' WHERE id = right($1, 32)::uuid`, annotated)
	others, _ := deadLetter(app, "stayer", "a")
	discard(app, kit.Object{"event": others, "note": "kept-note"})
	// Retention removes runs, and leaves their audit entries.
	app.Exec(`DELETE FROM postrider.runs WHERE note = 'note-by-ids'`)

	deadLetter(app, "leaver", "slow")
	deadLetter(app, "leaver", "slow")
	app.Expect(202, "POST", "/v1/discards", kit.Object{"type": "slow", "rate": 0.01, "note": "note-under-way"})

	gone := []string{
		"note-by-event", "key-of-the-run", "note-with-no-match", "note-by-run", "note-by-ids", "note-by-ids-with-no-match",
		"note-of-both", "key-of-both", "note-under-way", "event=" + event, "leaver-payload",
	}
	kept := []string{"kept-note", "kept-later-note", "stayer-payload"}
	kit.Equal(t, "in a dump before", dumped(app, gone...), gone)
	app.Expect(204, "DELETE", "/v1/tenants/leaver", nil)
	kit.Equal(t, "in a dump after", dumped(app, append(gone, kept...)...), kept)
	kit.Equal(t, "tables with its name", tablesWith(app, "leaver"), []string{"audit"})
	kit.Equal(t, "run chunks", rows(app, "run_chunks"), 0)
	kit.Equal(t, "runs, of which one was shared", rows(app, "runs"), 2)
	kit.Equal(t, "the shared run's state", app.Get("/v1/resends/"+shared).Text("state"), "done")
	kit.Equal(t, "who did what", rows(app, "audit WHERE action = 'bulk.discard'"), 8)
}

func TestErasingATenantFindsRunsThatWereStoredWithoutTheirTenants(t *testing.T) {
	t.Parallel()
	app := kit.Start(t)
	subscribe(app, "leaver", nil, 400)
	subscribe(app, "stayer", nil, 400)
	event, _ := deadLetter(app, "leaver", "a")
	discard(app, kit.Object{"event": " " + strings.ToUpper(event), "status": "pending", "note": "note-by-event"})
	_, delivery := deadLetter(app, "leaver", "a")
	first := discard(app, kit.Object{"ids": []string{delivery}, "note": "note-by-ids"})
	second := discard(app, kit.Object{"run": first, "note": "note-by-run"})
	discard(app, kit.Object{"run": second, "note": "note-by-run-of-run"})
	others, _ := deadLetter(app, "stayer", "a")
	discard(app, kit.Object{"event": others, "note": "kept-note"})
	deadLetter(app, "stayer", "slow")
	deadLetter(app, "leaver", "slow")
	waiting, _ := deadLetter(app, "stayer", "slow")
	app.Expect(202, "POST", "/v1/discards", kit.Object{"type": "slow", "rate": 0.01, "note": "note-under-way"})
	awaitRows(app, 1, "runs WHERE state = 'running' AND processed = 1")
	app.Exec(`DELETE FROM postrider.run_tenants`)

	app.Expect(204, "DELETE", "/v1/tenants/leaver", nil)
	kit.Equal(t, "in a dump", dumped(app, "note-by-event", "note-by-ids", "note-by-run", "note-by-run-of-run", "note-under-way", "kept-note"),
		[]string{"kept-note"})
	app.Exec(`UPDATE postrider.runs SET rate = NULL, next_step_at = now(), job_id = NULL`) // it gets a new job, and goes on at once
	app.Await(waiting, "discarded")
}

func TestErasingATenantWaitsForARunThatIsStarting(t *testing.T) {
	t.Parallel()
	app := kit.Start(t)
	subscribe(app, "leaver", nil, 400)
	deadLetter(app, "leaver", "a")
	// The run stops after it has listed its matches, where it writes its audit entry.
	app.Exec(`
		CREATE FUNCTION pause() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NEW; END';
		CREATE TRIGGER pause BEFORE INSERT ON postrider.audit FOR EACH ROW WHEN (NEW.action = 'bulk.discard') EXECUTE FUNCTION pause()`)
	pause := hold(app, `SELECT pg_advisory_xact_lock(1)`)
	started := begin(app, "POST", "/v1/discards", kit.Object{"type": "a", "note": "note-in-a-race"})
	erased := eraseUntilItWaits(app, "/v1/tenants/leaver")
	kit.Must(t, pause.Commit(t.Context()))
	<-started
	kit.Equal(t, "the erasure's status", <-erased, 204)
	kit.Equal(t, "in a dump", dumped(app, "note-in-a-race"), nil)
}

func TestErasingATenantWaitsOnlyForRunsThatCanConcernIt(t *testing.T) {
	t.Parallel()
	app := kit.Start(t)
	for _, tenant := range []string{"first", "leaver"} {
		subscribe(app, tenant, nil, 400)
	}
	event, _ := deadLetter(app, "leaver", "a")
	app.Exec(`
		CREATE FUNCTION pause() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NEW; END';
		CREATE TRIGGER pause BEFORE INSERT ON postrider.audit FOR EACH ROW WHEN (NEW.action = 'bulk.discard') EXECUTE FUNCTION pause()`)
	for _, run := range []kit.Object{{"tenant": "stayer", "event": event, "note": "note-in-a-race"}, {"tenant": "leaver", "note": "note-in-a-race"}} {
		subscribe(app, "leaver", nil, 400)
		pause := hold(app, `SELECT pg_advisory_xact_lock(1)`)
		started := begin(app, "POST", "/v1/discards", run)
		if run["tenant"] == "leaver" {
			kit.Eventually(t, "the run to wait", func() bool { return blocked(app) > 0 })
			app.Expect(204, "DELETE", "/v1/tenants/first", nil)
		}
		erased := eraseUntilItWaits(app, "/v1/tenants/leaver")
		kit.Must(t, pause.Commit(t.Context()))
		<-started
		kit.Equal(t, "the erasure's status", <-erased, 204)
		kit.Equal(t, "in a dump", dumped(app, "note-in-a-race"), nil)
	}
}

// pausePublishing stops the commit of each new event until the transaction ends.
func pausePublishing(app *kit.App) pgx.Tx {
	app.Exec(`
		CREATE FUNCTION pause() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NEW; END';
		CREATE TRIGGER pause BEFORE INSERT ON postrider.events FOR EACH ROW EXECUTE FUNCTION pause()`)
	return hold(app, `SELECT pg_advisory_xact_lock(1)`)
}

func TestAnErasureTakesWhatIsBeingStored(t *testing.T) {
	t.Parallel()
	const payload = `"private-payload"`
	byHTTP := func(app *kit.App, _ string) chan int {
		return begin(app, "POST", "/v1/events", kit.Object{"tenant": "leaver", "type": "a", "idempotency_key": "k", "payload": "private-payload"})
	}
	bySQL := func(app *kit.App, _ string) chan int {
		app.Exec(`SELECT postrider.publish('leaver', 'a', $1, 'k')`, payload)
		return begin(app, "GET", "/healthz", nil)
	}
	byCopy := func(app *kit.App, event string) chan int {
		return begin(app, "POST", "/v1/events/"+event+"/copies", kit.Object{"note": "note-of-the-copy"})
	}
	for name, race := range map[string]struct {
		store       func(app *kit.App, event string) chan int
		onlyPayload bool
		left        []string
	}{
		"a tenant and a publish":      {store: byHTTP},
		"a tenant and the outbox":     {store: bySQL},
		"a tenant and a copy":         {store: byCopy},
		"a payload and its next copy": {store: byCopy, onlyPayload: true, left: []string{"note-of-the-copy"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app := kit.Start(t)
			event, path := app.Publish("leaver", "a", payload), "/v1/tenants/leaver"
			if race.onlyPayload {
				path = "/v1/events/" + event + "/payload"
			}
			pause := pausePublishing(app)
			stored := race.store(app, event)
			erased := eraseUntilItWaits(app, path)
			kit.Must(t, pause.Commit(t.Context()))
			<-stored
			kit.Equal(t, "the erasure's status", <-erased, 204)
			kit.Eventually(t, "the commit", func() bool {
				return app.Count(`SELECT count(*) FROM pg_locks WHERE relation = 'postrider.events'::regclass
				AND mode = 'RowExclusiveLock' AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`) == 0
			})
			kit.Equal(t, "in a dump", dumped(app, payload, "note-of-the-copy"), race.left)
		})
	}
}

func TestErasingATenantTakesEventsFromANodeWhoseClockIsAhead(t *testing.T) {
	t.Parallel()
	app := kit.Start(t)
	app.Exec(`
		INSERT INTO postrider.events (id, created_at, delivery_count, payload_size, tenant, type, idempotency_key, correlation_id, payload_sha256, payload)
		SELECT ('0fffffff' || left(md5(n::text), 24))::uuid, now(), 0, 1, 'leaver', 'a', n, n, '', '1' FROM generate_series(1, 1001) AS n`)
	app.Expect(204, "DELETE", "/v1/tenants/leaver", nil)
	kit.Equal(t, "tables with its name", tablesWith(app, "leaver"), []string{"audit"})
}

func TestErasingAPayloadTakesEveryEventThatHoldsItByCopying(t *testing.T) {
	t.Parallel()
	app := kit.Start(t)
	app.Endpoint("acme", kit.NewReceiver(t, quoting(200, "quoted-answer")).URL, nil)
	publish := func(payload string) string {
		return app.Expect(202, "POST", "/v1/events", kit.Object{
			"tenant": "acme", "type": "a", "idempotency_key": rand.Text(), "correlation_id": "shared", "payload": payload,
		}).Text("id")
	}
	copyOf := func(event string, correction kit.Object) string {
		return app.Expect(202, "POST", "/v1/events/"+event+"/copies", correction).Text("id")
	}
	erase := func(event string) { app.Expect(204, "DELETE", "/v1/events/"+event+"/payload", nil) }
	plain := kit.Object{}

	original := publish("text-one")
	copyOf(copyOf(copyOf(original, plain), kit.Object{"payload": "text-one-mended"}), plain)
	removed := copyOf(original, plain)
	copyOf(removed, plain)
	app.Exec(`SELECT postrider.publish('acme', 'b', '"text-one"', $1)`, app.Get("/v1/events/"+original).Text("idempotency_key"))
	awaitRows(app, 1, "refusals")
	awaitRows(app, 6, "attempts")
	// Retention can remove a copy before its original.
	app.Exec(`WITH event AS (DELETE FROM postrider.events WHERE id = right($1, 32)::uuid),
		delivery AS (DELETE FROM postrider.deliveries WHERE event_id = right($1, 32)::uuid RETURNING id)
		DELETE FROM postrider.attempts WHERE delivery_id IN (SELECT id FROM delivery)`, removed)
	erase(original)
	kit.Equal(t, "left of an original", dumped(app, "text-one", "quoted-answer"), nil)
	kit.Equal(t, "audit entries", rows(app, "audit WHERE action = 'event.erase'"), 5)

	original = publish("text-two")
	copyOf(original, plain)
	erase(copyOf(copyOf(original, plain), plain))
	kit.Equal(t, "left of a plain copy", dumped(app, "text-two"), nil)

	original = publish("text-three")
	copyOf(original, kit.Object{"payload": "text-four"})
	erase(copyOf(original, kit.Object{"payload": "text-four"}))
	kit.Equal(t, "left of a corrected copy", dumped(app, "text-three", "text-four"), []string{"text-three"})

	unrelated := copyOf(publish("text-three"), plain)
	erase(original)
	kit.Equal(t, "an event that is only alike is erased", app.Get("/v1/events/" + unrelated)["erased"], any(false))
	app.Expect(410, "POST", "/v1/events/"+original+"/copies", nil)
	copyOf(original, kit.Object{"payload": "written anew"})
}

func TestAnErasedPayloadLeavesNoHashAndItsRepeatDoesNotBringItBack(t *testing.T) {
	t.Parallel()
	app := kit.Start(t)
	event := kit.Object{"tenant": "acme", "type": "a", "idempotency_key": "k", "payload": strings.Repeat("private", 300)} // A small payload's hash is never stored.
	payload := `"` + event.Text("payload") + `"`
	id := app.Expect(202, "POST", "/v1/events", event).Text("id")
	hash := sha256.Sum256([]byte(payload))
	kit.Equal(t, "hashes before", len(dumped(app, hex.EncodeToString(hash[:]))), 1)
	app.Expect(204, "DELETE", "/v1/events/"+id+"/payload", nil)

	kit.Equal(t, "the repeat's id", app.Expect(200, "POST", "/v1/events", event).Text("id"), id)
	app.Exec(`SELECT postrider.publish('acme', 'a', $1, 'k')`, payload)
	awaitRows(app, 0, "outbox")
	kit.Equal(t, "in a dump", dumped(app, hex.EncodeToString(hash[:]), "privateprivate"), nil)
}
