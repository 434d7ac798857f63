package publish

import (
	"context"

	"example.com/postrider/internal/access"
)

// MaxBatch is how many events one request may hold.
const MaxBatch = 1000

// sliceWeight bounds what one caller puts into a commit that others share.
const sliceWeight = 512 << 10

// Item is one event of a batch, and what became of it. One that comes with an
// error is left alone.
type Item struct {
	Event   Event
	Receipt Receipt
	Err     error
}

// PublishAll stores events in order, and fills in each item. A bad one fails
// alone. If the node cannot go on, all that are left fail, so that no event
// overtakes another; the error is returned instead if none had been answered.
func (p *Publisher) PublishAll(ctx context.Context, reach access.Reach, items []Item) error {
	return p.publishAll(ctx, items, func(e Event) (*submission, error) { return p.admit(reach, e) })
}

// PublishAccepted is PublishAll for events that were committed elsewhere
// first. It is too late to ask their producer to wait, so a backlog refuses none.
// Alerts come this way too; the SQL function keeps producers out of their tenant.
func (p *Publisher) PublishAccepted(ctx context.Context, items []Item) error {
	return p.publishAll(ctx, items, func(e Event) (*submission, error) { return p.checkWithSchema(access.Everyone(), e) })
}

func (p *Publisher) publishAll(ctx context.Context, items []Item, admit func(Event) (*submission, error)) error {
	var events group
	var places []*Item
	for i := range items {
		if item := &items[i]; item.Err == nil {
			var s *submission
			if s, item.Err = admit(item.Event); item.Err == nil {
				events, places = append(events, s), append(places, item)
			}
		}
	}

	for done := 0; done < len(events); {
		slice := events[done:].first(sliceWeight)
		results, err := p.submit(ctx, slice)
		if err != nil && done == 0 {
			return err
		}
		if err != nil {
			for _, item := range places[done:] {
				item.Err = err
			}
			break
		}
		for i, stored := range results {
			places[done+i].Receipt, places[done+i].Err = stored.Receipt, stored.err
		}
		done += len(slice)
	}
	return nil
}

// first returns the events at the start that weigh no more than limit, and at least one.
func (g group) first(limit int) group {
	for n := range g {
		if limit -= g[n : n+1].weight(); limit < 0 && n > 0 {
			return g[:n]
		}
	}
	return g
}
