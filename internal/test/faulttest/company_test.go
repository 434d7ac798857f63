package faulttest

import (
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/node"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/test/testkit"
	"example.com/postrider/migrations"
)

func setOnDatabase(t *testing.T, databaseURL string, settings ...string) {
	t.Helper()
	config, err := pgx.ParseConfig(databaseURL)
	testkit.Must(t, err)
	execute(t, databaseURL, db.Column(settings, func(setting string) string { return "ALTER DATABASE " + config.Database + " SET " + setting })...)
}

func openPools(t *testing.T, config db.Config) *db.Pools {
	t.Helper()
	pools, err := db.Open(t.Context(), config)
	testkit.Must(t, err)
	t.Cleanup(pools.Close)
	return pools
}

func TestEveryTableWorksUnderAPublicationOfAllTables(t *testing.T) {
	t.Parallel()
	database := testkit.EmptyDatabase(t)
	execute(t, database, `CREATE PUBLICATION everything FOR ALL TABLES`)
	app := testkit.Start(t, testkit.OnDatabase(database))
	unidentified, err := db.Collect(t.Context(), app.DB, pgx.RowTo[string], `
		SELECT relname::text FROM pg_class
		WHERE relnamespace = 'postrider'::regnamespace AND relkind = 'r' AND relreplident <> 'f' AND NOT EXISTS (
			SELECT FROM pg_index WHERE indrelid = pg_class.oid AND (indisreplident OR indisprimary AND relreplident = 'd'))`)
	testkit.Must(t, err)
	testkit.Equal(t, "tables with no replica identity", strings.Join(unidentified, ", "), "")
	app.Endpoint("acme", testkit.NewReceiver(t, testkit.Statuses(200)).URL, nil)
	app.Await(app.Publish("acme", "a.b", `{}`), "delivered")
}

func TestADatabasesOwnDefaultsDoNotApply(t *testing.T) {
	t.Parallel()
	for _, way := range []string{"direct", "behind PgBouncer"} {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			database := testkit.EmptyDatabase(t)
			setOnDatabase(t, database, `default_transaction_isolation = 'repeatable read'`, `statement_timeout = 300`, `lock_timeout = 100`,
				`idle_in_transaction_session_timeout = 300`, `idle_session_timeout = '1min'`, `search_path = ''`, `DateStyle = 'German'`,
				`IntervalStyle = 'sql_standard'`, `TimeZone = 'Asia/Kathmandu'`, `client_encoding = 'LATIN1'`, `bytea_output = 'escape'`,
				`standard_conforming_strings = off`, `synchronous_commit = off`)
			config := db.Config{URL: database}
			if way != "direct" {
				config = db.Config{URL: startPgBouncer(t, database, 6), DirectURL: database}
			}

			const want = `read committed on 0 0 UTF8 2026-01-02 00:00:00+00 1 day \x41`
			const query = `SELECT concat_ws(' ', current_setting('transaction_isolation'), current_setting('synchronous_commit'), current_setting('statement_timeout'),
				current_setting('lock_timeout'), current_setting('client_encoding'), timestamptz '2026-01-02', interval '1 day', bytea 'A')`
			ctx, pools := t.Context(), openPools(t, config)
			var inTx, inLibraryTx, inPipeline string
			testkit.Must(t, db.Tx(ctx, pools.General, func(tx pgx.Tx) error { return tx.QueryRow(ctx, query).Scan(&inTx) }))
			testkit.Must(t, pgx.BeginFunc(ctx, pools.Jobs, func(tx pgx.Tx) error { return tx.QueryRow(ctx, query).Scan(&inLibraryTx) }))
			testkit.Must(t, pools.CommitOnPath(ctx, func(statements *pgx.Batch) {
				statements.Queue(query).QueryRow(func(row pgx.Row) error { return row.Scan(&inPipeline) })
			}))
			testkit.Equal(t, "the settings", []string{inTx, inLibraryTx, inPipeline}, []string{want, want, want})

			app, receiver := testkit.Start(t, func(c *node.Config) { c.Database = config }), testkit.NewReceiver(t, testkit.Statuses(200))
			app.Endpoint("müller €", receiver.URL, nil)
			var publishers sync.WaitGroup
			for n := range 40 {
				publishers.Go(func() { testkit.Equal(t, "accepted", tryPublish(app, "müller €", n), true) })
			}
			publishers.Wait()
			receiver.Await(40)
		})
	}
}

func TestSQLPublishesTheSameNamesInEitherEncoding(t *testing.T) {
	t.Parallel()
	postgres := startPostgres(t)
	for _, encoding := range []string{"utf8", "sql_ascii"} {
		execute(t, postgres.URL("postgres"), fmt.Sprintf(`CREATE DATABASE %s ENCODING '%[1]s' TEMPLATE template0`, encoding))
		app, receiver := testkit.Start(t, testkit.OnDatabase(postgres.URL(encoding))), testkit.NewReceiver(t, testkit.Statuses(200))
		app.Endpoint("€ Å", receiver.URL, nil)
		const publish = `SELECT postrider.publish($1, 'a.€', '"€\u20ac"', 'key €', ARRAY['…'])`
		app.Exec(publish, "€ Å")
		testkit.Equal(t, "the body", string(receiver.Await(1)[0].Body), `"€\u20ac"`)
		for tenant, want := range map[string]string{
			"a\nb": "control character", "€\u0085": "control character", "\u2029": "control character", "\x7f": "control character",
			"\xfc": "invalid byte sequence", " * ": `tenant "*" is no wildcard: name one tenant, and publish once for each`, //nolint:gocritic // the spaces are the point
		} {
			if _, err := app.DB.Exec(t.Context(), publish, tenant); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("in %s the tenant %q gave %v, want %q", encoding, tenant, err, want)
			}
		}
		app.Stop()
	}
}

func TestFourNodesMigrateThroughAPoolOfThree(t *testing.T) {
	t.Parallel()
	pooler := startPgBouncer(t, testkit.EmptyDatabase(t), 3)
	var nodes sync.WaitGroup
	for range 4 {
		pools := openPools(t, db.Config{URL: pooler, PollOnly: true})
		nodes.Go(func() {
			testkit.Equal(t, "the error", migrations.Apply(t.Context(), pools.Direct, slog.New(slog.DiscardHandler)), nil)
		})
	}
	nodes.Wait()
}

// The database's clock is set back by a now() that hides Postgres's own.
func TestANodeWhoseClockIsAheadSendsWithoutDelay(t *testing.T) {
	t.Parallel()
	database := testkit.Database(t)
	execute(t, database, `CREATE FUNCTION public.now() RETURNS timestamptz STABLE RETURN pg_catalog.now() - interval '10 minutes'`)
	setOnDatabase(t, database, `search_path = public, pg_catalog`)
	testkit.Start(t, testkit.OnDatabase(database))
	app := testkit.Start(t, testkit.OnDatabase(database), func(config *node.Config) { config.Roles.Worker = false })
	app.Endpoint("acme", testkit.NewReceiver(t, testkit.Statuses(500, 200)).URL, testkit.Object{"retry": testkit.Object{"initial_delay": "20ms"}})
	app.Await(app.Publish("acme", "a.b", `{}`), "delivered")
	awaitTrue(t, database, "a chore to have run, by the database's clock",
		`SELECT bool_or(state = 'completed' AND finalized_at < now() + interval '1 minute') FROM postrider.river_job WHERE kind = 'chore'`)
}
