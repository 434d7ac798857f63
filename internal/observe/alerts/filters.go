package alerts

import (
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
)

const (
	filterFailing = "endpoint.filter_failing"
	// filterPatience keeps a filter that fails on some of many events from raising an alert at each check.
	filterPatience = time.Minute
)

// filterAlert leaves the filter's error out, as that may quote a payload.
type filterAlert struct {
	header
	failingFilter
}

type failingFilter struct {
	Endpoint ids.Endpoint `json:"endpoint_id"`
	Tenant   string       `json:"tenant"`
	URL      string       `json:"endpoint_url"`
	Since    time.Time    `json:"filter_failing_since"`
}

// filters alerts once for each run of failures, which is known by its start.
func (c check) filters(ctx context.Context) error {
	if _, err := c.tx.Exec(ctx, `
		DELETE FROM postrider.alerts USING postrider.endpoints
		WHERE kind = $1 AND subject = id::text AND since IS DISTINCT FROM filter_failing_since`, filterFailing); err != nil {
		return err
	}
	found, err := db.Collect(ctx, c.tx, pgx.RowToStructByPos[failingFilter], `
		SELECT id, tenant, url, filter_failing_since FROM postrider.endpoints
		WHERE filter_failures >= @failures AND filter_failing_since <= now() - @patience::interval
			AND state IN ('active', 'paused') AND tenant <> @system
			AND NOT EXISTS (SELECT FROM postrider.alerts WHERE kind = @kind AND subject = id::text)
		LIMIT 200`,
		pgx.NamedArgs{"failures": endpoints.LastingFilterFailures, "patience": filterPatience, "system": access.SystemTenant, "kind": filterFailing})
	if err != nil {
		return err
	}
	for _, f := range found {
		if err := c.remember(ctx, filterFailing, uuid.UUID(f.Endpoint).String(), f.Since); err != nil {
			return err
		}
		if err := c.publish(ctx, filterAlert{c.header(filterFailing, "/endpoints/"+f.Endpoint.String(),
			"The filter of the endpoint %s of %s has been failing since %s. The events that it fails on are not sent.",
			nameOf(f.URL, f.Endpoint), literal(f.Tenant), moment(f.Since)), f}); err != nil {
			return err
		}
	}
	return nil
}
