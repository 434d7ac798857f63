package endpoints

import (
	"cmp"
	"context"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
)

// draftURL stands in until a new endpoint is given its own.
const draftURL = "https://receiver.example/"

// Draft returns what Edit would make of an endpoint, or Create if the id is zero. It saves nothing.
// So it lets a customer try any setting, as a refusal would tell them whether they had guessed one that is withheld.
func (s *Store) Draft(ctx context.Context, by access.Actor, id ids.Endpoint, change Change) (*Target, error) {
	before, defaults, err := s.startOfDraft(ctx, by.Reach, id, change.Tenant)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(change.keepsTenant(before.Tenant), change.checkPrograms(ctx)); err != nil {
		return nil, err
	}
	if pulls := change.Pull.Value != nil && *change.Pull.Value; id.IsZero() && !pulls && textOrEmpty(change.URL.Value) == "" {
		change.URL = input.Set(draftURL)
	}
	after := before
	return &after, change.applyWithDefaults(&after, before, defaults, s.rules)
}

func (s *Store) startOfDraft(ctx context.Context, reach access.Reach, id ids.Endpoint, tenant string) (t Target, defaults Endpoint, err error) {
	if !id.IsZero() {
		if t, err = s.find(ctx, s.pools.General, reach, id, ""); err == nil {
			defaults, err = s.defaultsOf(ctx, s.pools.General, t.Tenant)
		}
		return t, defaults, err
	}
	if tenant, err = reach.Tenant(tenant); err != nil {
		return t, defaults, err
	}
	defaults, err = s.defaultsOf(ctx, s.pools.General, tenant)
	return blank(ids.New[ids.Endpoint](), tenant, defaults), defaults, err
}
