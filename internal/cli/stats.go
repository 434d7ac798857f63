package cli

import (
	"context"
	"fmt"
	"time"

	"example.com/postrider/client"
)

type statsCommand struct {
	server
	Tenant   word            `placeholder:"TENANT" help:"Only this tenant's."`
	Endpoint word            `placeholder:"ID" help:"Only this endpoint's."`
	Interval client.Interval `enum:"hour,day" default:"day" help:"How long a row is: hour or day, in UTC."`
	span
	CSV bool `name:"csv" help:"Print CSV."`
}

func (*statsCommand) Help() string {
	return examples(
		"postrider stats --tenant acme --since 2026-03-01 --until 2026-04-01 --csv",
		"postrider stats --endpoint ENDPOINT_ID --interval hour --since 12h",
	)
}

func (c *statsCommand) Run(ctx context.Context, streams Streams) error {
	if c.CSV && c.JSON {
		return usageError("--csv and --json cannot go together: keep one")
	}
	query := client.StatsQuery{Tenant: string(c.Tenant), Endpoint: string(c.Endpoint), Interval: c.Interval, Since: c.Since.at, Until: c.Until.at}
	return c.run(streams, func(s *session) error {
		if c.CSV {
			text, err := s.api.StatsCSV(ctx, query)
			if err == nil {
				_, err = s.Out.Write(text)
			}
			return err
		}
		stats, err := s.api.Stats(ctx, query)
		if err != nil {
			return err
		}
		if len(stats.Rows) == 0 || stats.Rows[0].Start.Before(stats.CountedSince) {
			defer s.note("Nothing from before %s is counted.", when(stats.CountedSince))
		}
		return s.printStats(stats)
	})
}

func (s *session) printStats(stats client.Stats) error {
	if s.json {
		return printList(s, rowsOf(stats.Rows), 0, nil, nil)
	}
	t := s.table()
	add := func(start string, n client.Counts) {
		t.row(start, fmt.Sprint(n.Published), fmt.Sprint(n.Delivered), fmt.Sprint(n.Dead), fmt.Sprint(n.Attempts), fmt.Sprint(n.FailedAttempts),
			milliseconds(n.AnswerP50), milliseconds(n.AnswerP95), milliseconds(n.AnswerP99))
	}
	t.row("START", "PUBLISHED", "DELIVERED", "DEAD", "ATTEMPTS", "FAILED", "P50", "P95", "P99")
	for _, row := range stats.Rows {
		if stats.Interval == client.Daily {
			add(row.Start.UTC().Format(time.DateOnly), row.Counts)
		} else {
			add(when(row.Start), row.Counts)
		}
	}
	add("Total", stats.Total)
	return t.Flush()
}

func milliseconds(n *float64) string {
	if n == nil {
		return ""
	}
	return fmt.Sprintf("%.0fms", *n)
}
