package publish

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"math"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/auth/audit"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

// Correction says how a copy differs from its original. All of it is optional.
type Correction struct {
	Endpoint       ids.Endpoint `json:"endpoint"` // else every endpoint that subscribes now
	Payload        input.Raw    `json:"payload"`
	IdempotencyKey string       `json:"idempotency_key"`
	Note           string       `json:"note"`
}

// copyTimeout bounds how long a copy keeps its original locked.
const copyTimeout = 30 * time.Second

// AnyCopies is for a caller who does not mind how many copies there are already.
const AnyCopies = math.MaxInt

// CopiedMeanwhile is the code with which CopyShown refuses.
const CopiedMeanwhile = "copied_meanwhile"

// Copy publishes an event again as a new one. It has a new id and key, so
// subscribers do not take it for a repeat.
func (p *Publisher) Copy(ctx context.Context, by access.Actor, id ids.Event, c Correction) (Receipt, error) {
	return p.CopyShown(ctx, by, id, AnyCopies, c)
}

// CopyShown is Copy, unless the event has more copies than were shown.
func (p *Publisher) CopyShown(ctx context.Context, by access.Actor, id ids.Event, shown int, c Correction) (receipt Receipt, err error) {
	if c.Note, err = input.Prose("note", c.Note, input.MaxNote); err != nil {
		return Receipt{}, err
	}
	// The original stays locked until the copy and its audit entry are stored, even if
	// the caller goes away. An erasure waits for that lock, and then finds them both.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), copyTimeout)
	defer cancel()
	c.IdempotencyKey = cmp.Or(c.IdempotencyKey, "copy-"+rand.Text())
	lock := "FOR SHARE"
	if shown != AnyCopies {
		lock = "FOR NO KEY UPDATE" // Of two at once, the second must count the first.
	}
	err = db.Tx(ctx, p.config.Pools.General, func(tx pgx.Tx) error {
		// The transaction is idle while the copy goes through the shared commit.
		if _, err := tx.Exec(ctx, `SELECT set_config('idle_in_transaction_session_timeout', $1, true)`, copyTimeout.String()); err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock_shared(`+copiesLock+`)`); err != nil {
			return fmt.Errorf("wait for a recall that is starting: %w", err)
		}
		if _, err := tx.Exec(ctx, `SELECT FROM postrider.events WHERE id = $1 AND tenant = coalesce($2, tenant) `+lock, id, by.Reach); err != nil {
			return fmt.Errorf("lock the original: %w", err)
		}
		receipt, err = p.copyLocked(ctx, tx, by, id, shown, c)
		return err
	})
	return receipt, err
}

func (p *Publisher) copyLocked(ctx context.Context, tx pgx.Tx, by access.Actor, id ids.Event, shown int, c Correction) (Receipt, error) {
	reader := history.New(tx)
	original, err := reader.Event(ctx, by.Reach, id)
	if err == nil && c.Payload == nil {
		c.Payload, err = reader.Payload(ctx, by.Reach, id)
	}
	if err == nil && !c.Endpoint.IsZero() {
		err = p.checkRecipient(ctx, tx, original.Event, c.Endpoint)
	}
	if err != nil {
		return Receipt{}, err
	}
	s, err := p.checkProducers(by.Reach, c.appliedTo(original.Event))
	if err != nil {
		return Receipt{}, err
	}
	if err := CheckRecall(ctx, tx, by, id, s.Payload); err != nil {
		return Receipt{}, err
	}
	if s.IdempotencyKey == original.IdempotencyKey {
		return Receipt{}, problem.Invalid("idempotency_key", "is the original's, and a copy is a new event: give another, or leave it out")
	}
	if len(original.Copies) > shown {
		return Receipt{}, problem.Conflict(CopiedMeanwhile, "event %s has been copied since it was shown", id)
	}
	s.CopyOf, s.Only, s.RequestedBy = id, c.Endpoint, &by.Name
	stored, err := p.submitOne(ctx, s)
	if err != nil || stored.Duplicate {
		return stored.Receipt, err
	}
	return stored.Receipt, audit.Write(ctx, tx, audit.Entry{
		Actor: by.Name, Action: "event.copy", Tenant: s.Tenant, Subject: id.String(), Detail: "as " + s.ID.String(), Note: c.Note,
	})
}

// appliedTo keeps the original's times, unless its expiry has passed: a copy is how a person sends it all the same.
func (c Correction) appliedTo(original history.Event) Event {
	e := Event{
		Tenant: original.Tenant, Type: original.Type, Payload: c.Payload, Tags: original.Tags, Channels: original.Channels,
		CorrelationID: original.CorrelationID, IdempotencyKey: c.IdempotencyKey,
		OrderingKey: *cmp.Or(original.OrderingKey, new("")), DeliverAt: WriteTime(original.DeliverAt),
	}
	if expiry := original.ExpiresAt; expiry != nil && expiry.After(time.Now()) {
		e.ExpiresAt = WriteTime(expiry)
	}
	return e
}

func (p *Publisher) checkRecipient(ctx context.Context, from db.Querier, original history.Event, id ids.Endpoint) error {
	switch route, err := p.recipient(ctx, from, original.Tenant, original.Type, id); {
	case err != nil:
		return err
	case !route.Hears(original.Channels):
		return problem.Invalid("endpoint", "%s shares no channel with the event: choose another, or change its channels", id)
	case route.State == endpoints.Disabled:
		return problem.Conflict("endpoint_disabled", "endpoint %s is disabled: set its state to active, then send the copy", id)
	default:
		return nil
	}
}

const copiesLock = `hashtext('postrider.copies')`

// HoldCopies waits for the copies that are being made, and lets no other begin until the transaction ends.
func HoldCopies(ctx context.Context, tx pgx.Tx) error {
	_, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock(`+copiesLock+`)`)
	return err
}

// CheckRecall refuses to send a payload in an event's name if the event is being erased,
// or if that very payload was recalled and the actor is no admin.
func CheckRecall(ctx context.Context, from db.Querier, by access.Actor, id ids.Event, payload []byte) error {
	var erasing, recalled bool
	if err := from.QueryRow(ctx, `
		SELECT count(*) FILTER (WHERE recalled_at = 'infinity') > 0, count(*) FILTER (WHERE `+queue.PayloadHash+` = sha256($2)) > 0
		FROM postrider.recalled_events JOIN postrider.events ON id = event_id WHERE event_id = $1`, id, payload).Scan(&erasing, &recalled); err != nil {
		return fmt.Errorf("look for the event's recalls: %w", err)
	}
	switch {
	case erasing:
		return problem.Conflict("erased", "event %s is being erased, so it can go nowhere", id)
	case recalled && !by.May(access.Admin):
		return problem.Forbidden("event %s was recalled, so only an admin can send its payload again", id)
	}
	return nil
}
