package cli

import (
	"context"
	"fmt"

	"example.com/postrider/client"
)

type runsCommand struct {
	server
	List   listRuns  `cmd:"" default:"withargs" help:"List the runs. The default."`
	Cancel cancelRun `cmd:"" help:"Stop a run where it is."`
}

func (*runsCommand) Help() string {
	return examples("postrider runs --state running", "postrider runs cancel RUN_ID")
}

type listRuns struct {
	Tenant   word `placeholder:"TENANT" help:"Only this tenant's."`
	Endpoint word `placeholder:"ID" help:"Only this endpoint's."`
	State    word `placeholder:"STATE" help:"running, done or cancelled."`
	limit
}

func (c *listRuns) Run(ctx context.Context, parent *runsCommand, streams Streams) error {
	return parent.run(streams, func(s *session) error {
		runs := s.api.Runs(ctx, client.RunFilter{Tenant: string(c.Tenant), EndpointID: string(c.Endpoint), State: client.RunState(c.State)})
		return printList(s, runs, c.Limit, []string{"ID", "KIND", "STATE", "TENANT", "PROGRESS", "OUTCOMES", "STARTED"}, func(r client.Run) []string {
			return []string{r.ID, r.Kind, string(r.State), r.Tenant, fmt.Sprintf("%d of %d", r.Processed, r.Total), outcomesOf(r), when(r.CreatedAt)}
		})
	})
}

type cancelRun struct {
	ID string `arg:"" help:"The run's id, as the list shows it."`
}

func (c *cancelRun) Run(ctx context.Context, parent *runsCommand, streams Streams) error {
	return parent.run(streams, func(s *session) error {
		run, err := s.api.CancelRun(ctx, c.ID)
		if err != nil {
			return err
		}
		return showRun(s, run)
	})
}
