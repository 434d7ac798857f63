// Package outbox moves on the events that producers wrote with the SQL function
// postrider.publish, inside their own transactions. They take the same road as
// any other event. Those that are refused on it are kept, with the reason.
package outbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"example.com/postrider/delivery/publish"
	"example.com/postrider/internal/db"
	"example.com/postrider/internal/ids"
	"example.com/postrider/internal/metrics"
	"example.com/postrider/internal/problem"
)

const (
	chunkRows  = 500
	chunkBytes = 4 << 20
)

// Mover empties the outbox.
type Mover struct {
	pools     *db.Pools
	publisher *publish.Publisher
	metrics   *metrics.Metrics
}

// NewMover returns a mover, and tells the SQL function the publisher's payload limit.
func NewMover(ctx context.Context, pools *db.Pools, publisher *publish.Publisher, metrics *metrics.Metrics) (*Mover, error) {
	if _, err := pools.General.Exec(ctx, `UPDATE postrider.limits SET max_payload = $1 WHERE max_payload <> $1`, int64(publisher.MaxPayload())); err != nil {
		return nil, fmt.Errorf("store the payload limit: %w", err)
	}
	return &Mover{pools: pools, publisher: publisher, metrics: metrics}, nil
}

// Move publishes a chunk of the outbox in the order of writing, and reports
// whether it found any. A row is deleted only after its event has committed;
// if the node dies between the two, the next move finds the key taken.
//
// Nodes poll. A NOTIFY would make producers' commits queue for one lock, and
// would rule out prepared transactions.
func (m *Mover) Move(ctx context.Context) (moved bool, err error) {
	var first *int64
	if err := m.pools.Path.QueryRow(ctx, `SELECT min(id) FROM postrider.outbox`).Scan(&first); err != nil || first == nil {
		return false, err
	}
	// The lock only spares work: two movers at once would keep the order too.
	turn, err := m.pools.General.Begin(ctx)
	if err != nil {
		return false, err
	}
	defer turn.Rollback(context.WithoutCancel(ctx)) //nolint:errcheck // it only holds the lock
	if _, err := turn.Exec(ctx, `SET LOCAL idle_in_transaction_session_timeout = '5s'`); err != nil {
		return false, err
	}
	if err := turn.QueryRow(ctx, `SELECT pg_try_advisory_xact_lock(hashtext('postrider.outbox'))`).Scan(&moved); err != nil || !moved {
		return false, err
	}

	rows, items, err := read(ctx, turn)
	if err != nil {
		return false, fmt.Errorf("read the outbox: %w", err)
	}
	if err := m.publisher.PublishAccepted(ctx, items); err != nil {
		return false, err
	}
	for _, item := range items {
		m.metrics.Published(item.Receipt.Duplicate, item.Err)
	}
	var setback error
	err = db.Pipeline(ctx, m.pools.General, func(statements *pgx.Batch) { setback = queueSettled(statements, rows, items) })
	return len(rows) > 0, cmp.Or(err, setback)
}

func read(ctx context.Context, from db.Querier) (rows []int64, items []publish.Item, err error) {
	found, _ := from.Query(ctx, `
		SELECT id, tenant, type, idempotency_key, coalesce(correlation_id, ''), tags, payload FROM (
			SELECT *, sum(length(payload)) OVER (ORDER BY id) - length(payload) AS bytes_before
			FROM (SELECT * FROM postrider.outbox ORDER BY id LIMIT $1) AS oldest) AS sized
		WHERE bytes_before < $2 ORDER BY id`, chunkRows, chunkBytes)
	var id int64
	var e publish.Event
	err = db.Each(found, []any{&id, &e.Tenant, &e.Type, &e.IdempotencyKey, &e.CorrelationID, &e.Tags, (*[]byte)(&e.Payload)}, func() {
		if strings.TrimSpace(e.CorrelationID) == "" {
			e.CorrelationID = uuid.Must(uuid.NewV7()).String()
		}
		rows, items = append(rows, id), append(items, publish.Item{Event: e})
	})
	return rows, items, err
}

// queueSettled takes out of the outbox what was published or refused for good.
// It returns the error of any that must stay for another try.
func queueSettled(statements *pgx.Batch, rows []int64, items []publish.Item) (setback error) {
	published := []int64{}
	for i, item := range items {
		refusal, _ := errors.AsType[*problem.Error](item.Err)
		switch {
		case item.Err == nil:
			published = append(published, rows[i])
		case refusal == nil || refusal.Status >= http.StatusTooManyRequests:
			setback = item.Err
		default:
			id := ids.New[ids.Refusal]()
			statements.Queue(`
				WITH refused AS (DELETE FROM postrider.outbox WHERE id = $1 RETURNING *)
				INSERT INTO postrider.refusals (id, created_at, code, detail, event_id, tenant, type, idempotency_key, correlation_id, tags, payload)
				SELECT $2, $3, $4, $5, $6, tenant, type, idempotency_key, coalesce(correlation_id, ''), coalesce(tags, '{}'), payload FROM refused`,
				rows[i], id, id.Time(), refusal.Code, refusal.Detail, refusal.EventID)
		}
	}
	statements.Queue(`DELETE FROM postrider.outbox WHERE id = ANY ($1)`, published)
	return setback
}
