package resend

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/problem"
)

// named is what a run's filters point at. The run's note may tell of their
// tenants even when nothing matches.
type named struct {
	tenant     string
	event      ids.Event
	run        ids.Run
	deliveries []ids.Delivery
}

// soleTenant returns the tenant that all the deliveries belong to, or "" if there is no such tenant.
func soleTenant(ctx context.Context, from db.Querier, deliveries []ids.Delivery) (tenant string, err error) {
	err = from.QueryRow(ctx, `
		SELECT CASE WHEN min(tenant) = max(tenant) THEN min(tenant) ELSE '' END FROM postrider.deliveries WHERE id = ANY ($1)`, deliveries).Scan(&tenant)
	return tenant, err
}

// markTenant shows other sessions that a run which is starting is about one tenant
// alone, if it is. The mark is a shared lock, so nobody waits for it. It must come before any write.
func markTenant(ctx context.Context, tx pgx.Tx, p plan) error {
	n := p.named
	if p.tenant == "" || n.tenant != "" && n.tenant != p.tenant || !n.event.IsZero() || !n.run.IsZero() || len(n.deliveries) > 0 {
		return nil
	}
	_, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock_shared(hashtext('postrider.run_tenants'), hashtext($1))`, p.tenant)
	return err
}

// StartsOfOthers returns the virtual ids of the transactions that are starting a run which cannot concern the tenant.
func StartsOfOthers(ctx context.Context, from db.Querier, tenant string) ([]string, error) {
	return db.Collect(ctx, from, pgx.RowTo[string], `
		SELECT virtualtransaction FROM pg_locks
		WHERE locktype = 'advisory' AND objsubid = 2 AND classid = hashtext('postrider.run_tenants')::oid AND objid <> hashtext($1)::oid`, tenant)
}

// noteNamedTenants records whom a run is about, for an erasure to find it by.
// It must follow the run's own row: an erasure waits for those who have written one.
func noteNamedTenants(ctx context.Context, tx pgx.Tx, id ids.Run, p plan) error {
	var erased bool
	if err := tx.QueryRow(ctx, `
		WITH noted AS (
			INSERT INTO postrider.run_tenants (tenant, run_id)
			SELECT tenant, @id FROM (
				SELECT unnest(@tenants::text[]) AS tenant
				UNION SELECT tenant FROM postrider.events WHERE id = @event
				UNION SELECT tenant FROM postrider.deliveries WHERE id = ANY (@deliveries)
				UNION SELECT tenant COLLATE "C" FROM postrider.runs WHERE id = @run
				UNION SELECT tenant FROM postrider.run_tenants WHERE run_id = @run
			) AS named WHERE tenant <> ''
		)
		SELECT EXISTS (SELECT FROM postrider.endpoints WHERE id = @endpoint AND tenant = '')`,
		pgx.NamedArgs{
			"id": id, "tenants": []string{p.tenant, p.named.tenant}, "endpoint": p.endpoint,
			"event": p.named.event, "deliveries": p.named.deliveries, "run": p.named.run,
		}).Scan(&erased); err != nil {
		return fmt.Errorf("note a run's tenants: %w", err)
	}
	if erased { // with its tenant, since the run was planned
		return problem.NotFound(p.endpoint)
	}
	return nil
}

// matchedTenantsSQL records the tenants of what a run matches. It is part of
// the statement that lists the matches, so that both see the same deliveries.
func matchedTenantsSQL(p plan, runArg string) string {
	if p.tenant != "" { // it can match no other
		return "SELECT"
	}
	return `
		INSERT INTO postrider.run_tenants (tenant, run_id)
		SELECT tenant, ` + runArg + ` FROM postrider.deliveries WHERE ` + p.where.SQL() + ` GROUP BY tenant
		ON CONFLICT DO NOTHING`
}
