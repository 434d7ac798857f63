// Package outbox moves on the events that producers wrote with the SQL function
// postrider.publish, inside their own transactions. They take the same road as
// any other event. Those that are refused on it are kept, with the reason.
//
// Each tenant's rows move by themselves, a chunk at a time and in the order of
// writing, so a tenant whose events are slow or stuck holds up no other.
package outbox

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"example.com/postrider/delivery/publish"
	"example.com/postrider/internal/observe/metrics"
	"example.com/postrider/internal/pg/batch"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/share/capacity"
)

// Interval is how often a node looks for rows. Nodes poll, because a NOTIFY would
// make producers' commits queue for one lock, and would rule out prepared transactions.
const Interval = 100 * time.Millisecond

const (
	maxMoving = 1000     // tenants at once
	maxMemory = 16 << 20 // for their chunks
)

// Mover empties the outbox.
type Mover struct {
	id        uuid.UUID
	pools     *db.Pools
	publisher *publish.Publisher
	metrics   *metrics.Metrics
	log       *slog.Logger

	memory      *capacity.Capacity
	loads       *batch.Batcher[chunk, []row]
	settlements *batch.Batcher[settlement, struct{}]

	life  context.Context
	end   context.CancelFunc
	moves sync.WaitGroup
	ended chan struct{} // has a value once a move has ended since the last look

	stepping sync.Mutex
	after    string // the tenant that the next look goes on from

	mu     sync.Mutex
	moving map[string]struct{}
	warned time.Time
}

// NewMover returns a mover, which does nothing until Step or Flush is called.
func NewMover(pools *db.Pools, publisher *publish.Publisher, metrics *metrics.Metrics, log *slog.Logger) *Mover {
	m := &Mover{
		id: uuid.New(), pools: pools, publisher: publisher, metrics: metrics, log: log,
		memory: capacity.New(maxMemory), ended: make(chan struct{}, 1), moving: map[string]struct{}{},
	}
	m.loads = batch.New(batch.Config[chunk, []row]{
		Flush: m.load, Tenant: func(c chunk) string { return c.Tenant }, Weight: chunk.weight, MaxWeight: 2 * chunkBytes,
	})
	m.settlements = batch.New(batch.Config[settlement, struct{}]{
		Flush: m.settle, Tenant: func(s settlement) string { return s.tenant }, Weight: settlement.weight, MaxWeight: 2 * chunkRows,
	})
	m.life, m.end = context.WithCancel(context.Background())
	return m
}

// StoreLimit tells the SQL function the publisher's payload limit.
func (m *Mover) StoreLimit(ctx context.Context) error {
	if _, err := m.pools.Work.Exec(ctx, `UPDATE postrider.limits SET max_payload = $1 WHERE max_payload <> $1`, int64(m.publisher.MaxPayload())); err != nil {
		return fmt.Errorf("store the payload limit: %w", err)
	}
	return nil
}

// Step starts a move for each tenant that has rows and no move. If any is under
// way it waits for one to end, or for an interval, and reports true.
func (m *Mover) Step(ctx context.Context) (busy bool, err error) {
	m.stepping.Lock()
	defer m.stepping.Unlock()
	m.mu.Lock()
	moving := slices.AppendSeq([]string{}, maps.Keys(m.moving))
	m.mu.Unlock()
	chunks, err := m.claim(ctx, moving)
	if err != nil || len(moving)+len(chunks) == 0 {
		return false, err
	}
	for _, c := range chunks {
		m.start(c)
	}
	select {
	case <-m.ended:
	case <-time.After(Interval):
	case <-ctx.Done():
	}
	return true, ctx.Err()
}

func (m *Mover) start(c chunk) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.moving[c.Tenant] = struct{}{}
	m.moves.Go(func() {
		if err := m.move(m.life, c); err != nil {
			m.stumble(c.Tenant, err)
		}
		m.mu.Lock()
		defer m.mu.Unlock()
		delete(m.moving, c.Tenant)
		select {
		case m.ended <- struct{}{}:
		default:
		}
	})
}

// stumble makes a tenant wait after an error. Its rows are still in the outbox.
func (m *Mover) stumble(tenant string, err error) {
	m.mu.Lock()
	if m.life.Err() == nil && time.Since(m.warned) > 30*time.Second {
		m.log.Warn("cannot move a tenant's outbox rows yet", "tenant", tenant, "error", err)
		m.warned = time.Now()
	}
	m.mu.Unlock()
	select {
	case <-time.After(time.Second):
	case <-m.life.Done():
	}
}

// Stop ends the moves under way, once no more steps are taken.
func (m *Mover) Stop() {
	m.stepping.Lock()
	defer m.stepping.Unlock()
	m.end()
	m.moves.Wait()
}
