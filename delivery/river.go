package delivery

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivertype"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
)

const (
	pollInterval = time.Second // for the rare NOTIFY that River drops
	// PollOnlyInterval is how often a node that cannot LISTEN looks for itself.
	PollOnlyInterval = 100 * time.Millisecond
	// jobTimeout is well past two turns. Without one, River would never
	// clear away the jobs of a dead node.
	jobTimeout   = 10 * time.Minute
	jobRetention = 2 * time.Minute
)

func (e *Engine) newRiver() (*river.Client[pgx.Tx], error) {
	pools := e.config.Pools
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, job *river.Job[queue.Args]) error {
		return e.work(ctx, job.ID, job.Args.Endpoint)
	}))
	e.config.Resends.AddWorker(workers)
	e.config.Mail.AddWorker(workers)
	poll := pollInterval
	if !pools.Listens {
		poll = PollOnlyInterval
	}
	return river.NewClient[pgx.Tx](driver{riverpgxv5.New(pools.Jobs), pools.Direct}, &river.Config{
		Schema:       db.Schema,
		Logger:       slog.New(&quieter{Handler: e.config.Log.Handler()}),
		Workers:      workers,
		PeriodicJobs: addChores(workers, e.config.Chores),
		ErrorHandler: jobErrors{e.config.Log},
		PollOnly:     !pools.Listens,
		Queues: map[string]river.QueueConfig{
			queue.LaneJobs:  {MaxWorkers: e.config.Limits.Lanes, FetchCooldown: 5 * time.Millisecond, FetchPollInterval: poll},
			queue.RunJobs:   {MaxWorkers: river.QueueNumWorkersMax, FetchCooldown: 20 * time.Millisecond, FetchPollInterval: 3 * poll},
			queue.MailJobs:  {MaxWorkers: 4, FetchCooldown: 20 * time.Millisecond, FetchPollInterval: 3 * poll},
			queue.ChoreJobs: {MaxWorkers: 20, FetchCooldown: 20 * time.Millisecond, FetchPollInterval: 3 * poll},
		},
		// River's nightly REINDEX would wait for every long transaction in the
		// database. The table holds only minutes of jobs, so its indexes stay small.
		ReindexerSchedule:           river.NeverSchedule(),
		Test:                        river.TestConfig{Time: databaseClock{e.lease}}, // the one way to give River a clock
		JobTimeout:                  jobTimeout,
		RescueStuckJobsAfter:        jobTimeout + time.Minute,
		SoftStopTimeout:             e.config.Limits.StopTimeout,
		CompletedJobRetentionPeriod: jobRetention,
		CancelledJobRetentionPeriod: jobRetention,
		DiscardedJobRetentionPeriod: jobRetention,
	})
}

// driver makes River listen on a direct connection, while its queries may go
// through a pooler.
type driver struct {
	*riverpgxv5.Driver
	direct *pgxpool.Pool
}

func (d driver) GetListener(params *riverdriver.GetListenenerParams) riverdriver.Listener {
	return riverpgxv5.New(d.direct).GetListener(params)
}

// databaseClock makes River time a snoozed job by the clock that it is fetched by.
// New jobs are stamped by a trigger, since nodes without a lease insert them too.
type databaseClock struct{ lease *queue.Lease }

func (c databaseClock) Now() time.Time { return c.lease.Now() }

// NowOrNil returns nil, with which River's statements use now().
func (databaseClock) NowOrNil() *time.Time { return nil }

// jobErrors logs the failures that River would only store.
type jobErrors struct{ log *slog.Logger }

func (j jobErrors) HandleError(ctx context.Context, job *rivertype.JobRow, err error) *river.ErrorHandlerResult {
	if !db.Unavailable(err) {
		j.log.ErrorContext(ctx, "job failed", "kind", job.Kind, "args", string(job.EncodedArgs), "error", err)
	}
	return nil
}

func (j jobErrors) HandlePanic(ctx context.Context, job *rivertype.JobRow, value any, trace string) *river.ErrorHandlerResult {
	j.log.ErrorContext(ctx, "job panicked", "kind", job.Kind, "args", string(job.EncodedArgs), "panic", value, "trace", trace)
	return nil
}

// quieter keeps River's running commentary out of the log, and the error that
// it repeats at every poll of an outage.
type quieter struct {
	slog.Handler
	lastSaid sync.Map // message → time.Time
}

func (q *quieter) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && q.Handler.Enabled(ctx, level)
}

func (q *quieter) Handle(ctx context.Context, record slog.Record) error {
	if last, ok := q.lastSaid.Load(record.Message); ok && record.Time.Sub(last.(time.Time)) < 30*time.Second {
		return nil
	}
	q.lastSaid.Store(record.Message, record.Time)
	return q.Handler.Handle(ctx, record)
}
