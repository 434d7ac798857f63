package endpoints

import (
	"context"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/access"
	"example.com/postrider/internal/ids"
	"example.com/postrider/internal/input"
	"example.com/postrider/internal/page"
)

// Get returns one endpoint with its health.
func (s *Store) Get(ctx context.Context, reach access.Reach, id ids.Endpoint) (Endpoint, error) {
	t, err := s.find(ctx, s.pools.General, reach, id, "")
	if err != nil {
		return Endpoint{}, err
	}
	err = addHealth(ctx, s.pools.General, &t.Endpoint)
	return t.Endpoint, err
}

// Secret reveals the endpoint's signing secret.
func (s *Store) Secret(ctx context.Context, by access.Actor, id ids.Endpoint) (string, error) {
	t, err := s.find(ctx, s.pools.General, by.Reach, id, "")
	if err != nil {
		return "", err
	}
	return t.Private.Secret.Reveal(), nil
}

// Filter narrows a list of endpoints. Empty fields match all.
type Filter struct {
	Tenant string
	State  string
	page.Span
}

// List returns endpoints with their health, newest first.
func (s *Store) List(ctx context.Context, reach access.Reach, filter Filter, request page.Request) (list page.Of[Endpoint], err error) {
	query := page.Query[Endpoint]{
		Select: selectTargets,
		Key:    "id",
		ID:     func(e Endpoint) [16]byte { return e.ID },
		Scan: func(row pgx.CollectableRow) (Endpoint, error) {
			t, err := s.scan(row)
			return t.Endpoint, err
		},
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
	if list, err = query.Read(ctx, s.pools.General, request); err != nil {
		return list, err
	}
	listed := make([]*Endpoint, len(list.Data))
	for i := range list.Data {
		listed[i] = &list.Data[i]
	}
	return list, addHealth(ctx, s.pools.General, listed...)
}
