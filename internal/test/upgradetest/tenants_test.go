package upgradetest

import (
	"log/slog"
	"os"
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/test/testkit"
	"example.com/postrider/migrations"
)

func TestTheFirstReleasesTenantsGetRecords(t *testing.T) {
	t.Parallel()
	dump, err := os.ReadFile("testdata/0.1.0.sql")
	testkit.Must(t, err)
	database := testkit.EmptyDatabase(t)
	old := testkit.Connect(t, database)
	for _, sql := range []string{string(dump), `
		INSERT INTO postrider.portal_links VALUES (gen_random_uuid(), 'hash', 'only a link', now());
		UPDATE postrider.events SET tenant = 'only events' WHERE tenant = 'healthy';
		UPDATE postrider.endpoints SET tenant = '' WHERE tenant = 'disabled'`,
	} {
		_, err = old.Exec(t.Context(), sql)
		testkit.Must(t, err)
	}
	pool := testkit.Connect(t, database)
	read := func(sql string) []string {
		rows, err := db.Collect(t.Context(), pool, pgx.RowTo[string], sql)
		testkit.Must(t, err)
		return rows
	}
	firstUses := read(`
		SELECT tenant || ' ' || min(id::text COLLATE "C") FROM (
			SELECT tenant, id FROM postrider.events UNION SELECT tenant, id FROM postrider.endpoints UNION SELECT tenant, id FROM postrider.portal_links) AS uses
		WHERE tenant <> '' GROUP BY tenant ORDER BY tenant`)
	testkit.Must(t, migrations.Apply(t.Context(), pool, slog.New(slog.DiscardHandler)))
	testkit.Equal(t, "the records", read(`SELECT id || ' ' || first_use FROM postrider.tenants ORDER BY id`), firstUses)
}
