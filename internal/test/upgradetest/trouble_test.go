package upgradetest

import (
	"log/slog"
	"os"
	"testing"

	"example.com/postrider/internal/test/testkit"
	"example.com/postrider/migrations"
)

func TestOldTestsAndDisabledEndpointsFollowTheNewRules(t *testing.T) {
	t.Parallel()
	dump, err := os.ReadFile("testdata/0.1.0.sql")
	testkit.Must(t, err)
	database := testkit.EmptyDatabase(t)
	old := testkit.Connect(t, database)
	for _, sql := range []string{string(dump), `
		UPDATE postrider.deliveries SET test = true WHERE status = 'dead';
		UPDATE postrider.deliveries SET test = true, suspect = true WHERE status = 'delivered'`,
	} {
		_, err = old.Exec(t.Context(), sql)
		testkit.Must(t, err)
	}
	pool := testkit.Connect(t, database)
	testkit.Must(t, migrations.Apply(t.Context(), pool, slog.New(slog.DiscardHandler)))

	for what, sql := range map[string]string{
		"no test is dead or suspect":    `SELECT bool_and(status <> 'dead' AND NOT suspect) FROM postrider.deliveries WHERE test`,
		"failed tests keep their cause": `SELECT bool_and(cause IS NOT NULL) FROM postrider.deliveries WHERE test AND status = 'discarded'`,
		"disabled endpoints are dated, and keep what they skipped for now": `
			SELECT bool_and((disabled_at = updated_at AND skipped_kept_from > disabled_at) IS TRUE) FROM postrider.endpoints WHERE state = 'disabled'`,
	} {
		var holds bool
		testkit.Must(t, pool.QueryRow(t.Context(), sql).Scan(&holds))
		testkit.Equal(t, what, holds, true)
	}
}
