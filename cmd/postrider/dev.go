package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"example.com/postrider/internal/auth/users"
	"example.com/postrider/internal/dev/demo"
	"example.com/postrider/internal/dev/devenv"
	"example.com/postrider/internal/endpoints/vault"
	"example.com/postrider/internal/node"
)

type devCommand struct {
	Data string `placeholder:"DIR" help:"Where the database and keys are kept. Default: a postrider folder among your user's data."`
	Demo bool   `help:"Also publish events to local receivers that are healthy, flaky, rate-limited and broken. Logs at warn unless told otherwise."`
	nodeSettings
}

func (*devCommand) Help() string {
	return "It makes and keeps its own keys, and always allows http:// and loopback endpoints. " +
		"POSTRIDER_ADMIN_KEY, or a file named by POSTRIDER_ADMIN_KEY_FILE, stands in for the admin key that it made."
}

func (c *devCommand) config() (node.Config, error) {
	if c.Demo && c.LogLevel == "" {
		c.LogLevel = "warn" // a line for each attempt would push the greeting off the screen
	}
	config := node.Defaults()
	var r reader
	if c.read(&r, &config); r.err != nil {
		return config, r.err
	}
	var err error
	config.Endpoints.AllowHTTP, config.Mail.Keep = true, true
	config.Sending.Guard, err = parseGuard(c.AllowNetworks + ",127.0.0.0/8,::1")
	return config, err
}

func (c *devCommand) Run(ctx context.Context, strays strayVariables) (err error) {
	config, err := c.config()
	if err != nil {
		return err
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
	var shopURL string
	if c.Demo {
		shopURL = receivers.ShopURL()
		config.Brand, config.PortalOrigins = receivers.Brand(config.Brand), append(config.PortalOrigins, shopURL)
	}

	return runNode(ctx, config, func(n *node.Node) {
		strays.warn(config.Log)
		base := n.LocalURL()
		devenv.Greeting(os.Stdout, devenv.GreetingInfo{
			BaseURL: base, AdminKey: config.AdminKey, SignIn: firstAccount(ctx, n.Users(), env.Password),
			DataDir: env.Dir, ReceiverURL: receivers.HealthyURL(), Demo: c.Demo, ShopURL: shopURL,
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

// firstAccount makes the dashboard's admin if there is none, and says how to sign in as it.
func firstAccount(ctx context.Context, store *users.Store, password string) string {
	const name = "admin"
	if !store.TakesPasswords() {
		return "by single sign-on"
	}
	if _, err := store.Add(ctx, commandLine(), name, string(users.Admin), password); err != nil {
		if current, _ := store.HasPassword(ctx, name, password); !current {
			return name + ", with the password that you gave it"
		}
	}
	return name + ", password " + password
}
