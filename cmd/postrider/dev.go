package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"

	"example.com/postrider/internal/demo"
	"example.com/postrider/internal/devenv"
	"example.com/postrider/internal/node"
	"example.com/postrider/internal/vault"
)

type devCommand struct {
	Data string `placeholder:"DIR" help:"Where the database and keys are kept. Default: a postrider folder among your user's data."`
	Demo bool   `help:"Also publish events to local receivers that are healthy, flaky, rate-limited and broken."`
	nodeSettings
}

func (c *devCommand) Run(ctx context.Context) (err error) {
	c.AllowHTTP = true
	c.AllowNetworks += ",127.0.0.0/8,::1"
	config := node.Defaults()
	var r reader
	if c.read(&r, &config); r.err != nil {
		return r.err
	}

	fmt.Fprintln(os.Stderr, "Starting a private Postgres…")
	env, err := devenv.Open(ctx, c.Data)
	if err != nil {
		return unlessStopped(ctx, err)
	}
	defer func() { err = errors.Join(err, env.Close()) }()
	config.Database.URL = env.DatabaseURL
	if config.AdminKey == "" {
		config.AdminKey = env.AdminKey
	}
	if config.Vault, err = vault.Parse(env.EncryptionKey); err != nil {
		return fmt.Errorf("read the encryption key in %s: %w", env.Dir, err)
	}

	receivers, err := demo.StartReceivers(env.Dir)
	if err != nil {
		return err
	}
	defer receivers.Close()

	return runNode(ctx, config, func(n *node.Node) {
		base := localURL(n.Addr())
		devenv.Greeting(os.Stdout, devenv.GreetingInfo{
			BaseURL: base, AdminKey: config.AdminKey, DataDir: env.Dir, ReceiverURL: receivers.HealthyURL(),
		})
		if c.Demo {
			go func() {
				if err := receivers.Run(ctx, base, config.AdminKey); err != nil {
					config.Log.Error("the demo stopped", "error", err)
				}
			}()
		}
	})
}

// localURL is where this machine reaches a listener, which may be on every address.
func localURL(address net.Addr) string {
	if tcp, ok := address.(*net.TCPAddr); ok && tcp.IP.IsUnspecified() {
		address = &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: tcp.Port}
	}
	return "http://" + address.String()
}
