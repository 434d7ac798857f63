package outbox_test

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/postrider/internal/node"
	kit "example.com/postrider/internal/test/testkit"
)

func TestMain(m *testing.M) { kit.Main(m) }

// publishSQL takes a payload and a key.
const publishSQL = `SELECT postrider.publish('acme', 'invoice.paid', $1, $2)`

func begin(t *testing.T, pool *pgxpool.Pool, statements ...string) pgx.Tx {
	t.Helper()
	tx, err := pool.Begin(t.Context())
	kit.Must(t, err)
	t.Cleanup(func() { _ = tx.Rollback(context.Background()) })
	for _, sql := range statements {
		_, err := tx.Exec(t.Context(), sql)
		kit.Must(t, err)
	}
	return tx
}

func awaitMoved(app *kit.App) {
	app.T.Helper()
	kit.Eventually(app.T, "an empty outbox", func() bool { return app.Count(`SELECT count(*) FROM postrider.outbox`) == 0 })
}

func failsWith(t *testing.T, what string, err error, code, words string) {
	t.Helper()
	if fault, ok := errors.AsType[*pgconn.PgError](err); !ok || fault.Code != code || !strings.Contains(fault.Message, words) {
		t.Errorf("%s gave %v, want %s about %q", what, err, code, words)
	}
}

func TestACommitSendsAndARollbackDoesNot(t *testing.T) {
	t.Parallel()
	app, receiver := kit.Start(t), kit.NewReceiver(t, kit.Statuses(204))
	secret := app.Endpoint("acme", receiver.URL, nil).Text("secret")
	kit.Must(t, begin(t, app.DB, `SELECT postrider.publish('acme', 'invoice.paid', '{}', 'undone')`).Rollback(t.Context()))
	const payload = `{ "b": 1.50, "a": "é\u00e9\u0000" }`
	app.Exec(`SELECT postrider.publish(idempotency_key => 'done', payload => $1, type => 'invoice.paid', tenant => 'acme',
		correlation_id => 'checkout-7', tags => ARRAY['eu', NULL])`, payload)

	arrival := receiver.Await(1)[0]
	kit.Must(t, arrival.Verify(secret))
	kit.Equal(t, "the body", string(arrival.Body), payload)
	kit.Equal(t, "the correlation id", arrival.Header.Get("X-Correlation-Id"), "checkout-7")
	app.Exec(publishSQL, payload, "done")
	awaitMoved(app)
	kit.Equal(t, "events", app.Count(`SELECT count(*) FROM postrider.events`), 1)
	kit.Equal(t, "found by its tag", len(app.Get("/v1/events?tag=eu").List("data")), 1)
	kit.Equal(t, "refusals", app.Get("/v1/refusals").List("data"), nil)
	app.Expect(200, "POST", "/v1/events", `{"tenant":"acme","type":"invoice.paid","idempotency_key":"done","payload":`+payload+`}`)
}

func TestALongTransactionBlocksNobodyAndIsNotMissed(t *testing.T) {
	t.Parallel()
	app, receiver := kit.Start(t), kit.NewReceiver(t, kit.Statuses(204))
	endpoint := app.Endpoint("acme", receiver.URL, kit.Object{"ordered": true}).Text("id")
	long := begin(t, app.DB, `SELECT postrider.publish('acme', 'invoice.paid', '1', 'shared'), postrider.publish('acme', 'invoice.paid', '3', 'late'),
		postrider.publish('acme', 'invoice.paid', '4', 'also late')`)

	app.Exec(publishSQL, "1", "shared") // not even its own key waits for it
	receiver.Await(1)
	app.Edit(endpoint, kit.Object{"description": "edited meanwhile"})
	app.Publish("acme", "invoice.paid", "2")
	receiver.Await(2)

	kit.Must(t, long.Commit(t.Context()))
	var bodies string
	for _, arrival := range receiver.Await(4) {
		bodies += string(arrival.Body)
	}
	kit.Equal(t, "arrivals", bodies, "1234")
}

func TestWhatCanBeCheckedAtOnceRaises(t *testing.T) {
	t.Parallel()
	app := kit.Start(t, func(c *node.Config) { c.MaxPayload = 2048 })
	for _, c := range []struct{ arguments, code, words string }{
		{`NULL, 't', '{}', 'k'`, "22023", "tenant is required"},
		{`' _system', 't', '{}', 'k'`, "22023", "reserved"},
		{`'a', ' ', '{}', 'k'`, "22023", "type is required"},
		{`'a', E't\n', '{}', 'k'`, "22023", "line break"},
		{`'a', 't', '{}', ''`, "22023", "idempotency_key is required"},
		{`'a', 't', '{}', repeat('é', 128)`, "22023", "256 bytes"},
		{`'a', 't', NULL, 'k'`, "22023", "payload is required"},
		{`'a', 't', ' null', 'k'`, "22023", "payload is required"},
		{`'a', 't', '{"a":}', 'k'`, "22P02", "not valid JSON"},
		{`'a', 't', repeat('1', 2049), 'k'`, "54000", "limit is 2048"},
		{`'a', 't', '{}', 'k', array_fill('x'::text, ARRAY[21])`, "22023", "limit is 20"},
		{`'a', 't', '{}', 'k', ARRAY[E'x\ty']`, "22023", "a tag"},
		{`'a', 't', '{}', 'k', NULL, repeat('x', 256)`, "22023", "correlation_id"},
	} {
		_, err := app.DB.Exec(t.Context(), `SELECT postrider.publish(`+c.arguments+`)`)
		failsWith(t, c.arguments, err, c.code, c.words)
	}
}

func TestALaterRefusalIsKeptWithItsReason(t *testing.T) {
	t.Parallel()
	app := kit.Start(t)
	app.Expect(201, "PUT", "/v1/event-types/invoice.paid", `{"schema":{"properties":{"id":{"type":"integer"}}}}`)
	app.Exec(publishSQL, `{"id":1}`, "reused")
	app.Exec(publishSQL, `{"id": 2}`, "reused")
	app.Exec(publishSQL, `{"id":"x"}`, "broken")
	app.Exec(publishSQL, `{"id":3}`, "after")
	awaitMoved(app)

	events, refusals := app.Get("/v1/events").List("data"), app.Get("/v1/refusals").List("data")
	if len(events) != 2 || len(refusals) != 2 {
		t.Fatalf("the events are %v and the refusals %v, want two of each", events, refusals)
	}
	broken, reused := refusals[0], refusals[1]
	kit.Equal(t, "the schema's code", broken.Text("code"), "schema_violation")
	kit.Equal(t, "its detail has the path", strings.Contains(broken.Text("detail"), `"/id"`), true)
	kit.Equal(t, "its event", broken["event_id"], nil)
	kit.Equal(t, "the key's code", reused.Text("code"), "idempotency_key_reused")
	kit.Equal(t, "its event", reused.Text("event_id"), events[1].Text("id"))
	kit.Equal(t, "searched", app.Get("/v1/refusals?tenant=acme&q=REUS").List("data"), []kit.Object{reused})

	path := "/v1/refusals/" + reused.Text("id")
	kit.Equal(t, "its payload", string(app.Do("GET", path+"/payload", nil).Body), `{"id": 2}`)
	app.Expect(204, "DELETE", path, nil)
	app.Expect(404, "GET", path+"/payload", nil)
	kit.Equal(t, "audited", len(app.Get("/v1/audit?action=refusal.dismiss").List("data")), 1)
}

func TestAProducersRoleCanPublishAndNothingElse(t *testing.T) {
	t.Parallel()
	app, role := kit.Start(t), "producer_"+strings.ToLower(rand.Text())
	app.Exec(`CREATE ROLE ` + role + `; GRANT USAGE ON SCHEMA postrider TO ` + role)
	as := func(sql string) error {
		tx := begin(t, app.DB, `SET LOCAL ROLE `+role)
		_, err := tx.Exec(t.Context(), sql)
		return errors.Join(err, tx.Commit(t.Context()))
	}
	const call = `SELECT postrider.publish('acme', 'invoice.paid', '{}', 'k')`
	failsWith(t, "publishing without the grant", as(call), "42501", "publish")
	app.Exec(`GRANT EXECUTE ON FUNCTION postrider.publish TO ` + role)
	kit.Must(t, as(call))
	awaitMoved(app)
	kit.Equal(t, "events", len(app.Get("/v1/events").List("data")), 1)

	failsWith(t, "reading the outbox", as(`SELECT FROM postrider.outbox`), "42501", "outbox")
	failsWith(t, "making a table", as(`CREATE TABLE postrider.own ()`), "42501", "postrider")
	var reached []string
	kit.Must(t, app.DB.QueryRow(t.Context(), `
		SELECT ARRAY(
			SELECT relname::text FROM pg_class WHERE relnamespace = 'postrider'::regnamespace
				AND has_table_privilege($1::name, oid, 'SELECT, INSERT, UPDATE, DELETE, TRUNCATE, REFERENCES, TRIGGER')
			UNION ALL
			SELECT proname::text FROM pg_proc WHERE pronamespace = 'postrider'::regnamespace AND has_function_privilege($1::name, oid, 'EXECUTE'))`,
		role).Scan(&reached))
	kit.Equal(t, "all that the role reaches", reached, []string{"publish"})
}

func TestARowThatCanNeverBeStoredIsRefusedAlone(t *testing.T) {
	t.Parallel()
	app, receiver := kit.Start(t), kit.NewReceiver(t, kit.Statuses(204))
	app.Endpoint("acme", receiver.URL, nil)
	app.Exec(`ALTER TABLE postrider.events ADD CHECK (idempotency_key <> 'key 7')`)
	app.Exec(`SELECT postrider.publish('acme', 'invoice.paid', '{}', 'key ' || n) FROM generate_series(1, 20) AS n`)

	awaitMoved(app)
	receiver.Await(19)
	refusals := app.Get("/v1/refusals").List("data")
	if len(refusals) != 1 {
		t.Fatalf("the refusals are %v, want one", refusals)
	}
	kit.Equal(t, "the refusal", []string{refusals[0].Text("idempotency_key"), refusals[0].Text("code")}, []string{"key 7", "unpublishable"})
}
