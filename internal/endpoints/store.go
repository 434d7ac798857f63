package endpoints

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/endpoints/vault"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/problem"
)

// Rules are the operator's limits on endpoints.
type Rules struct {
	AllowHTTP    bool
	MaxPerTenant int
}

// Store keeps endpoints.
type Store struct {
	pools *db.Pools
	lanes *queue.Store
	vault *vault.Vault
	rules Rules
}

// NewStore returns the store.
func NewStore(pools *db.Pools, lanes *queue.Store, vault *vault.Vault, rules Rules) *Store {
	return &Store{pools: pools, lanes: lanes, vault: vault, rules: rules}
}

const selectTargets = `
	SELECT id, tenant, name, url, sealed, description, event_types, state, disabled_reason,
		timeout, max_concurrency, rate_limit, ordered, retry, retry_statuses, created_at, updated_at, filter
	FROM postrider.endpoints`

func (s *Store) scan(row pgx.CollectableRow) (Target, error) {
	var t Target
	var sealed []byte
	err := row.Scan(&t.ID, &t.Tenant, &t.Name, &t.URL, &sealed, &t.Description, &t.EventTypes, &t.State, &t.Health.DisabledReason,
		(*time.Duration)(&t.Timeout), &t.MaxConcurrency, &t.RateLimit, &t.Ordered, &t.Retry, &t.RetryStatuses, &t.CreatedAt, &t.UpdatedAt, &t.Filter)
	if err != nil {
		return t, err
	}
	if t.State == Deleted { // a tombstone holds no secret, and its key may have been dropped since
		t.Headers = maskHeaders(nil)
		return t, nil
	}
	plain, err := s.vault.Open(sealed, t.ID[:])
	if err != nil {
		return t, fmt.Errorf("open the secret of %s: %w", t.ID, err)
	}
	err = json.Unmarshal(plain, &t.Private)
	t.Headers, t.LegacySignature = maskHeaders(t.Private.Headers), maskLegacy(t.Private.Legacy)
	return t, err
}

func (s *Store) save(ctx context.Context, tx pgx.Tx, t *Target) error {
	plain, err := json.Marshal(t.Private)
	if err != nil {
		return err
	}
	err = tx.QueryRow(ctx, `
		INSERT INTO postrider.endpoints (id, tenant, name, url, sealed, description, event_types, state, disabled_reason,
			timeout, max_concurrency, rate_limit, ordered, retry, retry_statuses, created_at, updated_at, filter)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $16, $17)
		ON CONFLICT (id) DO UPDATE SET
			name = $3, url = $4, sealed = $5, description = $6, event_types = $7, state = $8, disabled_reason = $9,
			timeout = $10, max_concurrency = $11, rate_limit = $12, ordered = $13, retry = $14, retry_statuses = $15,
			filter = $17, updated_at = now(),
			subscribed_at = CASE WHEN (endpoints.event_types, endpoints.filter) IS NOT DISTINCT FROM ($7, $17) THEN endpoints.subscribed_at ELSE now() END
		RETURNING updated_at`,
		t.ID, t.Tenant, t.Name, t.URL, s.vault.Seal(plain, t.ID[:]), t.Description, t.EventTypes, t.State, t.Health.DisabledReason,
		time.Duration(t.Timeout), t.MaxConcurrency, t.RateLimit, t.Ordered, t.Retry, t.RetryStatuses, t.CreatedAt, t.Filter).Scan(&t.UpdatedAt)
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.ConstraintName == "endpoints_by_name" {
		return problem.Conflict("name_taken", "name %q belongs to another endpoint of this tenant: choose another, or PUT to that name to update it", *t.Name)
	}
	if err != nil {
		return fmt.Errorf("save endpoint: %w", err)
	}
	return nil
}

// find returns an endpoint in reach that is not deleted.
func (s *Store) find(ctx context.Context, from db.Querier, reach access.Reach, id ids.Endpoint, lock string) (Target, error) {
	found, err := db.Collect(ctx, from, s.scan,
		selectTargets+` WHERE id = $1 AND tenant = coalesce($2, tenant) AND state <> 'deleted' `+lock, id, reach)
	if err != nil {
		return Target{}, fmt.Errorf("read endpoint: %w", err)
	}
	if len(found) == 0 {
		return Target{}, problem.NotFound(id)
	}
	return found[0], nil
}

// Targets returns endpoints for their lanes to send to, deleted ones included.
func (s *Store) Targets(ctx context.Context, wanted ...ids.Endpoint) (map[ids.Endpoint]*Target, error) {
	found, err := db.Collect(ctx, s.pools.Path, s.scan, selectTargets+` WHERE id = ANY ($1)`, wanted)
	if err != nil {
		return nil, fmt.Errorf("read endpoints: %w", err)
	}
	targets := make(map[ids.Endpoint]*Target, len(found))
	for _, target := range found {
		target.Quotable = QuotableOf(target.Private.URL, target.Private.Headers)
		targets[target.ID] = &target
	}
	for _, id := range wanted {
		if targets[id] == nil {
			return nil, fmt.Errorf("endpoint %s has a lane and no row", id)
		}
	}
	return targets, nil
}
