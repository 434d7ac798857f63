package delivery

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"example.com/postrider/delivery/policy"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/ids"
)

// A turn is one job's time with a lane: taking it, and giving it up.

const (
	fullTurn    = 3 * time.Minute
	crowdedTurn = time.Second // when every worker of the node serves a lane
	// linger keeps an idle lane awake, as waking costs a take and a sleep.
	linger     = 3 * time.Second
	errorPause = 250 * time.Millisecond
)

// taken is a lane with its endpoint. The target is nil if the job was replaced.
type taken struct {
	row    queue.Row
	target *endpoints.Target
}

// serve gives a job a turn with a lane, and reports whether the lane is
// certainly no longer the job's. However the turn ends, the sweep gives the
// lane another job if it needs one.
func (e *Engine) serve(ctx context.Context, term *queue.Term, claim queue.Claim, bell *queue.Bell, news queue.Offer) (free bool, err error) {
	took, err := e.takes.Do(ctx, claim)
	if took.target == nil {
		return err == nil, err
	}
	e.serving.Add(1)
	defer e.serving.Add(-1)

	now := e.lease.Now()
	l := &lane{
		Engine: e, claim: claim, term: term, bell: bell,
		target: took.target, row: took.row, flow: policy.Flow(took.row.Flow),
		stale: true, startedAt: now, lastActive: now,
		busy:     map[ids.Delivery]struct{}{},
		fetched:  make(chan fetchResult, 1),
		answered: make(chan *outcome, 8),
		stored:   make(chan []recorded, 1),
	}
	l.requestsCtx, l.cancelRequests = context.WithCancel(ctx)
	defer l.cancelRequests()
	defer context.AfterFunc(term.Context(), l.cancelRequests)()
	l.flow.SeeRevision(l.row.Revision, now)
	l.beginWith(news)
	l.run()
	return l.released, nil
}

// take reads the endpoints after their lanes, so none is older than its revision.
func (e *Engine) take(ctx context.Context, claims []queue.Claim) ([]taken, error) {
	rows, err := e.config.Lanes.Take(ctx, claims)
	if err != nil {
		return nil, err
	}
	targets, err := e.config.Endpoints.Targets(ctx, db.Column(claims, func(c queue.Claim) ids.Endpoint { return c.Endpoint })...)
	if err != nil {
		return nil, err
	}
	return db.Column(claims, func(c queue.Claim) taken {
		if row, ok := rows[c.Job]; ok {
			return taken{row: row, target: targets[c.Endpoint]}
		}
		return taken{}
	}), nil
}

func (l *lane) checkTurn(now time.Time) {
	if !l.term.Valid() {
		l.oust()
	}
	served := now.Sub(l.startedAt)
	if l.stopping.Load() || l.requestsCtx.Err() != nil || served > fullTurn || served > crowdedTurn && l.crowded() {
		l.draining = true
	}
}

func (e *Engine) crowded() bool { return int(e.serving.Load()) >= e.config.Limits.Lanes }

// mayLinger keeps most of the node's places from lanes that get one event now and then.
func (l *lane) mayLinger() bool {
	return !l.crowded() && (l.answers > 1 || int(l.serving.Load()) <= l.config.Limits.Lanes/4)
}

// oust cuts the open requests short, as another node may be starting its own.
func (l *lane) oust() {
	l.ousted, l.draining = true, true
	l.cancelRequests()
}

func (l *lane) settled() bool { return len(l.busy) == 0 && !l.fetching }

// leave gives the lane up if it should be, and reports whether the job is over.
func (l *lane) leave(now time.Time) bool {
	if l.ousted {
		return true
	}
	next, closedUntil := l.nextFetch(), l.opensAt(queue.Live)
	dueSoon := next.Before(now.Add(linger))
	mayGetWork := closedUntil.Before(now.Add(linger)) && now.Sub(l.lastActive) < linger && l.mayLinger()
	if !l.draining && (dueSoon || mayGetWork) {
		return false
	}

	release := queue.Release{FlowChange: l.flowChange(), HandOver: !next.After(now), Version: l.version, ClosedUntil: closedUntil}
	if !next.Equal(never) {
		release.WakeAt = next
	}
	if l.retiring() {
		release.ClosedUntil = time.Time{} // a publish that raced the edit must still wake it
	}
	var err error
	l.released, err = l.releases.Do(l.life, release)
	switch {
	case l.released || release.HandOver || err != nil && l.draining:
		return true
	case err != nil:
		l.stumble("cannot put a lane to sleep", err)
		return false
	}
	l.stale, l.notBefore = true, time.Time{} // it was woken since the last read
	return l.draining && l.leave(now)
}

// warn logs a lane's failure. An outage is logged once, by the upkeep, and
// not by each of thousands of lanes.
func (e *Engine) warn(what string, endpoint ids.Endpoint, err error) {
	level := slog.LevelError
	if db.Unavailable(err) || errors.Is(err, errErased) {
		level = slog.LevelDebug
	}
	e.config.Log.Log(e.life, level, what, "endpoint_id", endpoint, "error", err)
}
