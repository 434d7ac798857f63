package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"

	"example.com/postrider/client"
)

type resendCommand struct {
	server
	IDs []string `arg:"" optional:"" name:"delivery" help:"The ids of deliveries to resend. With none, the filters choose."`
	deliveryFilter
	All bool `help:"With no filter: every tenant's dead and skipped deliveries."`
	runFlags
	Show   word `placeholder:"RUN" help:"Show how far a bulk resend has come, and start none."`
	Cancel word `placeholder:"RUN" help:"Stop a bulk resend."`
}

func (*resendCommand) Help() string {
	return "A bulk resend takes dead and skipped deliveries, unless --status says otherwise. It runs on the server, and goes on if this command ends.\n\n" + examples(
		"postrider resend DELIVERY_ID --note 'their outage is over'",
		"postrider resend --tenant acme --since 6h --dry-run",
		"postrider resend --endpoint ENDPOINT_ID --rate 50 --wait",
		"postrider resend --cancel RUN_ID",
	)
}

func (c *resendCommand) check() error {
	ways := 0
	for _, chosen := range []bool{len(c.IDs) > 0, c.All || !reflect.ValueOf(c.filter()).IsZero(), c.Show != "", c.Cancel != ""} {
		if chosen {
			ways++
		}
	}
	switch {
	case ways == 0:
		return usageError("say what to resend: delivery ids, a filter such as --endpoint, or --all")
	case ways > 1:
		return usageError("give only one of: delivery ids, filters, --show, --cancel")
	case len(c.IDs) > 0 && (c.DryRun || c.Wait || c.Rate != 0):
		return usageError("--dry-run, --rate and --wait go with filters, not with delivery ids")
	case c.Cancel != "" && c.DryRun:
		return usageError("--dry-run goes with filters, not with --cancel")
	}
	return nil
}

func (c *resendCommand) Run(ctx context.Context, streams Streams) error {
	if err := c.check(); err != nil {
		return err
	}
	return c.run(streams, func(s *session) (err error) {
		var run client.Run
		switch {
		case len(c.IDs) > 0:
			return c.resendEach(ctx, s)
		case c.Show != "":
			run, err = s.api.Run(ctx, string(c.Show))
		case c.Cancel != "":
			run, err = s.api.CancelRun(ctx, string(c.Cancel))
		default:
			run, err = s.api.ResendAll(ctx, c.filter(), c.options())
		}
		if err != nil {
			return err
		}
		return c.follow(ctx, s, run)
	})
}

// resendEach goes on past a failure that concerns one delivery alone.
func (c *resendCommand) resendEach(ctx context.Context, s *session) (failures error) {
	for _, id := range c.IDs {
		delivery, err := s.api.Resend(ctx, id, c.Note)
		if err == nil {
			err = s.say(delivery, "Resending %s to %s.", delivery.ID, cmp.Or(delivery.EndpointURL, delivery.EndpointID))
		}
		if err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", id, err))
			if !errors.Is(err, client.ErrNotFound) && !errors.Is(err, client.ErrConflict) {
				break
			}
		}
	}
	return failures
}
