package outbox

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/delivery/publish"
	"example.com/postrider/internal/pg/db"
)

// A node claims a tenant before it moves the tenant's rows. That spares other
// nodes the work, and shows an erasure what to wait for. Nothing else rests on
// it: two movers at once would keep the order too, and store each event once.

const (
	chunkRows  = 500
	chunkBytes = 1 << 20
	// claimTerm is how long a dead node's tenants wait. A live one renews its claims.
	claimTerm     = 3 * time.Second
	claimsPerLook = 200
)

// chunk is a claimed tenant's oldest rows.
type chunk struct {
	Tenant string
	IDs    []int64
	Bytes  int
}

func (c chunk) weight() int { return c.Bytes + len(c.IDs)*publish.EventOverhead }

// claimSQL hops along the index from one tenant to the next, so that no tenant's
// rows are read past. BETWEEN, with the sort, pins that index.
const claimSQL = `
	WITH RECURSIVE waiting (tenant) AS (
		SELECT min(tenant COLLATE "C") FROM postrider.outbox WHERE tenant COLLATE "C" > @after
		UNION ALL
		SELECT (SELECT min(outbox.tenant COLLATE "C") FROM postrider.outbox WHERE outbox.tenant COLLATE "C" > waiting.tenant)
		FROM waiting WHERE tenant IS NOT NULL
	), claimed AS (
		INSERT INTO postrider.outbox_claims (tenant, mover, since, expires_at)
		SELECT tenant, @mover, now(), now() + @term::interval FROM waiting
		WHERE tenant IS NOT NULL AND tenant <> ALL (@moving::text[])
			AND (SELECT true FROM postrider.outbox_claims AS claim WHERE claim.tenant = waiting.tenant) IS NULL
		LIMIT @tenants
		ON CONFLICT DO NOTHING RETURNING tenant
	)
	SELECT tenant, chunk.* FROM claimed, LATERAL (
		SELECT array_agg(id), sum(size) FROM (
			SELECT id, size, sum(size) OVER (ROWS UNBOUNDED PRECEDING) - size AS bytes_before FROM (
				SELECT id, length(payload) AS size FROM postrider.outbox
				WHERE outbox.tenant COLLATE "C" BETWEEN claimed.tenant AND claimed.tenant
				ORDER BY outbox.tenant COLLATE "C", id LIMIT @rows) AS oldest) AS sized
		WHERE bytes_before < @bytes) AS chunk`

// claim renews the claims on the tenants that are moving, and claims others in turn.
func (m *Mover) claim(ctx context.Context, moving []string) (chunks []chunk, err error) {
	var first *int64
	if err := m.pools.Path.QueryRow(ctx, `SELECT min(id) FROM postrider.outbox`).Scan(&first); err != nil || first == nil && len(moving) == 0 {
		return nil, err
	}
	wanted := min(claimsPerLook, maxMoving-len(moving))
	args := pgx.NamedArgs{
		"mover": m.id, "moving": moving, "term": claimTerm, "after": m.after, "tenants": wanted, "rows": chunkRows, "bytes": chunkBytes,
	}
	if err := m.pools.CommitOnPath(ctx, func(statements *pgx.Batch) {
		statements.Queue(`
			UPDATE postrider.outbox_claims SET expires_at = now() + @term::interval WHERE tenant = ANY (ARRAY(
				SELECT tenant FROM postrider.outbox_claims
				WHERE tenant = ANY (@moving::text[]) AND mover = @mover AND expires_at < now() + @term::interval - interval '1 second'
				FOR UPDATE SKIP LOCKED))`, args)
		statements.Queue(`
			DELETE FROM postrider.outbox_claims WHERE tenant = ANY (ARRAY(
				SELECT tenant FROM postrider.outbox_claims WHERE expires_at <= now() FOR UPDATE SKIP LOCKED))`)
		statements.Queue(claimSQL, args).Query(func(rows pgx.Rows) (err error) {
			chunks, err = pgx.CollectRows(rows, pgx.RowToStructByPos[chunk])
			return err
		})
	}); err != nil {
		return nil, fmt.Errorf("claim tenants: %w", err)
	}
	switch {
	case len(chunks) < wanted:
		m.after = ""
	case wanted > 0:
		m.after = chunks[wanted-1].Tenant
	}
	return chunks, nil
}

// AwaitMoves returns once every move of the tenants' rows that is under way, on any node, has ended.
func AwaitMoves(ctx context.Context, from db.Querier, tenants ...string) error {
	var asked *time.Time
	for {
		var moving bool
		if err := from.QueryRow(ctx, `
			SELECT coalesce($2, now()), EXISTS (
				SELECT FROM postrider.outbox_claims WHERE tenant = ANY ($1) AND since <= coalesce($2, now()) AND expires_at > now())`,
			tenants, asked).Scan(&asked, &moving); err != nil || !moving {
			return err
		}
		time.Sleep(Interval / 5)
	}
}
