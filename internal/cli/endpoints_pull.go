package cli

import (
	"context"
	"fmt"
	"strings"

	"example.com/postrider/client"
	"example.com/postrider/internal/values/duration"
)

type revealPullToken struct{ endpointID }

func (c *revealPullToken) Run(ctx context.Context, parent *endpointsCommand, streams Streams) error {
	return parent.run(streams, func(s *session) error {
		token, err := s.api.PullToken(ctx, c.ID)
		if err != nil {
			return err
		}
		return s.say(map[string]string{"pull_token": token}, "%s", token)
	})
}

// pullFlags name a pull endpoint, and give its token.
type pullFlags struct {
	endpointID
	pullTokenFlags
}

// run is the server's, with the pull token as the key.
func (f *pullFlags) run(ctx context.Context, parent *endpointsCommand, streams Streams, work func(*session) error) error {
	token, err := f.token(ctx, &parent.server, streams, f.ID)
	if err != nil {
		return err
	}
	subscriber := parent.server
	subscriber.Key, subscriber.KeyFile = token, ""
	return subscriber.run(streams, work)
}

type pullWebhooks struct {
	pullFlags
	Max   int                `placeholder:"N" help:"The most webhooks to take."`
	Wait  *duration.Duration `placeholder:"20s" help:"How long to wait for the first."`
	Lease duration.Duration  `placeholder:"30s" help:"The time in which to ack or nack them. Running out of it is a failed attempt."`
}

func (c *pullWebhooks) Run(ctx context.Context, parent *endpointsCommand, streams Streams) error {
	return c.run(ctx, parent, streams, func(s *session) error {
		webhooks, err := s.api.Pull(ctx, c.ID, client.PullOptions{Max: c.Max, Wait: (*client.Duration)(c.Wait), Lease: client.Duration(c.Lease)})
		if err == nil && len(webhooks) == 0 && !s.json {
			s.note("Nothing is due.")
		}
		for i, webhook := range webhooks {
			if i > 0 && !s.json {
				fmt.Fprintln(s.Out)
			}
			if err := s.showRequest(webhook, "Receipt "+webhook.Receipt, webhook.Headers, webhook.Body); err != nil {
				return err
			}
		}
		return err
	})
}

type receiptFlags struct {
	pullFlags
	Receipts []string `arg:"" name:"receipt" help:"The receipts that pull printed."`
}

type ackWebhooks struct{ receiptFlags }

func (c *ackWebhooks) Run(ctx context.Context, parent *endpointsCommand, streams Streams) error {
	return c.run(ctx, parent, streams, func(s *session) error { return s.showSettled(s.api.Ack(ctx, c.ID, c.Receipts...)) })
}

type nackWebhooks struct{ receiptFlags }

func (c *nackWebhooks) Run(ctx context.Context, parent *endpointsCommand, streams Streams) error {
	return c.run(ctx, parent, streams, func(s *session) error { return s.showSettled(s.api.Nack(ctx, c.ID, c.Receipts...)) })
}

func (s *session) showSettled(settled client.Settled, err error) error {
	if err == nil {
		err = s.say(settled, "Accepted %s.", counted(int64(settled.Accepted), "receipt", "receipts"))
	}
	if err == nil && len(settled.Stale) > 0 {
		err = fmt.Errorf("these receipts changed nothing, as their leases had ended: %s", strings.Join(settled.Stale, ", "))
	}
	return err
}
