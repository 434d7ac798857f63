package delivery

import (
	"context"
	"time"

	"github.com/riverqueue/river"

	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/share/turns"
)

// Chore is periodic work that any one node can do for all.
type Chore struct {
	Name  string
	Every time.Duration
	Run   func(context.Context) error
}

// choreArgs are not unique: a dead node's job would count as running for
// minutes, and hold up the next. Chores are safe to run side by side.
type choreArgs struct {
	Name string `json:"name"`
}

func (choreArgs) Kind() string { return "chore" }

func (choreArgs) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: queue.ChoreJobs, MaxAttempts: 1}
}

// addChores returns the schedule, which River's elected leader keeps.
func addChores(workers *river.Workers, chores []Chore) (schedule []*river.PeriodicJob) {
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, job *river.Job[choreArgs]) error {
		for _, chore := range chores {
			if chore.Name == job.Args.Name {
				return chore.Run(turns.For(ctx, chore.Name))
			}
		}
		return nil // a newer node's
	}))
	for _, chore := range chores {
		schedule = append(schedule, river.NewPeriodicJob(river.PeriodicInterval(chore.Every),
			func() (river.JobArgs, *river.InsertOpts) { return choreArgs{Name: chore.Name}, nil },
			&river.PeriodicJobOpts{RunOnStart: true}))
	}
	return schedule
}
