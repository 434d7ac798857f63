package queue

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/cause"
	"example.com/postrider/internal/values/ids"
)

// Leased is what it takes to judge a pulled delivery's attempt. Its event has no payload.
type Leased struct {
	Loaded
	Receipt Receipt
	ShapeID int64
}

// Leased reads the deliveries of open leases. It leaves out any that has been removed.
func (p *PullTx) Leased(ctx context.Context, open []Receipt) ([]Leased, error) {
	if len(open) == 0 {
		return nil, nil
	}
	found, err := db.Collect(ctx, p.tx, func(row pgx.CollectableRow) (Leased, error) {
		l := Leased{Loaded: Loaded{Event: &Event{}}}
		var started time.Time
		err := row.Scan(&started, &l.ShapeID, &l.Generation, &l.RequestedBy, &l.ID, &l.EventID, &l.Type, db.OrZero(&l.DeliverAt), &l.Test,
			&l.Attempts, &l.BudgetAttempts, &l.BudgetStarted, &l.Event.CorrelationID)
		l.Receipt, l.Event.Type = Receipt{l.ID, started.UnixMicro()}, l.Type
		return l, err
	}, `
		SELECT started_at, shape_id, generation, requested_by, delivery.* FROM postrider.pull_leases, LATERAL (
			SELECT id, event_id, type, deliver_at, test,
				attempt_count, budget_attempts, budget_started_at + postrider.time_paused(tenant, type, budget_started_at),
				coalesce((SELECT `+CorrelationID+` FROM postrider.events WHERE events.id = event_id), '')
			FROM postrider.deliveries WHERE id = delivery_id OFFSET 0) AS delivery
		WHERE delivery_id = ANY (@id) ORDER BY delivery_id`, args{"id": column(open, Receipt.delivery)})
	if err != nil {
		return nil, fmt.Errorf("read leased deliveries: %w", err)
	}
	return found, nil
}

// End ends open leases, and stores the outcomes of those that were attempts.
func (p *PullTx) End(ctx context.Context, open []Receipt, outcomes []*Outcome) (map[ids.Delivery]Recorded, error) {
	stored := make(map[ids.Delivery]Recorded, len(outcomes))
	var statements pgx.Batch
	if len(outcomes) > 0 {
		statements.Queue(recordSQL, recordArgs(outcomes)).Query(func(rows pgx.Rows) error { return scanRecorded(rows, stored) })
	}
	statements.Queue(`DELETE FROM postrider.pull_leases WHERE delivery_id = ANY (@id)`, args{"id": column(open, Receipt.delivery)})
	if err := p.tx.SendBatch(ctx, &statements).Close(); err != nil {
		return nil, fmt.Errorf("end leases: %w", err)
	}
	return stored, nil
}

const receiptRows = `unnest(@id::uuid[], @started_at::timestamptz[]) AS receipt (id, started_at)`

func receiptArgs(receipts []Receipt) args {
	return args{"id": column(receipts, Receipt.delivery), "started_at": column(receipts, Receipt.Time)}
}

// Ended says how leases of this endpoint ended: by the cause of each one's
// attempt, which is empty for a success. A receipt that it never gave is left out.
func (p *PullTx) Ended(ctx context.Context, receipts []Receipt) (map[Receipt]cause.Cause, error) {
	if len(receipts) == 0 {
		return nil, nil
	}
	named := receiptArgs(receipts)
	named["endpoint"] = p.endpoint
	rows, _ := p.tx.Query(ctx, `
		SELECT receipt.*, coalesce(cause, '') FROM `+receiptRows+`, LATERAL (
			SELECT cause FROM postrider.attempts WHERE delivery_id = receipt.id AND started_at = receipt.started_at LIMIT 1) AS attempt
		WHERE (SELECT endpoint_id FROM postrider.deliveries WHERE id = receipt.id) = @endpoint`, named)
	ended := map[Receipt]cause.Cause{}
	var id ids.Delivery
	var started time.Time
	var why cause.Cause
	if err := db.Each(rows, []any{&id, &started, &why}, func() { ended[Receipt{id, started.UnixMicro()}] = why }); err != nil {
		return nil, fmt.Errorf("read how leases ended: %w", err)
	}
	return ended, nil
}

// AcceptLate turns attempts whose leases ran out into successes, as the subscriber has now said that
// they were. A delivery that has been resent since must still go. It reports whether any but a test was delivered by it.
func (p *PullTx) AcceptLate(ctx context.Context, lapsed []Receipt) (delivered bool, err error) {
	if len(lapsed) == 0 {
		return false, nil
	}
	named := receiptArgs(slices.SortedFunc(slices.Values(lapsed), func(a, b Receipt) int { return a.Delivery.Compare(b.Delivery) }))
	var statements pgx.Batch
	statements.Queue(`
		WITH ended AS (
			UPDATE postrider.deliveries SET status = 'delivered', status_since = now(), reason = NULL, cause = NULL, next_attempt_at = NULL, not_before = NULL
			FROM `+receiptRows+`
			WHERE deliveries.id = ANY (ARRAY[receipt.id]) AND status <> 'delivered' AND (status <> 'pending' OR budget_started_at <= started_at)
			RETURNING tenant, endpoint_id, test
		), counted AS (`+tally(`SELECT tenant, endpoint_id, {delivered}, 0 FROM ended WHERE NOT test`)+`)
		SELECT EXISTS (SELECT FROM ended WHERE NOT test)`, named).QueryRow(func(row pgx.Row) error { return row.Scan(&delivered) })
	// This comes second, as a recall counts a late arrival only if no earlier attempt had succeeded.
	statements.Queue(`
		UPDATE postrider.attempts SET cause = NULL, error = NULL, maybe_received = false,
			duration_ms = extract(epoch FROM least(now() - receipt.started_at, interval '20 days')) * 1000
		FROM `+receiptRows+` WHERE delivery_id = ANY (ARRAY[receipt.id]) AND attempts.started_at = receipt.started_at`, named)
	if err := p.tx.SendBatch(ctx, &statements).Close(); err != nil {
		return false, fmt.Errorf("accept late acknowledgements: %w", err)
	}
	return delivered, nil
}
