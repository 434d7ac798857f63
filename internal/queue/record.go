package queue

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/cause"
	"example.com/postrider/internal/values/ids"
)

// Outcome is a finished attempt, as it is stored.
type Outcome struct {
	Delivery    ids.Delivery
	Endpoint    ids.Endpoint
	Generation  int // of the delivery, when it was read
	RequestedBy *string
	URL         string
	URLVersion  int
	ShapeID     int64 // of what made its body, or 0 if that was the payload
	StartedAt   time.Time
	Duration    time.Duration

	// What came back. Status is 0 if no answer did.
	Status int
	Error  string
	Header map[string]string
	Body   []byte

	// What it means for the delivery.
	Kind          string // delivered, retry, dead or interrupted
	Reason        string
	Cause         cause.Cause
	AlreadyHad    bool
	MaybeReceived bool
	Wait          time.Duration // before the retry
	AskedWait     time.Duration // the part of that which the receiver asked for, and nothing may shorten
}

// RecordRequest is one lane's outcomes, and its flow if that must commit with them.
type RecordRequest struct {
	Tenant   string
	Outcomes []*Outcome
	Flow     *FlowChange
}

// Recorded is a delivery after an outcome was stored.
type Recorded struct {
	ID           ids.Delivery
	Number       int // of the attempt
	StillPending bool
	Suspect      bool
}

// A failure counts only against the budget that it was made under: after a
// resend or a discard it just adds history. A success always counts, unless a
// resend was asked for after it came, which must still be sent.
const (
	counts = `CASE o.kind
		WHEN 'delivered' THEN d.status <> 'pending' OR d.generation = o.generation
			OR d.status_since <= o.started_at + o.duration_ms * interval '1 millisecond'
		ELSE d.status = 'pending' AND d.generation = o.generation END`
	spends   = `(o.kind <> 'interrupted' AND ` + counts + `)`
	finishes = `(o.kind IN ('delivered', 'dead') AND ` + counts + `)`
)

// recordSQL applies each attempt, and numbers it under its delivery's lock. An
// outcome stored twice, because a commit's answer was lost, is known by its start time.
// Nobody is owed a test, so one that fails is discarded, with its reason and cause.
var recordSQL = withPriorities(`
	WITH o AS (
		SELECT unnest(@id::uuid[]) AS id, unnest(@generation::integer[]) AS generation, unnest(@kind::text[]) AS kind,
			unnest(@reason::text[]) AS reason, unnest(@cause::text[]) AS cause,
			unnest(@wait::interval[]) AS wait, unnest(@asked_wait::interval[]) AS asked_wait,
			unnest(@already_had::boolean[]) AS already_had, unnest(@maybe_received::boolean[]) AS maybe_received,
			unnest(@started_at::timestamptz[]) AS started_at, unnest(@duration_ms::integer[]) AS duration_ms,
			unnest(@common::uuid[]) AS common_id, unnest(@url_version::integer[]) AS url_version, unnest(@requested_by::text[]) AS requested_by,
			unnest(@status_code::smallint[]) AS status_code, unnest(@error::text[]) AS error,
			unnest(@headers::json[]) AS headers, unnest(@date_offset::smallint[]) AS date_offset,
			unnest(@body::bytea[]) AS body, unnest(@shape_id::bigint[]) AS shape_id
	), applied AS (
		UPDATE postrider.deliveries AS d SET
			attempt_count = d.attempt_count + 1,
			last_attempt_at = o.started_at,
			maybe_received = d.maybe_received OR o.maybe_received OR o.kind = 'delivered' AND NOT o.already_had,
			suspect = CASE WHEN ` + counts + ` THEN o.already_had AND NOT (d.test OR d.maybe_received OR o.maybe_received) ELSE d.suspect END,
			status = CASE WHEN NOT ` + finishes + ` THEN d.status WHEN d.test AND o.kind = 'dead' THEN 'discarded' ELSE o.kind END,
			status_since = CASE WHEN ` + finishes + ` AND d.status <> o.kind THEN now() ELSE d.status_since END,
			reason = CASE WHEN ` + counts + ` THEN nullif(o.reason, '') ELSE d.reason END,
			cause = CASE WHEN ` + spends + ` THEN nullif(o.cause, '') ELSE d.cause END,
			next_attempt_at = CASE WHEN NOT ` + spends + ` THEN d.next_attempt_at WHEN o.kind = 'retry' THEN now() + o.wait END,
			not_before = CASE WHEN NOT ` + spends + ` THEN d.not_before WHEN o.kind = 'retry' THEN now() + nullif(o.asked_wait, '0') END,
			priority = CASE WHEN d.priority = {now} AND ` + spends + ` THEN {live} ELSE d.priority END,
			budget_attempts = d.budget_attempts + ` + spends + `::integer,
			budget_started_at = coalesce(d.budget_started_at, CASE WHEN o.kind <> 'delivered' AND ` + spends + ` THEN o.started_at END)
		FROM o
		WHERE d.id = ANY (ARRAY[o.id]) AND d.last_attempt_at IS DISTINCT FROM o.started_at
		RETURNING o.*, d.attempt_count AS number, d.status = 'pending' AS pending, d.suspect, d.erased, d.tenant, d.test,
			d.endpoint_id, d.status_since = now() AND d.status = o.kind AS ended
	), history AS (
		INSERT INTO postrider.attempts (delivery_id, number, started_at, duration_ms, status_code, maybe_received,
			common_id, url_version, cause, error, requested_by, response_headers, date_offset, response_body, shape_id)
		SELECT id, number, started_at, duration_ms, nullif(status_code, 0), maybe_received,
			common_id, nullif(url_version, 0), nullif(cause, ''), nullif(CASE WHEN NOT erased OR status_code = 0 AND cause IS DISTINCT FROM 'transform_failed' THEN error END, ''), requested_by,
			CASE WHEN NOT erased THEN headers END, date_offset, CASE WHEN NOT erased THEN body END, nullif(shape_id, 0)
		FROM applied
	), common AS (` + keepCommonSQL + `
	), counted AS (` + tally(`
		SELECT tenant, endpoint_id, {attempted} + CASE WHEN kind IN ('retry', 'dead') THEN {failed} ELSE 0 END
			+ CASE WHEN NOT ended THEN 0 WHEN kind = 'dead' THEN {died} ELSE {delivered} END
			+ CASE status_code WHEN 0 THEN 0 ELSE {answered} END, duration_ms
		FROM applied WHERE NOT test`) + `
	), chart AS (
		INSERT INTO postrider.activity (minute, writer, delivered, retried, dead)
		SELECT date_trunc('minute', now()), pg_backend_pid(), count(*) FILTER (WHERE kind = 'delivered'),
			count(*) FILTER (WHERE kind = 'retry'), count(*) FILTER (WHERE kind = 'dead')
		FROM applied WHERE NOT test AND tenant <> '_system' -- or alerts would be about alerts
		ON CONFLICT (minute, writer) DO UPDATE SET delivered = activity.delivered + excluded.delivered,
			retried = activity.retried + excluded.retried, dead = activity.dead + excluded.dead
	)
	SELECT id, number, pending, suspect FROM applied`)

// Record stores many lanes' outcomes in one commit. It is safe to repeat.
func (s *Store) Record(ctx context.Context, requests []RecordRequest) ([][]Recorded, error) {
	var all []*Outcome
	var flows []FlowChange
	for _, request := range requests {
		all = append(all, request.Outcomes...)
		if request.Flow != nil {
			flows = append(flows, *request.Flow)
		}
	}
	slices.SortFunc(all, func(a, b *Outcome) int { return a.Delivery.Compare(b.Delivery) })
	if len(slices.CompactFunc(slices.Clone(all), func(a, b *Outcome) bool { return a.Delivery == b.Delivery })) < len(all) {
		// They come from a job that lost its lane and from the next. After this error the batcher stores them apart.
		return nil, errors.New("two outcomes of one delivery in a batch")
	}

	stored := make(map[ids.Delivery]Recorded, len(all))
	err := s.pools.CommitOnPath(ctx, func(statements *pgx.Batch) {
		clear(stored)
		passFinished(statements, all)
		statements.Queue(recordSQL, recordArgs(all)).Query(func(rows pgx.Rows) error { return scanRecorded(rows, stored) })
		saveFlows(statements, flows)
	})
	if err != nil {
		return nil, fmt.Errorf("record attempts: %w", err)
	}
	return db.Column(requests, func(request RecordRequest) []Recorded {
		return db.Column(request.Outcomes, func(o *Outcome) Recorded {
			if r, ok := stored[o.Delivery]; ok {
				return r
			}
			return Recorded{ID: o.Delivery, StillPending: true} // it was stored before, so the lane must look for itself
		})
	}), nil
}

func scanRecorded(rows pgx.Rows, stored map[ids.Delivery]Recorded) error {
	var r Recorded
	return db.Each(rows, []any{&r.ID, &r.Number, &r.StillPending, &r.Suspect}, func() { stored[r.ID] = r })
}

func recordArgs(outcomes []*Outcome) args {
	all := db.Column(outcomes, divide)
	named := args{
		"id":             column(all, func(o parts) ids.Delivery { return o.Delivery }),
		"generation":     column(all, func(o parts) int32 { return int32(o.Generation) }),
		"kind":           column(all, func(o parts) string { return o.Kind }),
		"already_had":    column(all, func(o parts) bool { return o.AlreadyHad }),
		"maybe_received": column(all, func(o parts) bool { return o.MaybeReceived }),
		"started_at":     column(all, func(o parts) time.Time { return o.StartedAt }),
		"duration_ms":    column(all, func(o parts) int64 { return o.Duration.Milliseconds() }),
		"status_code":    column(all, func(o parts) int16 { return int16(o.Status) }),
		"common":         column(all, func(o parts) [16]byte { return o.commonID }),
		"headers":        column(all, func(o parts) []byte { return o.own }),
		"date_offset":    column(all, func(o parts) pgtype.Int2 { return o.dateOffset }),
		"body":           column(all, func(o parts) []byte { return o.Body }),
		"wait":           column(all, func(o parts) time.Duration { return o.Wait }),
		"asked_wait":     rareColumn(all, func(o parts) time.Duration { return o.AskedWait }),
		"reason":         rareColumn(all, func(o parts) string { return o.Reason }),
		"cause":          rareColumn(all, func(o parts) string { return string(o.Cause) }),
		"error":          rareColumn(all, func(o parts) string { return o.Error }),
		"url_version":    rareColumn(all, func(o parts) int { return o.URLVersion }),
		"shape_id":       rareColumn(all, func(o parts) int64 { return o.ShapeID }),
		"requested_by":   rareColumn(all, func(o parts) *string { return o.RequestedBy }),
	}
	addCommonArgs(named, all)
	return named
}
