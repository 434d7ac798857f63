package publish

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"

	"example.com/postrider/internal/access"
	"example.com/postrider/internal/audit"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/ids"
	"example.com/postrider/internal/input"
	"example.com/postrider/internal/problem"
)

// Correction says how a copy differs from its original. All of it is optional.
type Correction struct {
	Endpoint       ids.Endpoint `json:"endpoint"` // else every endpoint that subscribes now
	Payload        input.Raw    `json:"payload"`
	IdempotencyKey string       `json:"idempotency_key"`
	Note           string       `json:"note"`
}

// Copy publishes an event again as a new one. It has a new id and key, so
// subscribers do not take it for a repeat.
func (p *Publisher) Copy(ctx context.Context, by access.Actor, id ids.Event, c Correction) (Receipt, error) {
	note, err := input.Prose("note", c.Note, input.MaxNote)
	if err != nil {
		return Receipt{}, err
	}
	reader := history.New(p.config.Pools.General)
	original, err := reader.Event(ctx, by.Reach, id)
	if err == nil && c.Payload == nil {
		c.Payload, err = reader.Payload(ctx, by.Reach, id)
	}
	if err == nil && !c.Endpoint.IsZero() {
		err = p.checkRecipient(ctx, original.Tenant, c.Endpoint)
	}
	if err != nil {
		return Receipt{}, err
	}
	s, err := p.admit(by.Reach, Event{
		Tenant: original.Tenant, Type: original.Type, Payload: c.Payload, Tags: original.Tags,
		CorrelationID: original.CorrelationID, IdempotencyKey: cmp.Or(c.IdempotencyKey, "copy-"+rand.Text()),
	})
	if err != nil {
		return Receipt{}, err
	}
	if s.IdempotencyKey == original.IdempotencyKey {
		return Receipt{}, problem.Invalid("idempotency_key", "is the original's, and a copy is a new event: give another, or leave it out")
	}
	s.copyOf, s.only, s.requestedBy = id, c.Endpoint, &by.Name
	stored, err := p.submitOne(ctx, s)
	if err != nil || stored.Duplicate {
		return stored.Receipt, err
	}
	return stored.Receipt, audit.Write(context.WithoutCancel(ctx), p.config.Pools.General, audit.Entry{
		Actor: by.Name, Action: "event.copy", Tenant: s.Tenant, Subject: id.String(), Detail: "as " + s.id.String(), Note: note,
	})
}

func (p *Publisher) checkRecipient(ctx context.Context, tenant string, id ids.Endpoint) error {
	routes, err := endpoints.ReadRoutes(ctx, p.config.Pools.General, []string{tenant})
	if err != nil {
		return err
	}
	at := slices.IndexFunc(routes.ByTenant[tenant], func(route endpoints.Route) bool { return route.ID == id })
	if at < 0 {
		return problem.Invalid("endpoint", "%s is not an endpoint of the event's tenant", id)
	}
	if routes.ByTenant[tenant][at].State == endpoints.Disabled {
		return problem.Conflict("endpoint_disabled", "endpoint %s is disabled: set its state to active, then send the copy", id)
	}
	return nil
}
