package main

import (
	"context"
	"fmt"

	"example.com/postrider/internal/node"
)

type serveCommand struct {
	databaseSettings
	keySettings
	nodeSettings
}

func (c *serveCommand) Run(ctx context.Context) error {
	config := node.Defaults()
	var r reader
	c.databaseSettings.read(&r, &config)
	c.keySettings.read(&r, &config)
	c.nodeSettings.read(&r, &config)
	if r.err != nil {
		return r.err
	}
	return runNode(ctx, config, func(*node.Node) {})
}

// runNode serves until ctx ends, then stops gracefully.
func runNode(ctx context.Context, config node.Config, started func(*node.Node)) error {
	n, err := node.Start(ctx, config)
	if err != nil {
		return unlessStopped(ctx, err)
	}
	config.Log.Info("ready", "address", n.Addr().String(), "version", node.Version())
	started(n)
	select {
	case <-ctx.Done():
	case failure := <-n.Failed():
		err = fmt.Errorf("serve HTTP: %w", failure)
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
