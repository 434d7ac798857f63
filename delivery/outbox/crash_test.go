package outbox_test

import (
	"path/filepath"
	"testing"

	"example.com/postrider/internal/test/rig"
	kit "example.com/postrider/internal/test/testkit"
)

func TestAKillMidMoveGivesEachEventOnce(t *testing.T) {
	t.Parallel()
	const count = 700 // more than one chunk
	setup := kit.Start(t)
	// Paused, because a request that is open at a kill is rightly sent twice.
	setup.Endpoint("acme", "http://127.0.0.1:1/hook", kit.Object{"state": "paused"})
	setup.Stop()
	setup.Exec(`SELECT postrider.publish('acme', 'invoice.paid', n::text, n::text) FROM generate_series(1, $1::integer) AS n`, count)
	// This stops the mover after its events have committed, and before it deletes their rows.
	hold := begin(t, setup.DB, `SET LOCAL idle_in_transaction_session_timeout = 0`, `LOCK postrider.outbox IN SHARE MODE`)

	process, err := rig.Spawn(rig.Options{
		Binary: kit.Binary(t), DatabaseURL: setup.DatabaseURL, Listen: "127.0.0.1:0", LogFile: filepath.Join(t.TempDir(), "output"),
		Settings: []string{"ENCRYPTION_KEY=" + kit.EncryptionKey},
	})
	kit.Must(t, err)
	t.Cleanup(process.Kill)
	const waiting = ` FROM pg_locks WHERE NOT granted AND relation = 'postrider.outbox'::regclass
		AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`
	kit.Eventually(t, "the mover to reach its delete", func() bool { return setup.Count(`SELECT count(*)`+waiting) > 0 })
	process.Kill()
	// Postgres would not notice the death until it had run the delete.
	kit.Eventually(t, "its session to end", func() bool { return setup.Count(`SELECT count(pg_terminate_backend(pid))`+waiting) == 0 })
	kit.Must(t, hold.Rollback(t.Context()))
	stored := setup.Count(`SELECT count(*) FROM postrider.events`)
	kit.Equal(t, "some are stored, and not all", stored > 0 && stored < count, true)
	kit.Equal(t, "rows left", setup.Count(`SELECT count(*) FROM postrider.outbox`), count)

	app := kit.Start(t, kit.OnDatabase(setup.DatabaseURL))
	awaitMoved(app)
	kit.Equal(t, "events", app.Count(`SELECT count(*) FROM postrider.events`), count)
	kit.Equal(t, "refusals", app.Count(`SELECT count(*) FROM postrider.refusals`), 0)
	kit.Equal(t, "deliveries", app.Count(`SELECT count(*) FROM postrider.deliveries`), count)
	kit.Equal(t, "deliveries in the order of writing", app.Count(`
		SELECT count(*) FROM (
			SELECT idempotency_key, row_number() OVER (ORDER BY deliveries.seq) AS place
			FROM postrider.deliveries JOIN postrider.events ON events.id = event_id) AS lane
		WHERE idempotency_key = place::text`), count)
}
