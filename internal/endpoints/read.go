package endpoints

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/auth/audit"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

// Get returns one endpoint with its health.
func (s *Store) Get(ctx context.Context, reach access.Reach, id ids.Endpoint) (Endpoint, error) {
	t, err := s.find(ctx, s.pools.General, reach, id, "")
	if err != nil {
		return Endpoint{}, err
	}
	err = addHealth(ctx, s.pools.General, &t.Endpoint)
	return t.shownTo(reach), err
}

// Secret reveals the endpoint's signing secret.
func (s *Store) Secret(ctx context.Context, by access.Actor, id ids.Endpoint) (string, error) {
	t, err := s.find(ctx, s.pools.General, by.Reach, id, "")
	if err != nil {
		return "", err
	}
	if err := audit.Write(ctx, s.pools.General, t.audited(by, "endpoint.reveal_secret", "")); err != nil {
		return "", err
	}
	return t.Private.Secret.Reveal(), nil
}

// StateOf returns the state and tenant of an endpoint in reach, deleted or not.
func (s *Store) StateOf(ctx context.Context, reach access.Reach, id ids.Endpoint) (state State, tenant string, err error) {
	err = s.pools.General.QueryRow(ctx, `SELECT state, tenant FROM postrider.endpoints WHERE id = $1 AND tenant = coalesce($2, tenant)`,
		id, reach).Scan(&state, &tenant)
	if errors.Is(err, pgx.ErrNoRows) {
		err = problem.NotFound(id)
	}
	return state, tenant, err
}

// ParseURL checks an address by the rules for an endpoint's.
func (s *Store) ParseURL(text string) (URL, error) { return ParseURL("url", text, s.rules.AllowHTTP) }

// Filter narrows a list of endpoints. Empty fields match all.
type Filter struct {
	Tenant string
	State  string
	Text   string // in the URL, name or description
	page.Span
}

// List returns endpoints with their health, newest first.
func (s *Store) List(ctx context.Context, reach access.Reach, filter Filter, request page.Request) (list page.Of[Endpoint], err error) {
	query := page.Query[Endpoint]{
		Select: selectTargets,
		Key:    "id",
		ID:     func(e Endpoint) [16]byte { return e.ID },
		Scan:   s.scanFor(reach),
	}
	query.Where.And("state <> 'deleted'")
	filter.Narrow(&query.Where, "id")
	if err := reach.Narrow(&query.Where, "tenant", filter.Tenant); err != nil {
		return list, err
	}
	if filter.State != "" {
		state, err := input.Choice("state", filter.State, Active, Paused, Disabled)
		if err != nil {
			return list, err
		}
		query.Where.And("state = ?", state)
	}
	if err := s.narrowByText(ctx, &query.Where, filter.Text); err != nil {
		return list, err
	}
	if list, err = query.Read(ctx, s.pools.General, request); err != nil {
		return list, err
	}
	return list, s.addHealthToAll(ctx, list.Data)
}

func (s *Store) scanFor(reach access.Reach) pgx.RowToFunc[Endpoint] {
	return func(row pgx.CollectableRow) (Endpoint, error) {
		t, err := s.scan(row)
		return t.shownTo(reach), err
	}
}

// Addresses returns those of the endpoints that are not deleted, if the reach
// sees the tokens in URLs. Otherwise it returns none.
func (s *Store) Addresses(ctx context.Context, from db.Querier, reach access.Reach, wanted []ids.Endpoint) (map[ids.Endpoint]Address, error) {
	if !reach.SeesURLTokens() || len(wanted) == 0 {
		return nil, nil
	}
	found, err := db.Collect(ctx, from, s.scan, selectTargets+` WHERE id = ANY ($1) AND tenant = coalesce($2, tenant) AND state <> 'deleted'`, wanted, reach)
	if err != nil {
		return nil, fmt.Errorf("read endpoints' URLs: %w", err)
	}
	addresses := make(map[ids.Endpoint]Address, len(found))
	for _, t := range found {
		addresses[t.ID] = t.Address()
	}
	return addresses, nil
}

// scanMasked is scanFor with the tokens in URLs masked for every reader.
func (s *Store) scanMasked(reach access.Reach) pgx.RowToFunc[Endpoint] {
	return func(row pgx.CollectableRow) (Endpoint, error) {
		t, err := s.scan(row)
		return t.withholdFrom(reach), err
	}
}

func (s *Store) addHealthToAll(ctx context.Context, endpoints []Endpoint) error {
	all := make([]*Endpoint, len(endpoints))
	for i := range endpoints {
		all[i] = &endpoints[i]
	}
	return addHealth(ctx, s.pools.General, all...)
}
