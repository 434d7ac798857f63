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
func (f runFlags) follow(ctx context.Context, s *session, run client.Run) error {
	if run.AlreadyRunning {
		s.note("This run was under way already, so --rate and --note were not used.")
	}
	if id := run.ID; f.Wait && run.State == client.Running {
		s.startProgress(run.Total)
		err := poll(ctx, func() (over bool, err error) {
			run, err = s.api.Run(ctx, id)
			s.progress.set(run.Processed, fmt.Sprintf("%d of %d", run.Processed, run.Total))
			return run.State != client.Running, err
		})
		s.progress.stop()
		if err != nil {
			return fmt.Errorf("stopped waiting for %s, which goes on: %w", id, err)
		}
	}
	if n := run.Matched.Unsendable; n > 0 {
		defer s.note("Left out: %d whose endpoint is disabled or deleted.", n)
	}
	if run.DryRun {
		return s.say(run, "%d would be resent. Nothing was sent.", run.Total)
	}
	return showRun(s, run)
}

func showRun(s *session, run client.Run) error {
	if run.PausedEndpoint {
		defer s.note("Cancelling paused %s, as pending deliveries were still to go. Recover it again, or make it active.", run.EndpointID)
	}
	return s.show(run, []field{
		{"Run", run.ID}, {"State", string(run.State)},
		{"Progress", fmt.Sprintf("%d of %d, %d %s", run.Processed, run.Total, run.Changed, doneBy(run))},
		{"Outcomes", outcomesOf(run)},
		{"Note", run.Note},
	})
}

func doneBy(run client.Run) string {
	if run.Kind == "discard" {
		return "discarded"
	}
	return "resent"
}

func outcomesOf(run client.Run) string {
	if run.Kind == "discard" {
		return ""
	}
	return fmt.Sprintf("%d delivered, %d pending, %d dead", run.Outcomes.Delivered, run.Outcomes.Pending, run.Outcomes.Dead)
}
