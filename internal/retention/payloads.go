package retention

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/postrider/delivery/resend"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
)

// settleTime is how long after the time in its id an event is sure to be stored, whatever its node's clock says.
const settleTime = time.Hour

// Payloads removes payloads and stored answers before their events.
//
// It walks the events in id order from a stored position, so publishing and delivery
// write nothing for it. An event whose payload it must leave goes in kept_payloads.
// There a finished one waits for its time, and a lap looks for those that have finished since.
// Nothing stored depends on how long payloads are kept, so that can change at any time.
type Payloads struct {
	pool *pgxpool.Pool
	keep time.Duration
}

// NewPayloads returns a remover of the payloads that have not been needed for
// as long as keep. Those of several nodes take turns, a chunk at a time.
func NewPayloads(pool *pgxpool.Pool, keep time.Duration) *Payloads {
	return &Payloads{pool: pool, keep: keep}
}

// Run removes for up to one turn. Each source of events gets a chunk in turn, so a full table holds up none.
func (p *Payloads) Run(ctx context.Context) error {
	sources := []source{new(lap).next, lapsedSince, comeOfAge}
	for deadline := time.Now().Add(turn); len(sources) > 0 && time.Now().Before(deadline); {
		more, err := p.step(ctx, sources[0])
		if err != nil {
			return fmt.Errorf("remove old payloads: %w", err)
		}
		if more {
			sources = append(sources, sources[0])
		}
		sources = sources[1:]
	}
	return nil
}

// A source finds a chunk of events, has the step sift it, and reports whether it has more.
type source func(context.Context, *payloadStep) (more bool, err error)

// payloadStep is one transaction, which commits its work and the positions together.
type payloadStep struct {
	tx          pgx.Tx
	now, cutoff time.Time
	positions
}

type positions struct{ settled, front, lap ids.Event }

func (p *Payloads) step(ctx context.Context, next source) (more bool, err error) {
	err = db.Tx(ctx, p.pool, func(tx pgx.Tx) error {
		more = false
		if held, err := resend.TryHoldStarts(ctx, tx); !held {
			return err
		}
		// Without fresh statistics the planner would read or sort a whole table for each chunk.
		if _, err := tx.Exec(ctx, `SET LOCAL enable_seqscan = off; SET LOCAL enable_sort = off; SET LOCAL jit = off`); err != nil {
			return err
		}
		s := payloadStep{tx: tx}
		if err := tx.QueryRow(ctx, `SELECT now(), settled, front, lap FROM postrider.payload_walk`).Scan(&s.now, &s.settled, &s.front, &s.lap); err != nil {
			return err
		}
		s.cutoff = s.now.Add(-p.keep)
		before := s.positions
		if more, err = next(ctx, &s); err != nil || s.positions == before {
			return err
		}
		_, err := tx.Exec(ctx, `UPDATE postrider.payload_walk SET settled = $1, front = $2, lap = $3`, [16]byte(s.settled), [16]byte(s.front), [16]byte(s.lap))
		return err
	})
	return more, err
}

// comeOfAge takes the events that are old enough. Ids are not in commit order, so where the
// front passes events that are younger than settleTime, a second position follows it once.
func comeOfAge(ctx context.Context, s *payloadStep) (bool, error) {
	if more, err := s.advance(ctx, &s.settled, s.now.Add(-max(settleTime, s.now.Sub(s.cutoff)))); more || err != nil {
		return more, err
	}
	if s.front.Compare(s.settled) < 0 {
		s.front = s.settled
	}
	return s.advance(ctx, &s.front, s.cutoff)
}

// advance moves a position one chunk towards a time.
func (s *payloadStep) advance(ctx context.Context, position *ids.Event, until time.Time) (more bool, _ error) {
	events, more, err := s.chunk(ctx, `SELECT id FROM postrider.events WHERE id > $1 AND id < $2 ORDER BY id`, [16]byte(*position), ids.FirstAt(until))
	if err != nil || len(events) == 0 {
		return false, err
	}
	*position = events[len(events)-1]
	_, err = s.sift(ctx, events)
	return more, err
}

// lapsedSince takes the events that had finished too lately when they were last seen.
func lapsedSince(ctx context.Context, s *payloadStep) (bool, error) {
	events, more, err := s.chunk(ctx, `SELECT event_id FROM postrider.kept_payloads WHERE finished_at < $1 ORDER BY finished_at`, s.cutoff)
	if err != nil || len(events) == 0 {
		return false, err
	}
	_, err = s.sift(ctx, events)
	return more, err
}

// lap goes round the events whose payloads were needed. It writes nothing for those that still are.
type lap struct{ idle int }

func (l *lap) next(ctx context.Context, s *payloadStep) (bool, error) {
	events, more, err := s.chunk(ctx, `
		SELECT event_id FROM postrider.kept_payloads WHERE finished_at = 'infinity' AND event_id > $1 ORDER BY event_id`, [16]byte(s.lap))
	if s.lap = (ids.Event{}); err != nil || len(events) == 0 {
		return false, err
	}
	if more {
		s.lap = events[len(events)-1]
	}
	changed, err := s.sift(ctx, events)
	if 10*changed < len(events) {
		l.idle++
	}
	return more && l.idle < idleChunks, err
}

// chunk returns the first events of a query: fewer if they have many deliveries, or large
// payloads, of which 8 KiB weigh as much as a delivery. It reports whether more may follow.
func (s *payloadStep) chunk(ctx context.Context, query string, args ...any) (events []ids.Event, more bool, err error) {
	var found int
	err = s.tx.QueryRow(ctx, fmt.Sprintf(`
		SELECT array_agg(id) FILTER (WHERE total - weight < %d), count(*) FROM (
			SELECT *, sum(weight) OVER (ROWS UNBOUNDED PRECEDING) AS total FROM (
				SELECT id, coalesce((SELECT delivery_count + payload_size / 8192 FROM postrider.events WHERE events.id = next.id), 0) AS weight
				FROM (%s LIMIT %d) AS next (id) OFFSET 0) AS weighed) AS summed`, chunkDeliveries, query, chunkEvents), args...).Scan(&events, &found)
	return events, found == chunkEvents || found > len(events), err
}
