// Package resend holds what a person can do about deliveries, one or many:
// send them again, discard them, try one elsewhere, or recall or erase their
// events. A resend only makes a delivery pending; its lane does the sending.
package resend

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/delivery/outbox"
	"example.com/postrider/delivery/send"
	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/auth/audit"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/queue/backlog"
	"example.com/postrider/internal/share/capacity"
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
	outbox    *outbox.Mover
	sender    *send.Sender
	limits    backlog.Limits
	steps     *turns.Gate // for the runs' steps
	maxTries  int
	tries     *capacity.Capacity // for sandbox tries, each of which holds a socket
	life      context.Context    // ends at Close
	end       context.CancelFunc
}

// New returns the service. maxTries is the capacity for sandbox tries that are under way.
func New(pools *db.Pools, lanes *queue.Store, endpoints *endpoints.Store, outbox *outbox.Mover, sender *send.Sender,
	limits backlog.Limits, maxTries int,
) *Service {
	sv := &Service{pools: pools, lanes: lanes, endpoints: endpoints, outbox: outbox, sender: sender, limits: limits, steps: turns.NewGate(stepsAtOnce, 0)}
	sv.maxTries, sv.tries = maxTries, capacity.New(int64(maxTries))
	sv.life, sv.end = context.WithCancel(context.Background())
	return sv
}

// Close gives up on the runs that are still listing what they match.
func (sv *Service) Close() { sv.end() }

// Resend sends a delivery again under the same ids and key, with a new retry budget.
func (sv *Service) Resend(ctx context.Context, by access.Actor, id ids.Delivery, note string) (history.Delivery, error) {
	return sv.ResendShown(ctx, by, id, AnyVersion, note)
}

// ResendShown is Resend, unless the delivery has changed since it was shown.
func (sv *Service) ResendShown(ctx context.Context, by access.Actor, id ids.Delivery, shown Version, note string) (history.Delivery, error) {
	return sv.act(ctx, by, "delivery.resend", id, shown, note, func(tx *queue.Tx, found subject, note string) error {
		if err := found.canResend(by, id); err != nil {
			return err
		}
		return tx.Resend(ctx, id, queue.Asker{Name: by.Name, Note: note, Reinstates: found.RecalledAt})
	})
}

func (s subject) canResend(by access.Actor, id ids.Delivery) error {
	recalled := !s.RecalledAt.IsZero()
	switch {
	case s.PayloadRemoved:
		return problem.Conflict(history.PayloadRemoved, "retention has removed the payload of delivery %s, so there is nothing to resend", id)
	case s.Erased:
		return problem.Conflict("erased", "the payload of delivery %s was erased, so there is nothing to resend", id)
	case recalled && by.Reach.IsCustomer():
		return problem.Forbidden("we have taken this event back, so it cannot be sent again: ask our support")
	case recalled && !by.May(access.Admin):
		return problem.Forbidden("delivery %s was recalled, so only an admin can resend it", id)
	case s.Expired:
		return problem.Conflict("expired", "delivery %s has expired, so it cannot be resent: a copy of its event can still be sent", id)
	case s.NotYetDue && !recalled:
		return problem.Conflict("scheduled", "delivery %s is scheduled, and nothing sends it before its deliver_at", id)
	}
	return canSendTo(s.Endpoint, s.EndpointState)
}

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
	return sv.DiscardShown(ctx, by, id, AnyVersion, note)
}

// DiscardShown is Discard, unless the delivery has changed since it was shown.
func (sv *Service) DiscardShown(ctx context.Context, by access.Actor, id ids.Delivery, shown Version, note string) (history.Delivery, error) {
	return sv.act(ctx, by, "delivery.discard", id, shown, note, func(tx *queue.Tx, found subject, note string) error {
		switch found.Status {
		case history.Delivered:
			return problem.Conflict("already_delivered", "delivery %s has arrived, so there is nothing to discard", id)
		case history.Discarded:
			return nil
		}
		return tx.Discard(ctx, id, found.Status == history.Pending, queue.Asker{Name: by.Name, Note: note})
	})
}

// Check clears a delivery's suspect mark, once someone has made sure that the
// subscriber has it.
func (sv *Service) Check(ctx context.Context, by access.Actor, id ids.Delivery, note string) (history.Delivery, error) {
	return sv.CheckShown(ctx, by, id, AnyVersion, note)
}

// CheckShown is Check, unless the delivery has changed since it was shown.
func (sv *Service) CheckShown(ctx context.Context, by access.Actor, id ids.Delivery, shown Version, note string) (history.Delivery, error) {
	return sv.act(ctx, by, "delivery.check", id, shown, note, func(tx *queue.Tx, found subject, note string) error {
		if found.Status != history.Delivered {
			return problem.Conflict("not_suspect", "delivery %s is %s, and only a delivered one can be suspect", id, found.Status)
		}
		return tx.ClearSuspect(ctx, id, queue.Asker{Name: by.Name, Note: note})
	})
}

// subject is a locked delivery.
type subject struct {
	Endpoint      ids.Endpoint
	EndpointState endpoints.State
	Status        history.Status
	Erased        bool // or about to be
	Generation    int
	Suspect       bool
	Expired       bool
	NotYetDue     bool
	RecalledAt    time.Time // zero unless a recall binds it

	PayloadRemoved bool // by retention
}

// lockDelivery reads in a second statement, which sees a recall that committed while the first waited.
func lockDelivery(ctx context.Context, tx pgx.Tx, reach access.Reach, id ids.Delivery) (s subject, err error) {
	const inReach = ` FROM postrider.deliveries WHERE id = $1 AND tenant = coalesce($2, tenant)`
	if _, err = tx.Exec(ctx, `SELECT`+inReach+` FOR UPDATE`, id, reach); err == nil {
		err = tx.QueryRow(ctx, `
			SELECT endpoint_id, (SELECT state FROM postrider.endpoints WHERE id = endpoint_id), status, erased OR `+queue.AwaitsErasure+`,
				generation, suspect, `+queue.Expired+`, `+queue.NotYetDue+`, CASE WHEN `+queue.Recalled+` THEN least(`+queue.LastRecall+`, clock_timestamp()) END,
				`+queue.PayloadRemoved+inReach,
			id, reach).Scan(&s.Endpoint, &s.EndpointState, &s.Status, &s.Erased, &s.Generation, &s.Suspect, &s.Expired, &s.NotYetDue, db.OrZero(&s.RecalledAt),
			&s.PayloadRemoved)
	}
	hidden := reach.IsCustomer() && !s.RecalledAt.IsZero() && s.Status != history.Delivered
	if hidden || errors.Is(err, pgx.ErrNoRows) {
		return s, problem.NotFound(id)
	}
	if err != nil {
		return s, fmt.Errorf("lock delivery: %w", err)
	}
	return s, nil
}

// act locks a delivery in reach, changes it, and returns it as it then stands.
// The endpoint needs no lock: if it is disabled meanwhile, its lane retires the delivery.
func (sv *Service) act(ctx context.Context, by access.Actor, action string, id ids.Delivery, shown Version, note string,
	change func(*queue.Tx, subject, string) error,
) (after history.Delivery, err error) {
	if note, err = input.Prose("note", note, input.MaxNote); err != nil {
		return after, err
	}
	err = sv.lanes.Tx(ctx, sv.pools.General, func(tx *queue.Tx) error {
		found, err := lockDelivery(ctx, tx, by.Reach, id)
		if err != nil {
			return err
		}
		if err := shown.check(found); err != nil {
			return err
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
