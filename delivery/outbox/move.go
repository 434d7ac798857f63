package outbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"runtime/debug"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"example.com/postrider/delivery/publish"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/share/capacity"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/problem"
)

// moveSpan is how long a move goes on before it deletes the rows that it has published.
const moveSpan = time.Second

type row struct {
	id    int64
	event publish.Event
}

// settlement is what became of a chunk. Rows that it does not name stay for another try.
type settlement struct {
	tenant    string
	published []int64
	events    []ids.Event // of the published rows
	refused   []refusedRow
}

type refusedRow struct {
	id      int64
	refusal *problem.Error
}

// weight counts a refusal as many rows, since it is a statement of its own and copies a payload.
func (s settlement) weight() int { return 1 + len(s.published) + 10*len(s.refused) }

// move publishes a chunk, and gives up its claim. A row is deleted only after its
// event has committed; if the node dies between the two, the next move finds the key taken.
func (m *Mover) move(ctx context.Context, c chunk) (err error) {
	done := settlement{tenant: c.Tenant}
	claim := capacity.Claim{Tenant: c.Tenant, Amount: int64(c.weight()), Need: capacity.First}
	if m.memory.Take(ctx, claim) {
		defer m.memory.Give(claim.Tenant, claim.Amount)
		var rows []row
		if rows, err = m.loads.Do(ctx, c); err == nil {
			err = m.publish(ctx, rows, &done)
		}
	}
	// A node that stops still clears away what it has published.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), claimTerm)
	defer cancel()
	_, unsettled := m.settlements.Do(ctx, done)
	return cmp.Or(err, unsettled)
}

// publish adds to done the rows that it has dealt with, which may be only the first few.
func (m *Mover) publish(ctx context.Context, rows []row, done *settlement) error {
	items := db.Column(rows, func(r row) publish.Item { return publish.Item{Event: r.event} })
	answered, err := m.tryToPublish(ctx, items)
	if left := rows[answered:]; errors.Is(err, errPanic) || db.BadData(err) {
		// Some row can never be published. Halving finds it, and then it is refused.
		if len(left) > 1 {
			return cmp.Or(m.note(rows, items[:answered], done), m.publish(ctx, left[:len(left)/2], done))
		}
		correlationID := cmp.Or(strings.TrimSpace(left[0].event.CorrelationID), uuid.NewString())
		m.log.Error("an outbox row cannot be published, and is kept as a refusal", "tenant", done.tenant, "correlation_id", correlationID, "error", err)
		items[answered].Err = problem.New(http.StatusUnprocessableEntity, "unpublishable",
			"Postrider failed on this event; its log has the cause under the correlation id %s", correlationID)
		answered, err = answered+1, nil
	}
	return cmp.Or(m.note(rows, items[:answered], done), err)
}

var errPanic = errors.New("panic")

// tryToPublish survives a panic, or the same row would end every node in turn.
func (m *Mover) tryToPublish(ctx context.Context, items []publish.Item) (answered int, err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("%w: %v\n%s", errPanic, failure, debug.Stack())
		}
	}()
	return m.publisher.PublishAccepted(ctx, items, time.Now().Add(moveSpan))
}

// note adds what was published or refused for good to done. It returns the error of any row that must stay.
func (m *Mover) note(rows []row, items []publish.Item, done *settlement) (setback error) {
	for i, item := range items {
		m.metrics.Published(item.Receipt.Duplicate, item.Err)
		refusal, _ := errors.AsType[*problem.Error](item.Err)
		switch {
		case item.Err == nil:
			done.published, done.events = append(done.published, rows[i].id), append(done.events, item.Receipt.ID)
		case refusal == nil || refusal.Status >= http.StatusTooManyRequests:
			setback = item.Err
		default:
			done.refused = append(done.refused, refusedRow{rows[i].id, refusal})
		}
	}
	return setback
}

// load reads the chunks' rows, but for any that have gone since they were claimed.
func (m *Mover) load(ctx context.Context, chunks []chunk) ([][]row, error) {
	var wanted []int64
	for _, c := range chunks {
		wanted = append(wanted, c.IDs...)
	}
	found, _ := m.pools.Path.Query(ctx, `
		SELECT id, tenant, type, idempotency_key, coalesce(correlation_id, ''), tags, channels, payload, coalesce(ordering_key, ''), deliver_at, expires_at
		FROM postrider.outbox WHERE id = ANY ($1) ORDER BY id`, wanted)
	byTenant := map[string][]row{}
	var r row
	e := &r.event
	var deliverAt, expiresAt *time.Time
	columns := []any{&r.id, &e.Tenant, &e.Type, &e.IdempotencyKey, &e.CorrelationID, &e.Tags, &e.Channels, (*[]byte)(&e.Payload), &e.OrderingKey, &deliverAt, &expiresAt}
	if err := db.Each(found, columns, func() {
		e.DeliverAt, e.ExpiresAt = publish.WriteTime(deliverAt), publish.WriteTime(expiresAt)
		byTenant[e.Tenant] = append(byTenant[e.Tenant], r)
	}); err != nil {
		return nil, fmt.Errorf("read the outbox: %w", err)
	}
	return db.Column(chunks, func(c chunk) []row { return byTenant[c.Tenant] }), nil
}

// settle takes out of the outbox what was published or refused, and ends the claims.
func (m *Mover) settle(ctx context.Context, all []settlement) ([]struct{}, error) {
	err := m.pools.CommitOnPath(ctx, func(statements *pgx.Batch) {
		published, events := []int64{}, []ids.Event{}
		for _, s := range all {
			published, events = append(published, s.published...), append(events, s.events...)
			for _, r := range s.refused {
				id := ids.New[ids.Refusal]()
				statements.Queue(`
					WITH refused AS (DELETE FROM postrider.outbox WHERE id = $1 RETURNING *)
					INSERT INTO postrider.refusals (id, created_at, code, detail, event_id, tenant, type, idempotency_key, correlation_id, tags, payload,
						ordering_key, deliver_at, expires_at, channels, written_at)
					SELECT $2, $3, $4, $5, $6, tenant, type, idempotency_key, coalesce(correlation_id, ''), coalesce(tags, '{}'), payload,
						ordering_key, deliver_at, expires_at, channels, written_at FROM refused`,
					r.id, id, id.Time(), r.refusal.Code, r.refusal.Detail, r.refusal.EventID)
			}
		}
		// A row that was written after its event was stored is only a repeat.
		statements.Queue(`
			UPDATE postrider.events SET written_at = flushed.at FROM (
				SELECT event, (SELECT written_at FROM postrider.outbox WHERE id = moved.id) AS at
				FROM unnest($1::bigint[], $2::uuid[]) AS moved (id, event)
				WHERE id <= (SELECT up_to FROM postrider.outbox_flush WHERE only_row) OFFSET 0) AS flushed
			WHERE id = ANY (ARRAY[event]) AND written_at IS NULL AND flushed.at < created_at`, published, events)
		statements.Queue(`DELETE FROM postrider.outbox WHERE id = ANY ($1)`, published)
		statements.Queue(`DELETE FROM postrider.outbox_claims WHERE tenant = ANY ($1) AND mover = $2`,
			db.Column(all, func(s settlement) string { return s.tenant }), m.id)
	})
	return make([]struct{}, len(all)), err
}
