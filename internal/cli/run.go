package cli

import (
	"context"
	"fmt"

	"example.com/postrider/client"
)

// runFlags are those of a bulk resend and of a recovery.
type runFlags struct {
	DryRun bool    `help:"Count what would be resent, and send nothing."`
	Rate   float64 `placeholder:"N" help:"The most deliveries to resend a second."`
	Note   string  `placeholder:"TEXT" help:"Why, for the audit log."`
	Wait   bool    `help:"Wait until every delivery is queued again."`
}

func (f runFlags) options() client.RunOptions {
	return client.RunOptions{Rate: f.Rate, DryRun: f.DryRun, Note: f.Note}
}

// follow waits for the run if asked to, and prints it.
func (f runFlags) follow(ctx context.Context, s *session, run client.Run) (err error) {
	if run.AlreadyRunning {
		s.note("This run was under way already, so --rate and --note were not used.")
	}
	if f.Wait {
		if run, err = await(ctx, s, run); err != nil {
			return err
		}
	}
	if n := run.Matched.Unsendable; n > 0 {
		defer s.note("Left out: %d whose endpoint is disabled or deleted, whose payload was erased or is no longer kept, or that expired or were recalled.", n)
	}
	if run.DryRun {
		return s.say(run, "%d would be resent. Nothing was sent.", run.Total)
	}
	return showRun(s, run)
}

// await shows a run's progress until it is over.
func await(ctx context.Context, s *session, run client.Run) (client.Run, error) {
	if run.State != client.Running {
		return run, nil
	}
	id := run.ID
	s.startProgress(run.Total)
	defer s.progress.stop()
	err := poll(ctx, func() (over bool, err error) {
		run, err = s.api.Run(ctx, id)
		s.progress.set(run.Processed, fmt.Sprintf("%d of %d", run.Processed, run.Total))
		return run.State != client.Running, err
	})
	if err != nil {
		return run, fmt.Errorf("stopped waiting for %s, which goes on: %w", id, err)
	}
	return run, nil
}

func showRun(s *session, run client.Run) error {
	if run.PausedEndpoint {
		defer s.note("Cancelling paused %s, as pending deliveries were still to go. Recover it again, or make it active.", run.EndpointID)
	}
	// Even with none delivered, a request may have been open, or have lost its answer.
	if run.Kind == "recall" && run.Events > 0 {
		defer s.note("To export who received them, or may have: postrider deliveries --recall %s --received --limit 0 --json", run.ID)
	}
	return s.show(run, []field{
		{"Run", run.ID}, {"State", string(run.State)}, {"Events", unlessZero(run.Events)},
		{"Progress", fmt.Sprintf("%d of %d, %d %s", run.Processed, run.Total, run.Changed, doneBy(run))},
		{"Outcomes", outcomesOf(run)},
		{"Note", run.Note},
	})
}

func doneBy(run client.Run) string {
	switch run.Kind {
	case "discard", "recall":
		return "discarded"
	case "erase":
		return "erased"
	}
	return "resent"
}

func outcomesOf(run client.Run) string {
	switch run.Kind {
	case "discard", "erase":
		return ""
	case "recall":
		return fmt.Sprintf("%d already delivered", run.AlreadyDelivered)
	}
	return fmt.Sprintf("%d delivered, %d pending, %d dead", run.Outcomes.Delivered, run.Outcomes.Pending, run.Outcomes.Dead)
}
