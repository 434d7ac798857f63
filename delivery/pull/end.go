package pull

import (
	"context"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"example.com/postrider/delivery/lane"
	"example.com/postrider/delivery/send"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/cause"
	"example.com/postrider/internal/values/ids"
)

// Lapse is a step of the lane's job. It records a failed attempt for each lease that has run out, and returns the rest.
func (s *Service) Lapse(ctx context.Context, target *endpoints.Target) (queue.Leases, error) {
	for {
		leases, err := s.config.Queue.Leases(ctx, target.Tenant, target.ID)
		lapsed := map[queue.Receipt]*send.Result{}
		for _, open := range leases.Open {
			if !open.EndsAt.After(leases.At) || target.State == endpoints.Deleted { // which has no token to answer with
				lapsed[open.Receipt] = failure(cause.LeaseExpired)
			}
		}
		if err != nil || len(lapsed) == 0 {
			return leases, err
		}
		if _, err := s.end(ctx, target, lapsed); err != nil {
			return leases, err
		}
	}
}

// takeBack ends the leases of what was never handed over, whatever has become of the request. Should it fail, they run out.
func (s *Service) takeBack(ctx context.Context, target *endpoints.Target, results map[queue.Receipt]*send.Result) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	if _, err := s.end(ctx, target, results); err != nil {
		s.config.Reporter.Log.Warn("cannot end the leases of what a pull did not hand over", "endpoint_id", target.ID, "error", err)
	}
}

// ending is one transaction that ends leases.
type ending struct {
	target *endpoints.Target
	// results has what came of each lease, or nil for one that was no attempt.
	results map[queue.Receipt]*send.Result

	ended    map[queue.Receipt]cause.Cause
	outcomes []*lane.Outcome
	stored   map[ids.Delivery]queue.Recorded
	resets   int64
	catchUp  bool
}

// end ends those of the leases that are open. It returns the cause of each attempt,
// also of those that had ended before, and that is empty for a success.
func (s *Service) end(ctx context.Context, target *endpoints.Target, results map[queue.Receipt]*send.Result) (map[queue.Receipt]cause.Cause, error) {
	if len(results) == 0 {
		return nil, nil
	}
	var e ending
	if err := s.config.Queue.LockPulls(ctx, target.Tenant, target.ID, func(ctx context.Context, tx *queue.PullTx) error {
		e = ending{target: target, results: results, ended: map[queue.Receipt]cause.Cause{}, resets: tx.Row.Resets}
		return e.commit(ctx, tx)
	}); err != nil {
		return nil, err
	}
	for _, o := range e.outcomes {
		s.config.Reporter.Attempt(o, e.stored[o.Delivery])
	}
	if err := s.follow(ctx, &e); err != nil {
		s.config.Reporter.Log.Warn("cannot act on a pull endpoint's health", "endpoint_id", target.ID, "error", err)
	}
	return e.ended, nil
}

func (e *ending) commit(ctx context.Context, tx *queue.PullTx) error {
	pull, closed := lane.NewPull(lane.Endpoint{Target: e.target, Row: tx.Row}, tx.Leases), maps.Clone(e.results)
	var open []queue.Receipt
	for _, lease := range tx.Leases.Open {
		if _, named := e.results[lease.Receipt]; named {
			open = append(open, lease.Receipt)
			delete(closed, lease.Receipt)
		}
	}
	late, err := e.findLate(ctx, tx, slices.Collect(maps.Keys(closed)))
	if err != nil || len(open)+len(late) == 0 {
		return err
	}
	if err := e.record(ctx, tx, pull, open); err != nil {
		return err
	}
	switch delivered, err := tx.AcceptLate(ctx, late); {
	case err != nil:
		return err
	case delivered:
		pull.AnsweredLate()
	}

	change := queue.PullChange{Flow: pull.Flow(), Frees: true}
	e.catchUp = change.Flow.CatchingUp
	// What is still pending is no longer busy, so it may have to be expired, discarded or retired.
	if len(e.outcomes) < len(open) || slices.ContainsFunc(e.outcomes, func(o *lane.Outcome) bool { return e.stored[o.Delivery].StillPending }) {
		change.WakeBy = tx.Leases.At
	}
	return tx.Wake(ctx, change)
}

// findLate notes how closed leases ended, and returns those that ran out and are acknowledged now.
func (e *ending) findLate(ctx context.Context, tx *queue.PullTx, closed []queue.Receipt) (late []queue.Receipt, _ error) {
	before, err := tx.Ended(ctx, closed)
	for receipt, why := range before {
		if result := e.results[receipt]; why == cause.LeaseExpired && result != nil && result.Acknowledged {
			late, why = append(late, receipt), ""
		}
		e.ended[receipt] = why
	}
	return late, err
}

func (e *ending) record(ctx context.Context, tx *queue.PullTx, pull *lane.Pull, open []queue.Receipt) error {
	leased, err := tx.Leased(ctx, slices.DeleteFunc(slices.Clone(open), func(r queue.Receipt) bool { return e.results[r] == nil }))
	if err != nil {
		return err
	}
	for _, d := range leased {
		result, attempt := *e.results[d.Receipt], lane.Attempt{Loaded: d.Loaded, Target: e.target}
		result.Duration = min(tx.Leases.At.Sub(d.Receipt.Time()), longestRecorded)
		o := attempt.Judge(&result, d.Receipt.Time(), tx.Leases.At, rand.Float64())
		o.ShapeID = d.ShapeID
		pull.Answered(o)
		e.outcomes, e.ended[d.Receipt] = append(e.outcomes, o), o.Cause
	}
	e.stored, err = tx.End(ctx, open, db.Column(e.outcomes, func(o *lane.Outcome) *queue.Outcome { return &o.Outcome }))
	return err
}

// longestRecorded keeps the milliseconds of a lease that outlasted an outage within their column.
const longestRecorded = 20 * 24 * time.Hour

// follow disables an endpoint that is hopeless, and hurries the retries of one that has recovered.
func (s *Service) follow(ctx context.Context, e *ending) (err error) {
	for _, o := range e.outcomes {
		if o.Disable != "" {
			return s.config.Endpoints.Disable(ctx, e.target.ID, o.Disable, e.resets)
		}
	}
	if !e.catchUp {
		return nil
	}
	for done := false; !done; {
		if done, err = s.config.Queue.CatchUp(ctx, e.target.ID); err != nil {
			return err
		}
	}
	return s.config.Queue.WakePulls(ctx, e.target.ID)
}
