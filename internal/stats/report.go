package stats

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/share/intake"
	"example.com/postrider/internal/values/duration"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

// Query is the caller's text, as in a URL. With no tenant and no endpoint it is about all in reach.
type Query struct{ Tenant, Endpoint, Interval, Since, Until string }

// Report has a row for each hour or day in UTC, oldest first. It has none for a time that was not counted.
type Report struct {
	Interval string `json:"interval"`
	Data     []Row  `json:"data"`
	Total    Counts `json:"total"`
	// CountedSince is when counting began, or how far back counts are kept if that is later.
	CountedSince time.Time `json:"counted_since"`
}

// Row is one hour or day.
type Row struct {
	Start time.Time `json:"start"`
	Counts
}

// Counts go by when each thing happened. They leave tests out.
type Counts struct {
	// Published is events, or for one endpoint the deliveries that it was given.
	Published      int64  `json:"published"`
	Delivered      int64  `json:"delivered"`
	Dead           int64  `json:"dead"`
	Attempts       int64  `json:"attempts"`
	FailedAttempts int64  `json:"failed_attempts"`
	AnswerP50      *int64 `json:"answer_p50_ms"`
	AnswerP95      *int64 `json:"answer_p95_ms"`
	AnswerP99      *int64 `json:"answer_p99_ms"`
}

// scope is a query that has been checked.
type scope struct {
	tenant       string // empty for all
	endpoint     ids.Endpoint
	published    queue.Fact // which fact the reader's "published" counts
	step         time.Duration
	since, until time.Time
}

// Report counts what the query asks for.
func (s *Store) Report(ctx context.Context, reach access.Reach, query Query) (report Report, err error) {
	if report.Interval, err = input.Choice("interval", cmp.Or(strings.TrimSpace(query.Interval), "day"), "hour", "day"); err != nil {
		return report, err
	}
	of, err := s.whose(ctx, reach, query)
	if err != nil {
		return report, err
	}
	var now time.Time
	if err := s.pools.General.QueryRow(ctx, `SELECT now(), greatest(at, `+keptSince+`) FROM postrider.stats_start`).Scan(&now, &report.CountedSince); err != nil {
		return report, fmt.Errorf("read when counting began: %w", err)
	}
	if err := of.setSpan(query, report, now); err != nil {
		return report, err
	}
	steps := make([]sums, max(0, of.until.Sub(of.since)/of.step))
	if err := intake.Add(ctx, len(steps)*slotsPerHour*8); err != nil {
		return report, err
	}
	if err := s.read(ctx, of, steps); err != nil {
		return report, fmt.Errorf("read statistics: %w", err)
	}

	var total sums
	report.Data = make([]Row, len(steps))
	for i := range steps {
		report.Data[i] = Row{of.since.Add(time.Duration(i) * of.step), steps[i].counts(of.published)}
		for slot, count := range &steps[i] {
			total[slot] += count
		}
	}
	report.Total = total.counts(of.published)
	return report, nil
}

func (s *sums) counts(published queue.Fact) Counts {
	return Counts{
		Published: s.of(published), Delivered: s.of(queue.Delivered), Dead: s.of(queue.Died),
		Attempts: s.of(queue.Attempted), FailedAttempts: s.of(queue.Failed),
		AnswerP50: s.percentile(50), AnswerP95: s.percentile(95), AnswerP99: s.percentile(99),
	}
}

func (s *Store) whose(ctx context.Context, reach access.Reach, query Query) (of scope, err error) {
	if of.tenant, err = reach.Filter(query.Tenant); err != nil {
		return of, err
	}
	if of.published = queue.Published; reach.IsCustomer() { // They know nothing of events that none of their endpoints was given.
		of.published = queue.Sent
	}
	if strings.TrimSpace(query.Endpoint) == "" {
		return of, nil
	}
	if err := input.ID("endpoint", query.Endpoint, &of.endpoint); err != nil {
		return of, err
	}
	of.published = queue.Given
	err = s.pools.General.QueryRow(ctx, `SELECT tenant FROM postrider.endpoints WHERE id = $1 AND tenant <> '' AND $2 IN ('', tenant)`,
		of.endpoint, of.tenant).Scan(&of.tenant)
	if errors.Is(err, pgx.ErrNoRows) {
		return of, problem.NotFound(of.endpoint)
	}
	return of, err
}

// setSpan takes every step that the query's span touches. By default that is 24 hours or 30 days, up to now.
func (of *scope) setSpan(query Query, report Report, now time.Time) error {
	span, err := page.ParseSpan(query.Since, query.Until)
	usual := duration.Day
	if of.step = time.Hour; report.Interval == "day" {
		of.step, usual = duration.Day, 30*duration.Day
	}
	if span.Until.IsZero() || span.Until.After(now) {
		span.Until = now
	}
	of.until = span.Until.UTC().Add(of.step - 1).Truncate(of.step)
	if of.since = cmp.Or(span.Since, of.until.Add(-usual)); of.since.Before(report.CountedSince) {
		of.since = report.CountedSince
	}
	of.since = of.since.UTC().Truncate(of.step)
	return err
}

// read is one statement, so a fold at the same time can neither hide a change nor show it twice.
func (s *Store) read(ctx context.Context, of scope, steps []sums) error {
	var e entry
	var stored pgtype.DriverBytes
	var times uint64
	hoursInStep := int(of.step / time.Hour)
	hoursInto := func(day time.Time) int { return int(day.Sub(of.since) / time.Hour) }
	add := func(firstHour int, slot, count uint64) {
		if hour := firstHour + int(slot/slotsPerHour); hour >= 0 && hour < len(steps)*hoursInStep {
			steps[hour/hoursInStep][slot%slotsPerHour] += count
		}
	}
	rows, _ := s.pools.General.Query(ctx, `
		SELECT day, counts, 0, 0, 0 FROM postrider.stats
		WHERE tenant = @tenant AND day >= date_trunc('day', @since::timestamptz, 'UTC') AND day < @until AND endpoint_id = coalesce(@endpoint, endpoint_id)
		UNION ALL
		SELECT date_trunc('hour', at, 'UTC'), NULL, entry.facts, entry.ms, count(*)
		FROM postrider.stats_changes, unnest(tenants, endpoints, facts, answer_ms) AS entry (tenant, endpoint, facts, ms)
		WHERE (@tenant = '' OR @tenant = ANY (tenants) AND tenant = @tenant) AND (@endpoint::uuid IS NULL OR endpoint = @endpoint)
		GROUP BY 1, 3, 4`, pgx.StrictNamedArgs{"tenant": of.tenant, "endpoint": of.endpoint, "since": of.since, "until": of.until})
	return db.Each(rows, []any{&e.at, &stored, &e.facts, &e.answerMS, &times}, func() {
		firstHour := hoursInto(e.day())
		for slot, count := range decode(stored) {
			add(firstHour, slot, count)
		}
		for slot := range e.slots {
			add(firstHour, slot, times)
		}
	})
}
