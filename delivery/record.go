package delivery

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/share/turns"
	"example.com/postrider/internal/values/ids"
)

// recordRequest is one lane's outcomes, and its flow if that must commit with them.
type recordRequest struct {
	outcomes []*outcome
	flow     *queue.FlowChange
}

func (r recordRequest) weight() int    { return len(r.outcomes) }
func (r recordRequest) tenant() string { return r.outcomes[0].target.Tenant }

// recorded is a delivery after an outcome was stored.
type recorded struct {
	ID           ids.Delivery
	Number       int
	StillPending bool
	Suspect      bool
}

// store retries until the outcomes are stored or the process ends. An outcome
// that is lost means a webhook sent twice.
func (e *Engine) store(request recordRequest) []recorded {
	var held int64
	for _, o := range request.outcomes {
		held += o.weight()
	}
	defer e.memory.Give(request.tenant(), held)
	for {
		results, err := e.tryToStore(request)
		if err == nil {
			for i, o := range request.outcomes {
				e.report(o, results[i])
			}
			return results
		}
		e.warn("cannot store outcomes yet", request.outcomes[0].target.ID, err)
		select {
		case <-time.After(errorPause):
		case <-e.life.Done():
			return db.Column(request.outcomes, func(o *outcome) recorded { return recorded{ID: o.delivery, StillPending: true} })
		}
	}
}

func (e *Engine) tryToStore(request recordRequest) ([]recorded, error) {
	// First, so that whoever sees the dead letter also sees the endpoint disabled.
	for _, o := range request.outcomes {
		if o.disable != "" {
			if err := e.config.Endpoints.Disable(turns.For(e.life, request.tenant()), o.target.ID, o.disable, o.resets); err != nil {
				return nil, fmt.Errorf("disable endpoint: %w", err)
			}
		}
	}
	if request.outcomes[0].target.Ordered {
		return e.orderedRecords.Do(e.life, request)
	}
	return e.records.Do(e.life, request)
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
const recordSQL = `
	WITH applied AS (
		UPDATE postrider.deliveries AS d SET
			attempt_count = d.attempt_count + 1,
			last_attempt_at = o.started_at,
			maybe_received = d.maybe_received OR o.maybe_received OR o.kind = 'delivered' AND NOT o.already_had,
			suspect = CASE WHEN ` + counts + ` THEN o.already_had AND NOT (d.test OR d.maybe_received OR o.maybe_received) ELSE d.suspect END,
			status = CASE WHEN NOT ` + finishes + ` THEN d.status WHEN d.test AND o.kind = 'dead' THEN 'discarded' ELSE o.kind END,
			status_since = CASE WHEN ` + finishes + ` THEN now() ELSE d.status_since END,
			reason = CASE WHEN ` + counts + ` THEN nullif(o.reason, '') ELSE d.reason END,
			cause = CASE WHEN ` + spends + ` THEN nullif(o.cause, '') ELSE d.cause END,
			next_attempt_at = CASE WHEN NOT ` + spends + ` THEN d.next_attempt_at WHEN o.kind = 'retry' THEN now() + o.wait END,
			not_before = CASE WHEN NOT ` + spends + ` THEN d.not_before WHEN o.kind = 'retry' THEN now() + nullif(o.asked_wait, '0') END,
			priority = CASE WHEN d.priority = 1 AND ` + spends + ` THEN 2 ELSE d.priority END,
			budget_attempts = d.budget_attempts + ` + spends + `::integer,
			budget_started_at = coalesce(d.budget_started_at, CASE WHEN ` + spends + ` THEN o.started_at END)
		FROM (SELECT unnest($1::uuid[]), unnest($2::integer[]), unnest($3::text[]), unnest($4::text[]), unnest($5::text[]),
				unnest($6::interval[]), unnest($7::boolean[]), unnest($8::boolean[]), unnest($9::timestamptz[]), unnest($10::integer[]),
				unnest($11::smallint[]), unnest($12::text[]), unnest($13::text[]), unnest($14::text[]), unnest($15::json[]), unnest($16::bytea[]),
				unnest($17::integer[]), unnest($18::interval[]))
			AS o (id, generation, kind, reason, cause, wait, already_had, maybe_received,
				started_at, duration_ms, status_code, url, error, requested_by, headers, body, url_version, asked_wait)
		WHERE d.id = ANY (ARRAY[o.id]) AND d.last_attempt_at IS DISTINCT FROM o.started_at
		RETURNING o.*, d.attempt_count AS number, d.status = 'pending' AS pending, d.suspect, d.erased, d.tenant, d.test
	), history AS (
		INSERT INTO postrider.attempts (delivery_id, number, started_at, duration_ms, status_code, maybe_received,
			url, url_version, cause, error, requested_by, response_headers, response_body)
		SELECT id, number, started_at, duration_ms, nullif(status_code, 0), maybe_received,
			url, nullif(url_version, 0), nullif(cause, ''), nullif(CASE WHEN NOT erased OR status_code = 0 THEN error END, ''), requested_by,
			CASE WHEN NOT erased THEN headers END, CASE WHEN NOT erased THEN body END
		FROM applied
	), chart AS (
		INSERT INTO postrider.activity (minute, writer, delivered, retried, dead)
		SELECT date_trunc('minute', now()), pg_backend_pid(), count(*) FILTER (WHERE kind = 'delivered'),
			count(*) FILTER (WHERE kind = 'retry'), count(*) FILTER (WHERE kind = 'dead')
		FROM applied WHERE NOT test AND tenant <> '_system' -- or alerts would be about alerts
		ON CONFLICT (minute, writer) DO UPDATE SET delivered = activity.delivered + excluded.delivered,
			retried = activity.retried + excluded.retried, dead = activity.dead + excluded.dead
	)
	SELECT id, number, pending, suspect FROM applied`

// record stores many lanes' outcomes in one commit.
func (e *Engine) record(ctx context.Context, requests []recordRequest) ([][]recorded, error) {
	var all []*outcome
	var flows []queue.FlowChange
	for _, request := range requests {
		all = append(all, request.outcomes...)
		if request.flow != nil {
			flows = append(flows, *request.flow)
		}
	}
	slices.SortFunc(all, func(a, b *outcome) int { return a.delivery.Compare(b.delivery) })
	deliveries := db.Column(all, func(o *outcome) ids.Delivery { return o.delivery })
	if len(slices.Compact(slices.Clone(deliveries))) < len(all) {
		// From an ousted job and its successor. The batcher now stores them apart.
		return nil, errors.New("two outcomes of one delivery in a batch")
	}

	stored := make(map[ids.Delivery]recorded, len(all))
	err := e.config.Pools.CommitOnPath(ctx, func(statements *pgx.Batch) {
		clear(stored)
		statements.Queue(recordSQL,
			deliveries,
			db.Column(all, func(o *outcome) int { return o.generation }),
			db.Column(all, func(o *outcome) string { return string(o.verdict.Kind) }),
			db.Column(all, func(o *outcome) string { return o.verdict.Reason }),
			db.Column(all, func(o *outcome) string { return string(o.verdict.Cause) }),
			db.Column(all, func(o *outcome) time.Duration { return o.wait }),
			db.Column(all, func(o *outcome) bool { return o.verdict.AlreadyHad }),
			db.Column(all, func(o *outcome) bool { return o.verdict.MaybeReceived }),
			db.Column(all, func(o *outcome) time.Time { return o.startedAt }),
			db.Column(all, func(o *outcome) int64 { return o.result.Duration.Milliseconds() }),
			db.Column(all, func(o *outcome) int { return o.result.Status }),
			db.Column(all, func(o *outcome) string { return o.target.URL }),
			db.Column(all, func(o *outcome) string { return o.result.Error }),
			db.Column(all, func(o *outcome) *string { return o.requestedBy }),
			db.Column(all, func(o *outcome) map[string]string { return o.result.Header }),
			db.Column(all, func(o *outcome) []byte { return o.result.Body }),
			db.Column(all, func(o *outcome) int { return o.target.Private.URLVersion }),
			db.Column(all, func(o *outcome) time.Duration { return o.verdict.Wait }),
		).Query(func(rows pgx.Rows) error {
			var r recorded
			return db.Each(rows, []any{&r.ID, &r.Number, &r.StillPending, &r.Suspect}, func() { stored[r.ID] = r })
		})
		queue.QueueFlows(statements, flows)
	})
	if err != nil {
		return nil, fmt.Errorf("record attempts: %w", err)
	}
	return db.Column(requests, func(request recordRequest) []recorded {
		return db.Column(request.outcomes, func(o *outcome) recorded {
			if r, ok := stored[o.delivery]; ok {
				return r
			}
			return recorded{ID: o.delivery, StillPending: true} // stored before, so the lane must look for itself
		})
	}), nil
}
