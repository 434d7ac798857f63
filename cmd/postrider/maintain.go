package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"

	"example.com/postrider/internal/auth/audit"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/node"
	"example.com/postrider/internal/pg/db"
)

type versionCommand struct{}

func (*versionCommand) Run() error {
	fmt.Println("postrider", node.Version())
	return nil
}

type migrateCommand struct{ databaseSettings }

func (c *migrateCommand) Run(ctx context.Context) error {
	return c.withDatabase(ctx, slog.New(slog.NewJSONHandler(os.Stderr, nil)), func(*db.Pools) error {
		fmt.Println("The schema is up to date.")
		return nil
	})
}

type rekeyCommand struct {
	databaseSettings
	keySettings
}

func (*rekeyCommand) Help() string {
	return "Nodes keep running. Restart them with POSTRIDER_ENCRYPTION_KEY=OLD,NEW, so that all can read the new key; " +
		"then with NEW,OLD, so that all write with it. Run this command with NEW,OLD, and drop the old key."
}

func (c *rekeyCommand) Run(ctx context.Context) error {
	var config node.Config
	var r reader
	if c.keySettings.read(&r, &config); r.err != nil {
		return r.err
	}
	return c.withDatabase(ctx, slog.New(slog.DiscardHandler), func(pools *db.Pools) error {
		changed, err := endpoints.Rekey(ctx, pools.General, config.Vault)
		if err != nil {
			return err
		}
		fmt.Printf("Encrypted %d endpoints again. All are now under the first key.\n", changed)
		return audit.Write(ctx, pools.General, audit.Entry{
			Actor: commandLine().Name, Action: "encryption_key.rotate", Subject: "endpoints", Detail: fmt.Sprintf("%d encrypted again", changed),
		})
	})
}
