// Package resend holds what a person can do about deliveries, one or many:
// send them again, discard them, or try one elsewhere. A resend only makes a
// delivery pending; its lane does the sending.
package resend

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/delivery/send"
	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/auth/audit"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/queue/backlog"
	"example.com/postrider/internal/share/turns"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

// Service resends and discards.
type Service struct {
	pools     *db.Pools
	lanes     *queue.Store
	endpoints *endpoints.Store
	sender    *send.Sender
	limits    backlog.Limits
	steps     *turns.Gate     // for the runs' steps
	life      context.Context // ends at Close
	end       context.CancelFunc
}

// New returns the service.
func New(pools *db.Pools, lanes *queue.Store, endpoints *endpoints.Store, sender *send.Sender, limits backlog.Limits) *Service {
	sv := &Service{pools: pools, lanes: lanes, endpoints: endpoints, sender: sender, limits: limits, steps: turns.NewGate(stepsAtOnce, 0)}
	sv.life, sv.end = context.WithCancel(context.Background())
	return sv
}

// Close gives up on the runs that are still listing what they match.
func (sv *Service) Close() { sv.end() }

// Resend starts a new retry budget under the same ids and key. A finished
// delivery joins the tail of its lane. A pending one keeps its place in the
// order, and is sent now, past any hold or open breaker.
func (sv *Service) Resend(ctx context.Context, by access.Actor, id ids.Delivery, note string) (history.Delivery, error) {
	return sv.act(ctx, by, "delivery.resend", id, note, func(tx *queue.Tx, found subject, note string) error {
		if found.Erased {
			return problem.Conflict("erased", "the payload of delivery %s was erased, so there is nothing to resend", id)
		}
		if err := canSendTo(found.Endpoint, found.EndpointState); err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, `
			UPDATE postrider.deliveries SET `+startAgain+`, generation = generation + 1, run_id = NULL, next_attempt_at = now(),
				seq = CASE WHEN status = 'pending' THEN seq ELSE nextval('postrider.delivery_order') END,
				priority = CASE WHEN test THEN 0 WHEN status = 'pending' THEN 1 ELSE 2 END
			WHERE id = $1`, id, by.Name, note); err != nil {
			return fmt.Errorf("resend delivery: %w", err)
		}
		return tx.Wake(ctx, found.Endpoint)
	})
}

// startAgain is what every resend sets, by $2 and with the note $3.
const startAgain = `
	status = 'pending', status_since = clock_timestamp(), reason = NULL, suspect = false,
	budget_attempts = 0, budget_started_at = NULL,
	requested_by = $2, note = nullif($3, '')`

// putAway is the SET list of a discard by $2 with the note $3.
const putAway = `
	status = 'discarded', status_since = now(), next_attempt_at = NULL, requested_by = $2, note = nullif($3, '')`

func canSendTo(endpoint ids.Endpoint, state endpoints.State) error {
	switch state {
	case endpoints.Disabled:
		return problem.Conflict("endpoint_disabled", "endpoint %s is disabled: set its state to active, then resend", endpoint)
	case endpoints.Deleted:
		return problem.Conflict("endpoint_deleted", "endpoint %s was deleted, so there is nowhere to resend to", endpoint)
	default:
		return nil
	}
}

// Discard gives a delivery up for good, though it can still be resent. A
// request that is already open runs on, and counts if it succeeds.
func (sv *Service) Discard(ctx context.Context, by access.Actor, id ids.Delivery, note string) (history.Delivery, error) {
	return sv.act(ctx, by, "delivery.discard", id, note, func(tx *queue.Tx, found subject, note string) error {
		switch found.Status {
		case history.Delivered:
			return problem.Conflict("already_delivered", "delivery %s has arrived, so there is nothing to discard", id)
		case history.Discarded:
			return nil
		}
		if _, err := tx.Exec(ctx, `UPDATE postrider.deliveries SET `+putAway+` WHERE id = $1`, id, by.Name, note); err != nil {
			return fmt.Errorf("discard delivery: %w", err)
		}
		if found.Status != history.Pending {
			return nil
		}
		return tx.Edited(ctx, found.Endpoint, queue.Edit{}) // the lane may have read it already
	})
}

// Check clears a delivery's suspect mark, once someone has made sure that the
// subscriber has it.
func (sv *Service) Check(ctx context.Context, by access.Actor, id ids.Delivery, note string) (history.Delivery, error) {
	return sv.act(ctx, by, "delivery.check", id, note, func(tx *queue.Tx, found subject, note string) error {
		if found.Status != history.Delivered {
			return problem.Conflict("not_suspect", "delivery %s is %s, and only a delivered one can be suspect", id, found.Status)
		}
		_, err := tx.Exec(ctx, `
			UPDATE postrider.deliveries SET suspect = false, requested_by = $2, note = nullif($3, '') WHERE id = $1 AND suspect`,
			id, by.Name, note)
		return err
	})
}

// subject is a locked delivery.
type subject struct {
	Endpoint      ids.Endpoint
	EndpointState endpoints.State
	Status        history.Status
	Erased        bool
}

// act locks a delivery in reach, changes it, and returns it as it then stands.
// The endpoint needs no lock: if it is disabled meanwhile, its lane retires the delivery.
func (sv *Service) act(ctx context.Context, by access.Actor, action string, id ids.Delivery, note string,
	change func(*queue.Tx, subject, string) error,
) (after history.Delivery, err error) {
	if note, err = input.Prose("note", note, input.MaxNote); err != nil {
		return after, err
	}
	err = sv.lanes.Tx(ctx, sv.pools.General, func(tx *queue.Tx) error {
		var found subject
		err := tx.QueryRow(ctx, `
			SELECT endpoint_id, (SELECT state FROM postrider.endpoints WHERE id = endpoint_id), status, erased
			FROM postrider.deliveries WHERE id = $1 AND tenant = coalesce($2, tenant) FOR UPDATE`,
			id, by.Reach).Scan(&found.Endpoint, &found.EndpointState, &found.Status, &found.Erased)
		if errors.Is(err, pgx.ErrNoRows) {
			return problem.NotFound(id)
		}
		if err != nil {
			return fmt.Errorf("lock delivery: %w", err)
		}
		if err := change(tx, found, note); err != nil {
			return err
		}
		if after, err = history.New(tx).WithURLs(sv.endpoints).Delivery(ctx, by.Reach, id); err != nil {
			return err
		}
		return audit.Write(ctx, tx, audit.Entry{Actor: by.Name, Action: action, Tenant: after.Tenant, Subject: id.String(), Note: note})
	})
	return after, err
}
