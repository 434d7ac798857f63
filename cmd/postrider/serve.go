package main

import (
	"context"

	"example.com/postrider/internal/node"
	"example.com/postrider/internal/observe/tracing"
)

type serveCommand struct {
	databaseSettings
	keySettings
	nodeSettings
}

func (*serveCommand) Help() string {
	return "Each setting is a flag and an environment variable. The database URLs and the keys can also be read from files: " +
		"add _FILE to the variable (POSTRIDER_ENCRYPTION_KEY_FILE) or -file to the flag, and give a path."
}

func (c *serveCommand) config() (node.Config, error) {
	config := node.Defaults()
	var r reader
	c.databaseSettings.read(&r, &config)
	c.keySettings.read(&r, &config)
	c.nodeSettings.read(&r, &config)
	return config, r.err
}

func (c *serveCommand) Run(ctx context.Context, strays strayVariables) error {
	config, err := c.config()
	if err != nil {
		return err
	}
	return runNode(ctx, config, func(*node.Node) { strays.warn(config.Log) })
}

// runNode serves until ctx ends, then stops gracefully.
func runNode(ctx context.Context, config node.Config, started func(*node.Node)) error {
	var err error
	if config.Tracer, err = tracing.FromEnvironment(ctx, node.Version(), config.Log); err != nil {
		return err
	}
	n, err := node.Start(ctx, config)
	if err != nil {
		return unlessStopped(ctx, err)
	}
	config.Log.Info("ready", "address", n.Addr().String(), "version", node.Version())
	started(n)
	select {
	case <-ctx.Done():
	case err = <-n.Failed():
	}
	config.Log.Info("stopping once the open requests have finished")
	n.Stop()
	config.Log.Info("stopped")
	return err
}

// unlessStopped drops the error of a start that a signal cut short.
func unlessStopped(ctx context.Context, err error) error {
	select {
	case <-ctx.Done():
		return nil
	default:
		return err
	}
}
