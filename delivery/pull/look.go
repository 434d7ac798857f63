package pull

import (
	"context"
	"errors"
	"time"

	"example.com/postrider/delivery/lane"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/share/intake"
)

const (
	// maxAnswer bounds the bodies of one answer, unless its first alone is larger.
	maxAnswer = 4 << 20
	// copies is how often a body is in memory: as it is loaded, as text, and as JSON.
	copies = 3
)

var errOutdated = errors.New("the endpoint or the pauses have changed")

// found is the leases that a look took, or else how long there will be nothing.
type found struct {
	queue.Grant
	seenAt time.Time // by this node's clock, no later than the read
	idle   idle
}

// look leases what may go now.
func (s *Service) look(ctx context.Context, c *call) (result found, err error) {
	select {
	case c.room.turn <- struct{}{}:
		defer func() { <-c.room.turn }()
	case <-ctx.Done():
		return result, ctx.Err()
	}
	news := s.rooms.listen(c.room)
	// A new pull always looks for itself, as its caller may know of a publish whose news is still on its way.
	if last := c.room.idle; c.hasWaited && last.news == news && time.Now().Before(last.until) {
		return found{idle: last}, c.see(last.endpoint)
	}
	for err = c.see(c.endpoint); err == nil; err = s.reread(ctx, c.Subscriber, c.endpoint.ID) {
		takeBack := intake.Mark(ctx)
		var view queue.View
		err = s.config.Queue.LockPulls(ctx, c.Tenant(), c.endpoint.ID, func(ctx context.Context, tx *queue.PullTx) (err error) {
			takeBack()
			result, view, err = c.lease(ctx, tx)
			return err
		})
		if errors.Is(err, errOutdated) {
			continue
		}
		if c.room.idle = (idle{}); err == nil && len(result.Deliveries) == 0 {
			result.idle.news, result.idle.endpoint = news, c.endpoint
			c.room.idle = result.idle
			s.rooms.saw(c.room, view)
		}
		break
	}
	return result, err
}

// lease is a look's transaction.
func (c *call) lease(ctx context.Context, tx *queue.PullTx) (result found, view queue.View, err error) {
	now, pull := tx.Leases.At, lane.NewPull(lane.Endpoint{Target: c.endpoint.Target, Row: tx.Row}, tx.Leases)
	result.seenAt = time.Now()
	if view, err = tx.Read(ctx, pull.Read()); err != nil {
		return result, view, err
	}
	if view.Revision != c.endpoint.Revision || pull.Outdated(view) {
		return result, view, errOutdated
	}
	chosen, next := pull.Choose(view, c.Max)
	if chosen, err = admit(ctx, chosen); err != nil {
		return result, view, err
	}
	result.idle.until = result.seenAt.Add(min(next.Sub(now), time.Hour))

	var wakeBy time.Time
	if len(chosen) > 0 {
		result.Grant = queue.Grant{Deliveries: chosen, StartedAt: now, EndsAt: now.Add(time.Duration(c.Lease)), ShapeID: c.endpoint.Private.ShapeID}
		if err := tx.Lease(ctx, result.Grant); err != nil {
			return result, view, err
		}
		pull.Leased(chosen)
		wakeBy = result.EndsAt
	}
	if pull.Untidy(view) {
		wakeBy = now
	}
	if err := tx.NotePull(ctx); err != nil || wakeBy.IsZero() {
		return result, view, err
	}
	return result, view, tx.Wake(ctx, queue.PullChange{Flow: pull.Flow(), WakeBy: wakeBy})
}

// admit keeps as many as fit in an answer, and in the node's intake. It fails if not even the first does.
func admit(ctx context.Context, chosen []queue.Waiting) ([]queue.Waiting, error) {
	var bytes int64
	for i, d := range chosen {
		if bytes += d.Size; i > 0 && bytes > maxAnswer {
			return chosen[:i], nil
		}
		switch err := intake.Add(ctx, copies*int(lane.Weight(d))); {
		case err == nil:
		case i == 0:
			return nil, err
		default:
			return chosen[:i], nil
		}
	}
	return chosen, nil
}
