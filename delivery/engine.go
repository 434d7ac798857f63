// Package delivery gets accepted events to their endpoints.
//
// A River job means "serve this endpoint". Its worker, in job.go, takes the
// endpoint's lane for a turn, in turn.go. Package lane decides what to do, and
// this one does it: fetch what is due, make an attempt at each, record the outcomes,
// and sleep when nothing is due. One worker owns an endpoint at a time, so its
// limits are local decisions that hold on every node.
package delivery

import (
	"context"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"

	"example.com/postrider/delivery/attemptlog"
	"example.com/postrider/delivery/lane"
	"example.com/postrider/delivery/pull"
	"example.com/postrider/delivery/resend"
	"example.com/postrider/delivery/send"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/observe/tracing"
	"example.com/postrider/internal/pg/batch"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/pg/repeat"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/share/capacity"
	"example.com/postrider/internal/share/turns"
	"example.com/postrider/internal/values/ids"
)

// Limits bound what one node takes on.
type Limits struct {
	Lanes         int   // endpoints served at once
	OpenRequests  int64 // beyond the one that every lane may have
	PayloadMemory int64 // bytes, for deliveries from when they are loaded until their outcome is stored
	// StopTimeout is how long open requests may run on once Stop is called.
	StopTimeout time.Duration
}

// Mailer has River jobs of its own. Stop makes them end soon.
type Mailer interface {
	AddWorker(*river.Workers)
	Stop()
}

// Config is what an Engine works with.
type Config struct {
	Pools     *db.Pools
	Queue     *queue.Store
	Endpoints *endpoints.Store
	Sender    *send.Sender
	Resends   *resend.Service
	Pulls     *pull.Service
	Mail      Mailer
	Chores    []Chore
	Limits    Limits
	Reporter  attemptlog.Reporter
	Tracer    *tracing.Tracer
	Log       *slog.Logger
}

// Engine is a node's workers.
type Engine struct {
	config    Config
	lease     *queue.Lease
	jobs      *river.Client[pgx.Tx]
	resources lane.Resources

	// Every lane's reads and writes go through these, and share statements.
	takes         *batch.Batcher[queue.Claim, lane.Endpoint]
	reads         *batch.Batcher[queue.ReadRequest, queue.View]
	loads         *batch.Batcher[queue.LoadRequest, []queue.Loaded]
	largeLoads    *batch.Batcher[queue.LoadRequest, []queue.Loaded] // apart, so that small payloads never wait for them
	records       *batch.Batcher[queue.RecordRequest, []queue.Recorded]
	promptRecords *batch.Batcher[queue.RecordRequest, []queue.Recorded] // never rests
	releases      *batch.Batcher[queue.Release, bool]

	serving  atomic.Int64 // lanes
	shortage shortage
	stopping atomic.Bool
	life     context.Context // outlasts every job, so that outcomes can still be stored
	end      context.CancelFunc
	upkeep   *repeat.Group
}

// Start takes a lease and begins to serve lanes.
func Start(ctx context.Context, config Config) (*Engine, error) {
	e := &Engine{
		config: config,
		lease:  queue.NewLease(config.Pools.Lease),
		resources: lane.Resources{
			Requests: capacity.New(config.Limits.OpenRequests), Memory: capacity.New(config.Limits.PayloadMemory), Strained: turns.Strained,
		},
	}
	e.makeBatchers()

	var err error
	if e.jobs, err = e.newRiver(); err != nil {
		return nil, fmt.Errorf("make River client: %w", err)
	}
	if err := e.lease.Renew(ctx); err != nil {
		return nil, err
	}
	e.life, e.end = context.WithCancel(context.WithoutCancel(ctx))
	if err := e.jobs.Start(e.life); err != nil {
		e.end()
		return nil, fmt.Errorf("start River: %w", err)
	}
	e.startUpkeep()
	return e, nil
}

func (e *Engine) makeBatchers() {
	// A job knows its lane's tenant only once it has taken the lane, so these two go by endpoint.
	e.takes = batch.New(batch.Config[queue.Claim, lane.Endpoint]{
		Flush: e.take, Tenant: func(c queue.Claim) string { return c.Endpoint.String() }, MaxWeight: 500,
		Rest: 3, MaxRest: 10 * time.Millisecond,
	})
	e.releases = batch.New(batch.Config[queue.Release, bool]{
		Flush: e.config.Queue.Release, Tenant: func(r queue.Release) string { return r.Endpoint.String() },
		MaxWeight: 500, Rest: 30, MaxRest: 50 * time.Millisecond,
	})
	e.reads = batch.New(batch.Config[queue.ReadRequest, queue.View]{
		Flush: e.config.Queue.Read, Tenant: func(r queue.ReadRequest) string { return r.Tenant },
		Weight: func(r queue.ReadRequest) int { return r.Limit }, MaxWeight: 4000, Rest: 3, MaxRest: 20 * time.Millisecond,
	})

	loads := batch.Config[queue.LoadRequest, []queue.Loaded]{
		Flush: e.config.Queue.Load, Tenant: func(r queue.LoadRequest) string { return r.Tenant }, Weight: lane.LoadWeight, MaxWeight: 4 << 20,
	}
	e.loads, e.largeLoads = batch.New(loads), batch.New(loads)

	records := batch.Config[queue.RecordRequest, []queue.Recorded]{
		Flush: e.config.Queue.Record, Tenant: func(r queue.RecordRequest) string { return r.Tenant },
		Weight: func(r queue.RecordRequest) int { return len(r.Outcomes) }, MaxWeight: 1000,
	}
	e.promptRecords = batch.New(records)
	records.Rest, records.MaxRest = 30, 60*time.Millisecond
	e.records = batch.New(records)
}

func (e *Engine) startUpkeep() {
	store := e.config.Queue
	e.upkeep = repeat.NewGroup(e.config.Log)
	e.upkeep.Every(time.Second, "renew the lease", e.lease.Renew)
	e.upkeep.Every(time.Second, "sweep lanes", store.Sweep)
	e.upkeep.Every(2*time.Second, "revive bulk runs", e.config.Resends.Revive)
	e.upkeep.Every(2*time.Second, "settle bulk runs", e.config.Resends.Settle)
	review := func(ctx context.Context) error { return store.Review(ctx, e.node()) }
	if e.config.Pools.Listens {
		e.upkeep.Every(time.Second, "review this node's lanes", review)
		e.upkeep.Keep("listen for nudges", store.Listen)
	} else {
		e.upkeep.Every(PollOnlyInterval, "review this node's lanes", review)
	}
}

func (e *Engine) node() ids.Node { return e.lease.Term().Node }

// Unfit says why the node cannot send just now, or is empty if it can.
func (e *Engine) Unfit() string {
	if !e.lease.Term().Valid() {
		return "this node has yet to renew its lease in the database"
	}
	return e.shortage.current()
}

// Stop takes no more work, lets open requests finish, stores their outcomes,
// and hands unfinished lanes to the other nodes.
func (e *Engine) Stop() {
	const timeToRecord = 5 * time.Second
	ctx, cancel := context.WithTimeout(e.life, e.config.Limits.StopTimeout+timeToRecord)
	defer cancel()
	e.stopping.Store(true)
	e.config.Queue.NudgeAll()
	e.config.Mail.Stop()
	if err := e.jobs.Stop(ctx); err != nil {
		e.config.Log.Warn("stopped before every outcome was stored; those deliveries will be sent again", "error", err)
	}
	e.end()
	e.upkeep.Stop()

	ctx, cancel = context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = e.lease.Resign(ctx) // else it lapses
}
