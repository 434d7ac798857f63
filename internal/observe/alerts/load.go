package alerts

import (
	"context"
	"net/url"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue/backlog"
	"example.com/postrider/internal/values/ids"
)

// These two alerts are about levels. Each can fire again only once its level
// has fallen well back, so that hovering at the line is one alert.

const (
	spiking   = "retries.spiking"
	nearLimit = "backlog.near_limit"
)

type spikeAlert struct {
	header
	Retries   int64          `json:"retries"`  // in the last five minutes
	Attempts  int64          `json:"attempts"` // in the same time
	Usual     int64          `json:"usual"`    // retries in five minutes, over the hour before
	Endpoints []ids.Endpoint `json:"failing_endpoint_ids"`
}

func (a spikeAlert) isSpike(scale int64) bool {
	return a.Retries*scale >= 100 && a.Retries*scale >= 3*a.Usual && a.Retries*scale*10 >= a.Attempts
}

func (c check) retrySpike(ctx context.Context) error {
	var a spikeAlert
	if err := c.tx.QueryRow(ctx, `
		SELECT coalesce(sum(retried) FILTER (WHERE recent), 0), coalesce(sum(delivered + retried + dead) FILTER (WHERE recent), 0),
			coalesce(sum(retried) FILTER (WHERE NOT recent), 0) / 12
		FROM postrider.activity, LATERAL (SELECT minute > now() - interval '5 minutes' AS recent) AS age
		WHERE minute > now() - interval '65 minutes'`).Scan(&a.Retries, &a.Attempts, &a.Usual); err != nil {
		return err
	}
	said, err := c.said(ctx, spiking, "")
	switch {
	case err != nil:
		return err
	case !said.IsZero() && !a.isSpike(2):
		return c.forget(ctx, spiking, "")
	case !said.IsZero() || !a.isSpike(1):
		return nil
	}
	if a.Endpoints, err = db.Collect(ctx, c.tx, pgx.RowTo[ids.Endpoint], `
		SELECT id FROM postrider.lanes JOIN postrider.endpoints ON id = endpoint_id
		WHERE failing_since IS NOT NULL AND endpoints.state = 'active' AND tenant <> '_system' ORDER BY failing_since DESC LIMIT 100`); err != nil {
		return err
	}
	a.header = c.header(spiking, "/", "Retries are spiking: %d of %d attempts in the last five minutes, where %d is usual.", a.Retries, a.Attempts, a.Usual)
	if err := c.remember(ctx, spiking, "", c.now); err != nil {
		return err
	}
	return c.publish(ctx, a)
}

type backlogAlert struct {
	header
	backlogLevel
}

type backlogLevel struct {
	Tenant  string       `json:"tenant,omitempty"` // left out for the total
	Pending int64        `json:"pending"`
	Limit   int64        `json:"limit"`
	Largest ids.Endpoint `json:"endpoint_id"` // that holds most
}

func (c check) backlogs(ctx context.Context) error {
	high, err := db.Collect(ctx, c.tx, pgx.RowToStructByPos[backlogLevel], `
		WITH waiting AS (
			SELECT id, tenant, state, pending FROM postrider.backlogs JOIN postrider.endpoints ON id = endpoint_id WHERE tenant NOT IN ('_system', ''))
		SELECT tenant, sum(pending)::bigint, `+backlog.LimitSQL("tenant", "$1")+`, (array_agg(id ORDER BY pending DESC))[1] FROM waiting
		GROUP BY tenant HAVING sum(pending) >= `+backlog.LimitSQL("tenant", "$1")+` * 0.6
		UNION ALL
		SELECT '', sum(pending)::bigint, $2::bigint, (array_agg(id ORDER BY pending DESC))[1] FROM waiting WHERE state <> 'paused'
		HAVING sum(pending) >= $2::bigint * 0.6`, c.Limits.Tenant, c.Limits.Total)
	if err != nil {
		return err
	}
	if _, err := c.tx.Exec(ctx, `DELETE FROM postrider.alerts WHERE kind = $1 AND subject <> ALL ($2)`,
		nearLimit, db.Column(high, func(l backlogLevel) string { return l.Tenant })); err != nil {
		return err
	}
	for _, level := range high {
		if level.Pending*10 >= level.Limit*8 {
			if err := c.alertBacklog(ctx, level); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c check) alertBacklog(ctx context.Context, level backlogLevel) error {
	if said, err := c.said(ctx, nearLimit, level.Tenant); err != nil || !said.IsZero() {
		return err
	}
	whose, path := "The total backlog", "/"
	if level.Tenant != "" {
		whose, path = "The backlog of "+literal(level.Tenant), "/endpoints?tenant="+url.QueryEscape(level.Tenant)
	}
	if err := c.remember(ctx, nearLimit, level.Tenant, c.now); err != nil {
		return err
	}
	return c.publish(ctx, backlogAlert{
		c.header(nearLimit, path, "%s is %d, and publishing is refused above %d.", whose, level.Pending, level.Limit), level,
	})
}
