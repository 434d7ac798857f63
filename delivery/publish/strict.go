package publish

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/values/problem"
)

// maxSuggestions is for how many of a batch's unknown types the catalogue is searched for a near one.
const maxSuggestions = 10

// refuseUnknownTypes is strict mode. It gives a refusal and no error, as the repeat of a stored event is still a duplicate.
func (p *Publisher) refuseUnknownTypes(ctx context.Context, reach access.Reach, events group) error {
	if !p.config.StrictTypes {
		return nil
	}
	refusals := map[string]*problem.Error{}
	for _, s := range events {
		if s.Tenant != access.SystemTenant && !p.config.Catalogue.Has(s.Type) {
			refusals[s.Type] = nil
		}
	}
	if len(refusals) == 0 {
		return nil
	}
	unknown := slices.Sorted(maps.Keys(refusals))
	if err := p.catchUpOn(ctx, unknown); err != nil {
		return err
	}
	for i, name := range slices.DeleteFunc(unknown, p.config.Catalogue.Has) {
		closest := ""
		if i < maxSuggestions {
			closest = p.config.Catalogue.Closest(reach, name)
		}
		refusals[name] = unknownType(name, closest)
	}
	for _, s := range events {
		if refusal := refusals[s.Type]; refusal != nil && s.Tenant != access.SystemTenant {
			s.refusal = refusal
		}
	}
	return nil
}

// catchUpOn refreshes the catalogue if another node has just added one of the types, so that its schema holds too.
func (p *Publisher) catchUpOn(ctx context.Context, types []string) error {
	var added bool
	if err := p.config.Pools.Path.QueryRow(ctx, `SELECT EXISTS (SELECT FROM postrider.event_types WHERE name = ANY ($1))`, types).Scan(&added); err != nil {
		return fmt.Errorf("look for new event types: %w", err)
	}
	if !added {
		return nil
	}
	return p.config.Catalogue.Refresh(ctx)
}

func unknownType(name, closest string) *problem.Error {
	mend := "check its spelling, or add it"
	if closest != "" {
		mend = fmt.Sprintf("did you mean %q?", closest)
	}
	refusal := problem.Invalid("type", "is %q, which is not in the catalogue: %s", name, mend)
	refusal.Code = "unknown_type"
	return refusal
}
