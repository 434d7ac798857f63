// Package lanes owns the lane: an endpoint's own queue, and the row that says
// who serves it. A lane is asleep, queued behind a River job, or running on one
// node. Whoever gives it work wakes it in the same transaction.
package queue

import (
	"fmt"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

	"example.com/postrider/internal/pg/batch"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
)

// River's queues. Each kind of work has its own, so that none takes another's workers.
const (
	Queue      = "lanes"
	RunQueue   = "runs"
	ChoreQueue = "chores"
)

// Args are the arguments of a River job that means "serve this endpoint".
type Args struct {
	Endpoint ids.Endpoint `json:"endpoint_id"`
}

// Kind implements river.JobArgs.
func (Args) Kind() string { return "lane" }

// InsertOpts gives the job one attempt: the sweep, not River, replaces a lost one.
func (Args) InsertOpts() river.InsertOpts { return river.InsertOpts{Queue: Queue, MaxAttempts: 1} }

// Priority orders the due deliveries of a lane, lowest first.
type Priority int16

// The priorities, as stored in deliveries.priority.
const (
	Test Priority = iota // sent whatever the endpoint's state
	Now                  // a waiting delivery that a person hurried: it passes holds and the breaker
	Live
	Bulk       // a bulk resend, which fresh events do not wait behind
	Priorities = iota
)

// Store reads and writes lane rows.
type Store struct {
	pools     *db.Pools
	jobs      *river.Client[pgx.Tx]
	log       *slog.Logger
	running   running
	vacancies chan Offer
	wakings   *batch.Batcher[[]sighting, struct{}]
	nudges    *batch.Batcher[[]int64, struct{}]
}

// NewStore returns the node's one Store.
func NewStore(pools *db.Pools, log *slog.Logger) (*Store, error) {
	// This client only inserts. River drops a NOTIFY that follows another
	// within the cooldown, so it gets the shortest there is.
	jobs, err := river.NewClient(riverpgxv5.New(pools.Jobs), &river.Config{
		Schema: db.Schema, Logger: log, FetchCooldown: time.Millisecond,
	})
	if err != nil {
		return nil, fmt.Errorf("make River client: %w", err)
	}
	s := &Store{pools: pools, jobs: jobs, log: log, vacancies: make(chan Offer)}
	s.wakings = batch.New(batch.Config[[]sighting, struct{}]{
		Flush: s.queueWoken, Tenant: func(woken []sighting) string { return woken[0].Endpoint.String() },
		Weight: func(woken []sighting) int { return len(woken) }, MaxWeight: sweepChunk, MaxRest: 20 * time.Millisecond,
	})
	s.nudges = batch.New(batch.Config[[]int64, struct{}]{Flush: s.notify, MaxWeight: 1000})
	return s, nil
}

// Jobs is the client that inserts River jobs. Every role has one.
func (s *Store) Jobs() *river.Client[pgx.Tx] { return s.jobs }
