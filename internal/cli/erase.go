package cli

import (
	"context"

	"example.com/postrider/client"
)

type eraseCommand struct {
	server
	eventRunFlags
	Search word `placeholder:"TEXT" help:"Only events that hold this text in their key, tags or payload. Needs a tenant."`
}

func (*eraseCommand) Help() string {
	return "It shows what matches, and asks. The events then go for good, with their deliveries, copies, tags and keys, even if this command ends.\n\n" + examples(
		"postrider erase --tenant acme --tag cus_2041 --dry-run",
		"postrider erase --tenant acme --search ada@example.com --note 'request 88'",
		"postrider erase EVENT_ID --yes",
	)
}

func (c *eraseCommand) Run(ctx context.Context, streams Streams) error {
	events := c.filters()
	events.Text = string(c.Search)
	return c.carryOut(ctx, &c.server, streams, eventRun{
		verb: "erase", events: events, start: (*client.Client).Erase,
		preview: func(run client.Run) string {
			return counted(run.Events, "event", "events") + " would be erased, which cannot be undone."
		},
	})
}
