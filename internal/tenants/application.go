package tenants

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

// AppPrefix leads every application's id.
const AppPrefix = "app_"

// Application is what Svix's API calls a tenant by. Every tenant has one, but that of Postrider's alerts.
type Application struct {
	AppID string
	UID   string // may be empty
}

// uidSQL is a tenant's uid. Until Svix's API writes one it is the tenant's id, unless that would find another application.
const uidSQL = `CASE WHEN app_id IS NOT NULL THEN uid
	WHEN (SELECT true FROM postrider.tenants AS other WHERE other.uid = tenants.id) IS NULL THEN id END`

// applicationOf takes the stored id, which a tenant lacks until Svix's API writes it.
func applicationOf(t Tenant, appID, uid *string) Application {
	return Application{AppID: *cmp.Or(appID, new(appIDOf(t.firstUse))), UID: *cmp.Or(uid, new(string))}
}

func appIDOf(firstUse [16]byte) string { return AppPrefix + hex.EncodeToString(firstUse[:]) }

// Position is the tenant's place in a [Store.Walk].
func (t Tenant) Position() uuid.UUID { return uuid.UUID(t.firstUse) }

// Walk returns a stretch of the tenants in reach.
func (s *Store) Walk(ctx context.Context, reach access.Reach, walk page.Walk) ([]Tenant, error) {
	query := page.Query[Tenant]{Select: selectTenants, Key: "first_use", Scan: scanFor(reach)}
	query.Where.And("NOT closing AND id <> ?", access.SystemTenant)
	if err := reach.Narrow(&query.Where, "id", ""); err != nil {
		return nil, err
	}
	return query.Walk(ctx, s.pools.General, walk)
}

// Resolve returns the id of the tenant in reach that has the name as its
// application's id, as its uid or as its own id, in that order.
func (s *Store) Resolve(ctx context.Context, reach access.Reach, name string) (string, error) {
	return resolveOpen(ctx, s.pools.General, reach, name)
}

func resolveOpen(ctx context.Context, from db.Querier, reach access.Reach, name string) (string, error) {
	found, err := resolve(ctx, from, reach, name)
	if err == nil && (found.tenant == "" || found.closing) {
		return "", noApplication(name)
	}
	return found.tenant, err
}

func noApplication(name string) error {
	return problem.New(http.StatusNotFound, "not_found", "there is no application %q", input.Excerpt(name))
}

// holder is who has a name. It is zero if nobody does.
type holder struct {
	tenant  string
	closing bool
}

func resolve(ctx context.Context, from db.Querier, reach access.Reach, name string) (found holder, _ error) {
	if _, fault := input.Name("name", name); fault != nil {
		return found, nil //nolint:nilerr // What cannot be stored names nothing.
	}
	var firstUse *uuid.UUID
	if digits, ok := strings.CutPrefix(name, AppPrefix); ok {
		if id, err := uuid.Parse(digits); err == nil && appIDOf(id) == name {
			firstUse = &id
		}
	}
	err := from.QueryRow(ctx, `
		SELECT id, closing FROM (
			SELECT id, closing, 1 AS rank FROM postrider.tenants WHERE app_id = $1
			UNION ALL SELECT id, closing, 2 FROM postrider.tenants WHERE first_use = $2 AND app_id IS NULL
			UNION ALL SELECT id, closing, 3 FROM postrider.tenants WHERE uid = $1
			UNION ALL SELECT id, closing, 4 FROM postrider.tenants WHERE id = $1) AS named
		WHERE id = coalesce($3, id) AND id <> $4 ORDER BY rank LIMIT 1`, name, firstUse, reach, access.SystemTenant).Scan(&found.tenant, &found.closing)
	if err != nil && !errors.Is(err, pgx.ErrNoRows) {
		return found, fmt.Errorf("find application: %w", err)
	}
	return found, nil
}
