package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"example.com/postrider/internal/cli/drill"
)

type drillCommand struct {
	URL string `arg:"" optional:"" name:"url" help:"The receiver's URL."`
	trustSettings
	PrivateKeyFile string        `placeholder:"PATH" help:"A test key to sign v2a with, whose public half the receiver trusts."`
	NewKey         string        `placeholder:"PATH" help:"Save a new test key there, print its public half, and drill nothing."`
	CountURL       string        `name:"count-url" placeholder:"URL" help:"Answers a GET with the number of effects so far. {id} in it stands for the webhook's id."`
	Timeout        time.Duration `default:"15s" help:"How long each request may take."`
	Settle         time.Duration `default:"2s" help:"With --count-url: how long an effect may lag behind its answer."`
	Quiet          bool          `help:"Print nothing unless a check fails, for cron."`
}

func (*drillCommand) Help() string {
	return "It sends valid, repeated, forged and stale webhooks of the type " + drill.EventType +
		", and exits with 1 if the receiver gets any wrong. It needs no server. " +
		"Give it one of --secret, --private-key-file and --public-key. With a public key it can send only forgeries."
}

func (c *drillCommand) config() (drill.Config, error) {
	config := drill.Config{URL: c.URL, CountURL: c.CountURL, Timeout: c.Timeout, Settle: c.Settle}
	trust, err := c.read()
	given := len(trust.secrets) + len(trust.keys)
	if c.PrivateKeyFile != "" {
		given++
	}
	switch {
	case err != nil:
		return config, err
	case given == 0:
		return config, errNothingTrusted
	case given > 1:
		return config, errors.New("give only one secret or key, by --secret (POSTRIDER_SECRET), --public-key or --private-key-file; run a drill for each")
	case c.Timeout <= 0:
		return config, errors.New("--timeout must be above zero; for example, use 15s")
	case c.Settle < 0:
		return config, errors.New("--settle must not be negative; for example, use 2s")
	}
	switch config.EndpointID = trust.endpointID; {
	case len(trust.secrets) > 0:
		config.Secret = trust.secrets[0]
	case len(trust.keys) > 0:
		config.PublicKey = trust.keys[0]
	default:
		config.PrivateKey, err = readTestKey(c.PrivateKeyFile)
		if err = cmp.Or(err, trust.checkEndpointID()); err != nil {
			return config, err
		}
	}
	if _, err = parseHTTPURL("the receiver's address", c.URL); err == nil && c.CountURL != "" {
		_, err = parseHTTPURL("--count-url", c.CountURL)
	}
	return config, err
}

func (c *drillCommand) Run(ctx context.Context) error {
	if c.NewKey != "" && c.URL != "" {
		return errors.New("--new-key drills nothing; leave the URL out, and drill once the receiver trusts the key")
	} else if c.NewKey != "" {
		return makeTestKey(c.NewKey)
	}
	config, err := c.config()
	if err != nil {
		return err
	}
	report, err := drill.Run(ctx, config)
	if err != nil {
		return fmt.Errorf("the drill did not finish: %w", err)
	}
	failed := len(report.Failures())
	if failed > 0 || !c.Quiet {
		fmt.Print(report)
	}
	if failed > 0 {
		return fmt.Errorf("the receiver failed %d of %d checks", failed, len(report.Rows))
	}
	return nil
}
