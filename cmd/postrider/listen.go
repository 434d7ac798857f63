package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"

	"example.com/postrider/internal/cli"
	"example.com/postrider/internal/cli/listen"
	"example.com/postrider/internal/values/duration"
)

type listenCommand struct {
	// Not POSTRIDER_LISTEN: where that is set, a node has the address.
	Listen string `default:"127.0.0.1:9000" help:"The address to receive on."`
	trustSettings
	Forward    string `placeholder:"URL" help:"Pass each new, verified webhook to this URL, and its answer back."`
	Fail       int    `placeholder:"N" help:"Fail each webhook N times before accepting it, to try retries."`
	FailStatus int    `default:"500" help:"The status to fail with."`

	Pull  *string           `placeholder:"ENDPOINT" help:"Fetch this pull endpoint's webhooks from the server, and open no port."`
	Lease duration.Duration `default:"30s" help:"With --pull: how long each webhook may take, before it counts as failed."`
	cli.Subscriber
}

func (*listenCommand) Help() string {
	return "It verifies and deduplicates in memory, and prints each webhook with its verdict. " +
		"--secret and --public-key take a comma list during a rotation.\n\n" +
		"With --pull it needs the pull token and one of those, or else an API key that may read them."
}

func (c *listenCommand) config() (listen.Config, error) {
	config := listen.Config{Fail: c.Fail, FailStatus: c.FailStatus, Out: os.Stdout}
	if err := c.checkPull(); err != nil {
		return config, err
	}
	trust, err := c.read()
	switch {
	case err != nil:
		return config, err
	case trust.isEmpty() && (c.Pull == nil || !c.HasAPIKey()):
		return config, errNothingTrusted
	case c.Fail < 0:
		return config, errors.New("--fail must not be negative; for example, use 2")
	case c.FailStatus < 300 || c.FailStatus > 599:
		return config, errors.New("--fail-status must be from 300 to 599; for example, use 503")
	}
	for _, secret := range trust.secrets {
		config.Secrets = append(config.Secrets, secret.Reveal())
	}
	for _, key := range trust.keys {
		config.PublicKeys = append(config.PublicKeys, key.String())
	}
	config.EndpointID = trust.endpointID
	if c.Forward != "" {
		config.Forward, err = parseHTTPURL("--forward", c.Forward)
	}
	return config, err
}

func (c *listenCommand) Run(ctx context.Context, streams cli.Streams) error {
	config, err := c.config()
	if err != nil {
		return err
	}
	if c.Pull != nil {
		return c.pull(ctx, streams, config)
	}
	handler, err := listen.Handler(config)
	if err != nil {
		return err
	}
	address, err := parseListen(c.Listen)
	if err != nil {
		return fmt.Errorf("--listen %w; for example, use 127.0.0.1:9000", err)
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --listen", err)
	}
	fmt.Fprintf(os.Stderr, "Listening for webhooks at http://%s/\n", listener.Addr())
	return listen.Serve(ctx, listener, handler)
}
