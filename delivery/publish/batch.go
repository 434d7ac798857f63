package publish

import (
	"context"
	"time"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/share/intake"
)

// MaxBatch is how many events one request may hold.
const MaxBatch = 1000

// EventOverhead is about the memory that an event takes on its way, beside its payload.
const EventOverhead = 1 << 10

// Item is one event of a batch, and what became of it. One that comes with an
// error is left alone.
type Item struct {
	Event   Event
	Receipt Receipt
	Err     error
}

// PublishAll stores each tenant's events in order, and fills in each item. A bad
// one fails alone. If the node cannot go on with a tenant's events, all that are left
// fail, so that none overtakes another; the error is returned instead if none had been answered.
func (p *Publisher) PublishAll(ctx context.Context, reach access.Reach, items []Item) error {
	events := checkItems(items, func(e Event) (*submission, error) { return p.checkProducers(reach, e) })
	if len(events) == 0 {
		return nil
	}
	account, mixed := events[0].Tenant, events.mixed()
	if mixed {
		account = mixedAccount(events)
	}
	ctx, err := intake.Admit(ctx, account)
	if err == nil {
		err = intake.Add(ctx, len(events)*EventOverhead)
	}
	if err == nil {
		err = p.refuseUnknownTypes(ctx, reach, events)
	}
	if err != nil {
		return err
	}
	if mixed {
		return p.publishMixed(ctx, items, events)
	}
	results, err := p.submit(ctx, events, time.Time{})
	if len(results) == 0 {
		return err
	}
	fillIn(items, events, results, err)
	return nil
}

// fillIn gives the first events' items their results, and the rest the error.
func fillIn(items []Item, events group, results []result, err error) {
	for i, s := range events {
		if item := &items[s.place]; i < len(results) {
			item.Receipt, item.Err = results[i].Receipt, results[i].err
		} else {
			item.Err = err
		}
	}
}

// PublishAccepted is PublishAll for one tenant's events that were committed elsewhere first.
// It is too late to ask their producer to wait, so a backlog refuses none.
// Alerts come this way too; the SQL function keeps producers out of their tenant.
//
// It stops early after an error, or once it has stored some and enough has
// passed. It returns how many of the items, from the start, it has filled in.
func (p *Publisher) PublishAccepted(ctx context.Context, items []Item, enough time.Time) (answered int, err error) {
	events := checkItems(items, func(e Event) (*submission, error) { return p.check(access.Everyone(), e) })
	if err := p.refuseUnknownTypes(ctx, access.Everyone(), events); err != nil {
		return 0, err
	}
	results, err := p.submit(ctx, events, enough)
	fillIn(items, events[:len(results)], results, nil)
	if len(results) < len(events) {
		return events[len(results)].place, err
	}
	return len(items), nil
}

// checkItems returns the events that pass.
func checkItems(items []Item, check func(Event) (*submission, error)) (events group) {
	for i := range items {
		if item := &items[i]; item.Err == nil {
			var s *submission
			if s, item.Err = check(item.Event); item.Err == nil {
				s.place, events = i, append(events, s)
			}
		}
	}
	return events
}
