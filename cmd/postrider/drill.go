package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"example.com/postrider/internal/cli/drill"
)

type drillCommand struct {
	URL string `arg:"" name:"url" help:"The receiver's URL."`
	secretSettings
	CountURL string        `name:"count-url" placeholder:"URL" help:"Answers a GET with the number of effects so far. {id} in it stands for the webhook's id."`
	Timeout  time.Duration `default:"15s" help:"How long each request may take."`
	Settle   time.Duration `default:"2s" help:"With --count-url: how long an effect may lag behind its answer."`
	Quiet    bool          `help:"Print nothing unless a check fails, for cron."`
}

func (*drillCommand) Help() string {
	return "It sends valid, repeated, forged and stale webhooks of the type " + drill.EventType +
		", and exits with 1 if the receiver gets any wrong. It needs no server."
}

func (c *drillCommand) config() (drill.Config, error) {
	config := drill.Config{URL: c.URL, CountURL: c.CountURL, Timeout: c.Timeout, Settle: c.Settle}
	secrets, err := c.secrets()
	switch {
	case err != nil:
		return config, err
	case len(secrets) > 1:
		return config, errors.New("--secret must be one secret; run a drill for each")
	case c.Timeout <= 0:
		return config, errors.New("--timeout must be above zero; for example, use 15s")
	case c.Settle < 0:
		return config, errors.New("--settle must not be negative; for example, use 2s")
	}
	config.Secret = secrets[0]
	if _, err = parseHTTPURL("the receiver's address", c.URL); err == nil && c.CountURL != "" {
		_, err = parseHTTPURL("--count-url", c.CountURL)
	}
	return config, err
}

func (c *drillCommand) Run(ctx context.Context) error {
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
