package main

import (
	"context"
	"errors"
	"time"

	"example.com/postrider/internal/cli"
	"example.com/postrider/internal/cli/listen"
)

// pull is listen with --pull. An API key stands in for whatever was not given.
func (c *listenCommand) pull(ctx context.Context, streams cli.Streams, config listen.Config) error {
	token, err := c.Token(ctx, streams, config.EndpointID)
	if err == nil && len(config.Secrets)+len(config.PublicKeys) == 0 {
		config.Secrets, config.PublicKeys, err = c.FetchTrust(ctx, streams, config.EndpointID)
	}
	if err != nil {
		return err
	}
	return listen.Pull(ctx, config, listen.Source{URL: c.URL, Token: token, Lease: time.Duration(c.Lease), Notes: streams.Err})
}

// checkPull makes the pulled endpoint the one that v2a is verified for.
func (c *listenCommand) checkPull() error {
	switch {
	case c.Pull == nil:
		return nil
	case *c.Pull == "":
		return errors.New("--pull is blank; give the endpoint's id, which begins with ep_")
	case c.Endpoint != "" && c.Endpoint != *c.Pull:
		return errors.New("--endpoint differs from --pull; leave it out")
	case c.Lease <= 0:
		return errors.New("--lease must be from 1s to 1h; for example, use 30s")
	}
	c.Endpoint = *c.Pull
	return nil
}
