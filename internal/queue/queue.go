// Package queue owns the deliveries and the lanes that they wait in. Every write
// to either is a named step here:
//
//	add.go      a publish adds events and their deliveries
//	record.go   an attempt's outcome is stored
//	common.go   attempts share their URL and their usual headers
//	finished.go a line's indexes let go of what has finished
//	resend.go   a person resends, discards or checks a delivery
//	run.go      a run resends or discards a slice of its list
//	park.go     a recovery keeps pending deliveries back until their turn
//	tidy.go     a lane hurries, marks or retires its backlog
//	aside.go    a lane takes what is held back out of its line, and brings it back
//	schedule.go a lane admits what was scheduled, and discards what has expired
//	recall.go   a recall or a bulk discard takes deliveries back
//	payload.go  retention takes payloads and answers before their events
//	remove.go   retention and erasure take deliveries away
//	pull.go     a subscriber leases deliveries; pull_end.go ends the leases
//	wake.go     whoever gives a lane work wakes it, in the same transaction
//	claim.go    a job takes a lane, and releases it
//	sweep.go    a lane that needs a job gets one
//
// A lane is asleep, queued behind a River job, or running on one node.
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
	"example.com/postrider/internal/share/turns"
	"example.com/postrider/internal/values/ids"
)

// River's queues. Each kind of work has its own, so that none takes another's workers.
const (
	LaneJobs  = "lanes"
	RunJobs   = "runs"
	ChoreJobs = "chores"
	MailJobs  = "mail"
)

// Args are the arguments of a River job that means "serve this endpoint".
type Args struct {
	Endpoint ids.Endpoint `json:"endpoint_id"`
}

// Kind implements river.JobArgs.
func (Args) Kind() string { return "lane" }

// InsertOpts gives the job one attempt: the sweep, not River, replaces a lost one.
func (Args) InsertOpts() river.InsertOpts { return river.InsertOpts{Queue: LaneJobs, MaxAttempts: 1} }

// Store reads and writes deliveries and lanes.
type Store struct {
	pools    *db.Pools
	jobs     *river.Client[pgx.Tx]
	log      *slog.Logger
	running  running
	unserved chan Offer
	wakings  *batch.Batcher[[]seenLane, struct{}]
	nudges   *batch.Batcher[[]int64, struct{}]

	pullTurns *turns.Gate // keeps pulls to a share of Path's connections
	pullNews  *batch.Batcher[[]string, struct{}]
	tellPulls func(PullNews)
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
	s := &Store{pools: pools, jobs: jobs, log: log, unserved: make(chan Offer), pullTurns: turns.NewGate(3, 1), tellPulls: func(PullNews) {}}
	s.pullNews = batch.New(batch.Config[[]string, struct{}]{Flush: s.sendPullNews, MaxWeight: 1000})
	s.wakings = batch.New(batch.Config[[]seenLane, struct{}]{
		Flush: s.queueWoken, Tenant: func(woken []seenLane) string { return woken[0].Endpoint.String() },
		Weight: func(woken []seenLane) int { return len(woken) }, MaxWeight: sweepChunk, Rest: 3, MaxRest: 20 * time.Millisecond,
	})
	s.nudges = batch.New(batch.Config[[]int64, struct{}]{Flush: s.sendNudges, MaxWeight: 1000})
	return s, nil
}

// Jobs is the client that inserts River jobs. Every role has one.
func (s *Store) Jobs() *river.Client[pgx.Tx] { return s.jobs }
