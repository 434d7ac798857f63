// Package week fills a database with a week of history. Its shape is the same
// at every size: plan.sql tells it.
package week

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"sync"

	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/postrider/internal/test/rig"
)

// Step is the sizes at which exactly a tenth of the deliveries are dead.
const Step = 1000

const tenants = 50

//go:embed *.sql
var scripts embed.FS

// Fill writes the history. Nothing is ever sent to the receiver, as only paused
// endpoints have deliveries pending.
func Fill(ctx context.Context, pool *pgxpool.Pool, api *rig.Client, receiver string, deliveries int) error {
	if err := addEndpoints(ctx, api, receiver); err != nil {
		return err
	}
	if _, err := pool.Exec(ctx, fmt.Sprintf(`CREATE SCHEMA week; CREATE TABLE week.size AS SELECT %d AS events`, deliveries*4/5)); err != nil {
		return err
	}
	for _, together := range [][]string{{"plan.sql"}, {"events.sql", "deliveries.sql"}, {"support.sql"}} {
		var group sync.WaitGroup
		errs := make([]error, len(together))
		for i, name := range together {
			group.Go(func() { errs[i] = run(ctx, pool, name) })
		}
		group.Wait()
		if err := errors.Join(errs...); err != nil {
			return err
		}
	}
	_, err := pool.Exec(ctx, `VACUUM (ANALYZE)`) // as autovacuum would have, over a week
	return err
}

// Filled reports whether Fill has been here.
func Filled(ctx context.Context, pool *pgxpool.Pool) (filled bool, err error) {
	err = pool.QueryRow(ctx, `SELECT EXISTS (SELECT FROM postrider.runs)`).Scan(&filled)
	return filled, err
}

// addEndpoints goes through the API, because their secrets are encrypted.
func addEndpoints(ctx context.Context, api *rig.Client, receiver string) error {
	for n := range tenants {
		tenant := fmt.Sprintf("tenant-%d", n)
		if n == 0 {
			tenant = "acme"
		}
		main := rig.EndpointFields{Tenant: tenant, URL: receiver + "/" + tenant + "/hooks"}
		billing := rig.EndpointFields{Tenant: tenant, URL: receiver + "/" + tenant + "/billing", EventTypes: []string{"invoice.*"}}
		if n <= 3 {
			billing.State = "paused"
		}
		if n >= 1 && n <= 3 {
			main.State = "paused"
		}
		for _, fields := range []rig.EndpointFields{main, billing} {
			if _, err := api.CreateEndpoint(ctx, fields); err != nil {
				return err
			}
		}
	}
	return nil
}

func run(ctx context.Context, pool *pgxpool.Pool, name string) error {
	script, err := scripts.ReadFile(name)
	if err != nil {
		return err
	}
	if _, err := pool.Exec(ctx, "SET LOCAL work_mem = '256MB';\n"+string(script)); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}
