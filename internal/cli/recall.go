package cli

import (
	"context"
	"fmt"

	"example.com/postrider/client"
)

type recallCommand struct {
	server
	eventRunFlags
}

func (*recallCommand) Help() string {
	return "It shows what matches, and asks. From 2 seconds after that, no delivery of those events starts, even if this command ends. " +
		"A recall cannot be cancelled, and leaves later events alone.\n\n" + examples(
		"postrider recall --type invoice.paid --since 40m --dry-run",
		"postrider recall --tag deploy-412 --note 'wrong totals'",
		"postrider recall EVENT_ID --yes",
	)
}

func (c *recallCommand) Run(ctx context.Context, streams Streams) error {
	return c.carryOut(ctx, &c.server, streams, eventRun{
		verb: "recall", events: c.filters(), start: (*client.Client).Recall,
		preview: func(run client.Run) string {
			return fmt.Sprintf("%s would be recalled, with %s to discard and %d already delivered.",
				counted(run.Events, "event", "events"), counted(run.Total, "delivery", "deliveries"), run.AlreadyDelivered)
		},
	})
}
