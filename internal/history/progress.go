package history

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/ids"
)

// Stage is a coarser account of a delivery than its status.
type Stage string

// The stages.
const (
	Untried   Stage = "untried"
	Retrying  Stage = "retrying"
	Arrived   Stage = "arrived"
	Failed    Stage = "failed" // dead, skipped, or a test that failed
	Withdrawn Stage = "withdrawn"
)

const (
	stageSQL = `CASE WHEN status = 'delivered' THEN 'arrived'
		WHEN status = 'pending' THEN CASE attempt_count WHEN 0 THEN 'untried' ELSE 'retrying' END ELSE ` + givenUpStageSQL + ` END`
	givenUpStageSQL = `CASE WHEN status = 'discarded' AND NOT test THEN 'withdrawn' ELSE 'failed' END`

	// These are written as the partial indexes are.
	givenUpSQL  = `status IN ('dead', 'discarded', 'skipped')`
	setAsideSQL = `status = 'pending' AND waits_for IS NOT NULL`
)

// Progress is how far one delivery has come.
type Progress struct {
	ID            ids.Delivery
	Event         ids.Event
	Endpoint      ids.Endpoint
	Stage         Stage
	NextAttemptAt *time.Time
}

// Scope is the deliveries of an endpoint, of an event, or of both. The caller has found each in reach.
type Scope struct {
	Endpoint ids.Endpoint
	Event    ids.Event
}

func withinScope[T any](query *page.Query[T], reach access.Reach, s Scope) {
	if s.Event.IsZero() {
		query.Within("endpoint_id", "uuid", s.Endpoint)
	} else {
		query.Within("event_id", "uuid", s.Event)
		query.Where.AndIf(!s.Endpoint.IsZero(), "(endpoint_id = ?) IS TRUE", s.Endpoint) // so that the event's index is the one read
	}
	query.Where.AndIf(reach.IsCustomer(), notTakenBack)
}

// fanOutLag is more than passes between an event's id and those of the deliveries that are published with it.
const fanOutLag = time.Minute

// Progress returns a stretch of the deliveries at any of the stages, or of all if none is given. It leaves out deleted endpoints.
func (r *Reader) Progress(ctx context.Context, reach access.Reach, scope Scope, filter MessageFilter, stages []Stage, walk page.Walk) ([]Progress, error) {
	query := page.Query[Progress]{Key: "id", Scan: pgx.RowToStructByPos[Progress], Select: `
		SELECT id, event_id, endpoint_id, ` + stageSQL + `, nullif(next_attempt_at, ` + queue.Parked + `) FROM postrider.deliveries`}
	withinScope(&query, reach, scope)
	query.Where.AndIf(scope.Endpoint.IsZero(), `(SELECT state <> 'deleted' FROM postrider.endpoints WHERE id = endpoint_id)`)
	filter.Narrow(&query.Where, "event_id")
	indexed := filter.Span
	if !indexed.Until.IsZero() {
		indexed.Until = indexed.Until.Add(fanOutLag)
	}
	indexed.Narrow(&query.Where, "id")
	// Most have arrived, so walking past the others beats gathering them all.
	query.Where.AndIf(len(stages) > 0 && stages[0] == Arrived, stageSQL+" = ANY (?)", stages)

	sift := func(where *db.Where) error {
		if len(stages) > 0 && stages[0] != Arrived {
			where.And(indexedFor(stages[0])+" AND "+stageSQL+" = ANY (?)", stages)
		}
		return filter.siftDeliveries(where)
	}
	return page.Sieve[Progress]{Query: query, Table: "postrider.deliveries", Sift: sift}.Walk(ctx, r.from, walk)
}

func indexedFor(stage Stage) string {
	if stage == Untried || stage == Retrying {
		return "(" + queue.InLine + " OR " + setAsideSQL + ")"
	}
	return givenUpSQL
}

// CountStages counts the deliveries that an endpoint was given in a span. The caller has found it in reach.
// Those that have arrived are what is left of the total, so that indexes can answer without their rows.
func (r *Reader) CountStages(ctx context.Context, reach access.Reach, endpoint ids.Endpoint, span page.Span) (map[Stage]int64, error) {
	var where db.Where
	where.And("endpoint_id = ?", endpoint)
	span.Narrow(&where, "id")
	from := ` FROM postrider.deliveries WHERE ` + where.SQL()
	rows, _ := r.from.Query(ctx, `
		WITH others (stage, seen) AS (
			SELECT `+stageSQL+`, `+seenDeliveries(reach)+from+` AND `+indexedFor(Untried)+`
			UNION ALL SELECT `+givenUpStageSQL+`, `+seenDeliveries(reach)+from+` AND `+givenUpSQL+`)
		SELECT stage, count(*) FROM others WHERE seen GROUP BY stage
		UNION ALL SELECT 'arrived', count(*) - (SELECT count(*) FROM others)`+from, where.Args()...)
	counts := map[Stage]int64{}
	var stage Stage
	var count int64
	if err := db.Each(rows, []any{&stage, &count}, func() { counts[stage] = count }); err != nil {
		return nil, fmt.Errorf("count an endpoint's deliveries: %w", err)
	}
	return counts, nil
}
