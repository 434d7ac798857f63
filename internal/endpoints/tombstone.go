package endpoints

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/problem"
)

// Tombstone is what is left of a deleted endpoint. Its URL is masked, as its tokens went with it.
type Tombstone struct {
	ID                       ids.Endpoint
	Tenant, URL, Description string
	DeletedAt                time.Time
}

// Tombstone returns a deleted endpoint in reach. One whose tenant was erased is not found.
func (s *Store) Tombstone(ctx context.Context, reach access.Reach, id ids.Endpoint) (Tombstone, error) {
	found, err := db.Collect(ctx, s.pools.General, pgx.RowToStructByPos[Tombstone], `
		SELECT id, tenant, url, description, updated_at FROM postrider.endpoints
		WHERE id = $1 AND tenant = coalesce($2, tenant) AND tenant <> '' AND state = 'deleted'`, id, reach)
	if err != nil {
		return Tombstone{}, fmt.Errorf("read a deleted endpoint: %w", err)
	}
	if len(found) == 0 {
		return Tombstone{}, problem.NotFound(id)
	}
	found[0].URL = MaskURL(found[0].URL) // Package backfill may not have reached it yet.
	return found[0], nil
}
