package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/test/rig"
)

// year times one tenant's report of a year, among the statistics of many.
func (b *bench) year(ctx context.Context) error {
	const endpoints, eachHour = 5, 40
	tenants := b.scaled(10_000)
	b.printf("\nA year: the report of a tenant with %d endpoints that are busy every hour, among %d that are busy every day\n", endpoints, tenants)
	return b.withSender(ctx, product, func(node *rig.Node) error {
		if err := b.fillYear(ctx, tenants, endpoints, eachHour); err != nil {
			return err
		}
		s := site{name: "a year", api: node.Client, landmarks: strings.NewReplacer()}
		for _, interval := range []string{"day", "hour"} {
			report := view{
				path: "/v1/stats?tenant=busy&interval=" + interval + "&since=" + time.Now().AddDate(0, 0, -366).Format(time.DateOnly),
				want: fmt.Sprintf(`"total":{"published":%d,`, 365*24*endpoints*eachHour),
			}
			var times []time.Duration
			for range b.Requests {
				took, err := s.time(ctx, report)
				if err != nil {
					return err
				}
				times = append(times, took)
			}
			b.check(median(times) <= fastPage, "by %s, within %s: %s", interval, fastPage, millis(median(times)))
		}
		return nil
	})
}

// fillYear has the node fold the busy tenant's year, and gives the others copies of one small day.
func (b *bench) fillYear(ctx context.Context, tenants, endpoints, eachHour int) error {
	conn, err := pgx.Connect(ctx, b.postgres.URL(b.database))
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	facts := queue.Published + queue.Sent + queue.Given + queue.Delivered + queue.Attempted + queue.Answered
	if _, err := conn.Exec(ctx, `
		WITH started AS (UPDATE postrider.stats_start SET at = now() - interval '400 days')
		INSERT INTO postrider.stats_changes
		SELECT now() - hour * interval '1 hour', array_agg('busy'::text), array_agg(md5(endpoint::text)::uuid), array_agg($3::integer), array_agg((5 * 1.1 ^ n)::integer)
		FROM generate_series(1, 365 * 24) AS hour, generate_series(1, $1) AS endpoint, generate_series(1, $2) AS n GROUP BY hour
		UNION ALL SELECT now(), '{quiet}', ARRAY[gen_random_uuid()], ARRAY[$3], '{20}'`, endpoints, eachHour, facts); err != nil {
		return err
	}
	poll(ctx, func() (folded bool) {
		err = conn.QueryRow(ctx, `SELECT NOT EXISTS (SELECT FROM postrider.stats_changes)`).Scan(&folded)
		return folded || err != nil
	})
	if err != nil {
		return err
	}
	if _, err := conn.Exec(ctx, `
		INSERT INTO postrider.stats SELECT 'tenant-' || n, day - back * interval '24 hours', endpoint_id, counts
		FROM postrider.stats, generate_series(365, 1, -1) AS back, generate_series(1, $1) AS n WHERE tenant = 'quiet'`, tenants); err != nil {
		return err
	}
	_, err = conn.Exec(ctx, "CHECKPOINT")
	return err
}
