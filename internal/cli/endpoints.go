package cli

import (
	"context"
	"errors"
	"fmt"

	"example.com/postrider/client"
	"example.com/postrider/internal/values/cause"
)

type endpointsCommand struct {
	server
	List    listEndpoints   `cmd:"" default:"withargs" help:"List endpoints, with their health. The default."`
	Show    showEndpoint    `cmd:"" aliases:"get" help:"Show an endpoint's settings and health."`
	Create  createEndpoint  `cmd:"" aliases:"add" help:"Add an endpoint, and print its secret."`
	Update  updateEndpoint  `cmd:"" aliases:"edit" help:"Change, pause or disable an endpoint."`
	Delete  deleteEndpoint  `cmd:"" help:"Delete an endpoint. What waits for it becomes dead letters."`
	Secret  revealSecret    `cmd:"" help:"Print an endpoint's signing secret."`
	Test    testEndpoint    `cmd:"" help:"Send a test event, and show the answer."`
	Recover recoverEndpoint `cmd:"" help:"After an outage: enable an endpoint, and send all it is owed."`
	Preview previewEndpoint `cmd:"" help:"Show the request that an event would make, and send nothing."`

	RotateSecret    rotateSecret    `cmd:"" help:"Replace an endpoint's secret, and with v2a its key pair."`
	PullToken       revealPullToken `cmd:"" help:"Print a pull endpoint's token."`
	RotatePullToken rotatePullToken `cmd:"" help:"Replace a pull endpoint's token."`
	Pull            pullWebhooks    `cmd:"" help:"Lease what is due for a pull endpoint, and print it."`
	Ack             ackWebhooks     `cmd:"" help:"Mark pulled webhooks delivered."`
	Nack            nackWebhooks    `cmd:"" help:"Give pulled webhooks back, as failed attempts."`
}

func (*endpointsCommand) Help() string {
	return examples(
		"postrider endpoints --tenant acme",
		"postrider endpoints create https://example.com/hooks --tenant acme --name billing --event-type 'invoice.*'",
		"postrider endpoints update ENDPOINT_ID --filter 'payload.total > 100'",
		"postrider endpoints update ENDPOINT_ID --state paused",
		"postrider endpoints update ENDPOINT_ID --signatures v2a --tls-certificate-file client.pem --tls-key-file client.key",
		"postrider endpoints preview ENDPOINT_ID --type invoice.paid --format cloudevents",
		"postrider endpoints create --pull --tenant acme --name laptop",
		"postrider endpoints test ENDPOINT_ID",
		"postrider endpoints recover ENDPOINT_ID --since 2d --wait",
	)
}

type endpointID struct {
	ID string `arg:"" help:"The endpoint's id."`
}

type listEndpoints struct {
	Tenant word `placeholder:"TENANT" help:"Only this tenant's."`
	State  word `placeholder:"STATE" help:"active, paused or disabled."`
	Search word `placeholder:"TEXT" help:"Only those that hold this text."`
	limit
}

func (c *listEndpoints) Run(ctx context.Context, parent *endpointsCommand, streams Streams) error {
	return parent.run(streams, func(s *session) error {
		found := s.api.Endpoints(ctx, client.EndpointFilter{Tenant: string(c.Tenant), State: client.EndpointState(c.State), Text: string(c.Search)})
		header := []string{"ID", "TENANT", "NAME", "STATE", "BACKLOG", "FAILING SINCE", "URL", "HEALTH"}
		return printList(s, found, c.Limit, header, func(e client.Endpoint) []string {
			return []string{e.ID, e.Tenant, e.Name, string(e.State), fmt.Sprint(e.Health.Backlog), when(e.Health.FailingSince), wordIf(e.Pull, "(pull)") + e.URL, healthOf(e.Health)}
		})
	})
}

type showEndpoint struct{ endpointID }

func (c *showEndpoint) Run(ctx context.Context, parent *endpointsCommand, streams Streams) error {
	return parent.run(streams, func(s *session) error { return s.showEndpoint(s.api.Endpoint(ctx, c.ID)) })
}

type revealSecret struct{ endpointID }

func (c *revealSecret) Run(ctx context.Context, parent *endpointsCommand, streams Streams) error {
	return parent.run(streams, func(s *session) error {
		secret, err := s.api.EndpointSecret(ctx, c.ID)
		if err != nil {
			return err
		}
		return s.say(map[string]string{"secret": secret}, "%s", secret)
	})
}

type testEndpoint struct{ endpointID }

func (c *testEndpoint) Run(ctx context.Context, parent *endpointsCommand, streams Streams) error {
	return parent.run(streams, func(s *session) error {
		delivery, err := s.api.TestEndpoint(ctx, c.ID)
		if err != nil {
			return err
		}
		id := delivery.ID
		if delivery.EndpointURL == "" {
			s.note("Waiting until %s is pulled and acknowledged, as by: postrider listen --pull %s", id, delivery.EndpointID)
		} else {
			s.note("Waiting for the answer to %s.", id)
		}
		if err := poll(ctx, func() (over bool, err error) {
			delivery, err = s.api.Delivery(ctx, id)
			return delivery.Status != client.Pending, err
		}); err != nil {
			return err
		}
		if err := s.showDelivery(delivery); err != nil || delivery.Status == client.Delivered {
			return err
		}
		if delivery.Reason == "" {
			return errors.New("the test event was not delivered: someone discarded it")
		}
		return fmt.Errorf("the test event was not delivered: %s", cause.Cause(delivery.Cause).Phrase())
	})
}

type recoverEndpoint struct {
	endpointID
	span
	Missing bool `help:"Also send matching events that it never had a delivery of. Needs --since."`
	runFlags
}

func (c *recoverEndpoint) Run(ctx context.Context, parent *endpointsCommand, streams Streams) error {
	return parent.run(streams, func(s *session) error {
		run, err := s.api.RecoverEndpoint(ctx, c.ID, client.Recovery{Since: c.Since.at, Until: c.Until.at, Missing: c.Missing}, c.options())
		if err != nil {
			return err
		}
		return c.follow(ctx, s, run)
	})
}
