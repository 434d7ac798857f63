package endpoints

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/endpoints/vault"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/etag"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/problem"
)

// Rules are the operator's limits on endpoints.
type Rules struct {
	AllowHTTP    bool
	MaxPerTenant int
	Defaults     Preset // A tenant's own win over them.
}

// Store keeps endpoints.
type Store struct {
	pools *db.Pools
	lanes *queue.Store
	vault *vault.Vault
	rules Rules
	// condition is set by [Store.If].
	condition etag.Condition
}

// NewStore returns the store.
func NewStore(pools *db.Pools, lanes *queue.Store, vault *vault.Vault, rules Rules) *Store {
	return &Store{pools: pools, lanes: lanes, vault: vault, rules: rules}
}

var selectTargets = `
	SELECT id, tenant, url, sealed, state, disabled_reason, paused_by_customer, customer_types, imported_id, created_at, updated_at, ` + listColumns("") + `
	FROM postrider.endpoints`

var saveTarget = `
	INSERT INTO postrider.endpoints (id, tenant, url, sealed, state, disabled_reason, paused_by_customer, customer_types,
		certificate_expires_at, created_at, updated_at, ` + listColumns("") + `)
	VALUES (@id, @tenant, @url, @sealed, @state, @disabled_reason, @paused_by_customer, coalesce(@customer_types::text[], '{}'),
		@certificate_expires_at, @created_at, @created_at, ` + listColumns("@") + `)
	ON CONFLICT (id) DO UPDATE SET
		url = @url, sealed = @sealed, state = @state, disabled_reason = @disabled_reason, paused_by_customer = @paused_by_customer,
		certificate_expires_at = @certificate_expires_at,
		updated_at = greatest(now(), endpoints.updated_at + interval '1 microsecond'), -- It is the ETag, so it always moves.
		(customer_types, ` + listColumns("") + `) = (excluded.customer_types, ` + listColumns("excluded.") + `),
		subscribed_at = CASE WHEN (endpoints.event_types, endpoints.customer_types, endpoints.channels, endpoints.filter)
			IS NOT DISTINCT FROM (excluded.event_types, excluded.customer_types, excluded.channels, excluded.filter)
			THEN endpoints.subscribed_at ELSE now() END
	RETURNING updated_at`

// listColumns names the settings' columns, each after the prefix.
func listColumns(prefix string) string { return prefix + strings.Join(columnNames, ", "+prefix) }

func (s *Store) scan(row pgx.CollectableRow) (Target, error) { return s.scanWith(row) }

// scanWith is scan for a row that has more columns after those of selectTargets.
func (s *Store) scanWith(row pgx.CollectableRow, more ...any) (Target, error) {
	var t Target
	var encrypted []byte
	into := []any{&t.ID, &t.Tenant, &t.URL, &encrypted, &t.State, &t.Health.DisabledReason, &t.pausedByCustomer, &t.CustomerTypes,
		&t.ImportedID, &t.CreatedAt, &t.UpdatedAt}
	into = slices.Grow(into, len(columns))
	for _, c := range columns {
		into = append(into, c.scanInto(&t.Endpoint))
	}
	if err := row.Scan(append(into, more...)...); err != nil {
		return t, err
	}
	if t.State != Deleted { // a tombstone holds no secret, and its key may have been dropped since
		plain, err := s.vault.Open(encrypted, t.ID[:])
		if err != nil {
			return t, fmt.Errorf("open the secret of %s: %w", t.ID, err)
		}
		if err := json.Unmarshal(plain, &t.Private); err != nil {
			return t, err
		}
	}
	t.Edits = t.Private.edits()
	t.Health.OldSecretUntil = t.Private.lastGraceEnd()
	for _, setting := range settings {
		setting.value.show(&t.Endpoint, &t) // which fills in the masked form of those that are sealed
	}
	return t, nil
}

func (s *Store) save(ctx context.Context, tx pgx.Tx, t *Target) error {
	if err := t.keepShape(ctx, tx); err != nil {
		return err
	}
	plain, err := json.Marshal(t.Private)
	if err != nil {
		return err
	}
	args := pgx.StrictNamedArgs{
		"id": t.ID, "tenant": t.Tenant, "url": t.URL, "sealed": s.vault.Seal(plain, t.ID[:]), "customer_types": t.CustomerTypes,
		"state": t.State, "disabled_reason": t.Health.DisabledReason, "paused_by_customer": t.pausedByCustomer, "created_at": t.CreatedAt,
		"certificate_expires_at": t.Private.TLS.expiry(),
	}
	for i, c := range columns {
		args[columnNames[i]] = c.argument(&t.Endpoint)
	}
	err = tx.QueryRow(ctx, saveTarget, args).Scan(&t.UpdatedAt)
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
