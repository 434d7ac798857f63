package upgradetest

import (
	"crypto/rand"
	"errors"
	"log/slog"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"example.com/postrider/internal/test/testkit"
	"example.com/postrider/migrations"
)

// The function postrider.publish has gained arguments since 0.1.0, which makes it another function.
func TestTheRightToPublishBySQLSurvives(t *testing.T) {
	t.Parallel()
	_, database := loadFixture(t, "testdata/0.1.0")
	pool := testkit.Connect(t, database)
	// Roles belong to the whole server, which other tests share.
	suffix := strings.ToLower(rand.Text())
	names := strings.NewReplacer("PRODUCER", `"Billing app `+suffix+`"`, "STRANGER", "stranger_"+suffix)
	run := func(sql string) error {
		_, err := pool.Exec(t.Context(), names.Replace(sql))
		return err
	}
	denied := func(sql string) bool {
		fault, ok := errors.AsType[*pgconn.PgError](run(sql))
		return ok && fault.Code == "42501"
	}
	testkit.Must(t, run(`
		CREATE ROLE PRODUCER; CREATE ROLE STRANGER;
		GRANT USAGE ON SCHEMA postrider TO PRODUCER, STRANGER;
		GRANT EXECUTE ON FUNCTION postrider.publish TO PRODUCER;
		CREATE FUNCTION public.old_producer() RETURNS void LANGUAGE sql
			BEGIN ATOMIC SELECT postrider.publish('healthy', 'a', '{}', 'bound to the old function'); END`))
	testkit.Must(t, migrations.Apply(t.Context(), pool, slog.New(slog.DiscardHandler)))

	calls := []string{
		`postrider.publish('healthy', 'a', '{}', 'four')`,
		`postrider.publish('healthy', 'a', '{}', 'six', ARRAY['eu'], 'checkout-7')`,
		`postrider.publish(idempotency_key => 'named', payload => '{}', type => 'a', tenant => 'healthy', correlation_id => 'checkout-7')`,
		`postrider.publish('healthy', 'a', '{}', 'new', ordering_key => 'k', deliver_at => now() + '1 hour', expires_at => now() + '2 hours')`,
		`public.old_producer()`,
	}
	for _, call := range calls {
		testkit.Equal(t, "a stranger is denied "+call, denied(`SET LOCAL ROLE STRANGER; SELECT `+call), true)
		testkit.Must(t, run(`SET LOCAL ROLE PRODUCER; SELECT `+call))
	}
	var rows, timed int
	testkit.Must(t, pool.QueryRow(t.Context(), `SELECT count(*), count(*) FILTER (WHERE ordering_key = 'k' AND deliver_at < expires_at) FROM postrider.outbox`).Scan(&rows, &timed))
	testkit.Equal(t, "events in the outbox, and those with times", []int{rows, timed}, []int{len(calls), 1})

	// This is the grant of docs/outbox.md.
	testkit.Must(t, run(`GRANT EXECUTE ON FUNCTION postrider.publish TO STRANGER`))
	testkit.Must(t, run(`SET LOCAL ROLE STRANGER; SELECT `+calls[3]))
}
