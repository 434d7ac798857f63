package migrations_test

import (
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/pg/db"
	kit "example.com/postrider/internal/test/testkit"
	"example.com/postrider/migrations"
)

func TestOnlyListsThatNoCustomerTouchedAreGranted(t *testing.T) {
	t.Parallel()
	pool := firstRelease(t)
	execute(t, pool, `
		CREATE TABLE public.entries (tenant, actor, action, detail) AS VALUES
			('sender only', 'key:admin', 'create', 'https://example.com'), ('sender only', 'user:ann', 'edit', 'event_types'),
			('other edit', 'key:admin', 'create', ''), ('other edit', 'portal:lnk_1', 'edit', 'description'),
			('customer made', 'portal:lnk_1', 'create', ''), ('customer made', 'key:admin', 'edit', 'event_types'),
			('customer edited', 'key:admin', 'create', ''), ('customer edited', 'portal:lnk_1', 'edit', 'description, event_types'),
			('detail erased', 'key:admin', 'create', ''), ('detail erased', 'portal:lnk_1', 'edit', NULL),
			('maker unknown', 'key:admin', 'edit', 'event_types');
		INSERT INTO postrider.endpoints (id, tenant, url, sealed, description, event_types, state, timeout, max_concurrency, ordered,
			retry, retry_statuses, created_at, updated_at)
		SELECT DISTINCT md5(tenant)::uuid, tenant, '', ''::bytea, '', '{a.b}'::text[], 'active', interval '1s', 1, false,
			'{}'::jsonb, '{}'::integer[], now(), now() FROM public.entries;
		INSERT INTO postrider.audit (id, created_at, actor, action, subject, detail)
		SELECT gen_random_uuid(), now(), actor, 'endpoint.' || action, 'ep_' || md5(tenant), detail FROM public.entries`)
	kit.Must(t, migrations.Apply(t.Context(), pool, quiet))
	granted, err := db.Collect(t.Context(), pool, pgx.RowTo[string], `SELECT tenant FROM postrider.granted_types ORDER BY tenant`)
	kit.Must(t, err)
	kit.Equal(t, "endpoints with a grant", granted, []string{"other edit", "sender only"})
}
