package delivery

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"example.com/postrider/delivery/lane"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/ids"
)

// turn runs a lane's decisions. One goroutine owns the lane. Fetching, sending
// and recording run beside it and report on a channel, so the database never
// holds up a request, and a request never holds up the database.
type turn struct {
	engine   *Engine
	endpoint ids.Endpoint
	lane     *lane.Lane
	term     *queue.Term
	inbox    *queue.Inbox
	reports  chan report
	requests context.Context // ends when the open requests are to be cut short
}

// report is one of the things that a turn waits for. With no field set, it is the alarm.
type report struct {
	fetched  *lane.FetchResult
	answered *lane.Outcome
	recorded []queue.Recorded
}

// serve gives a job a turn with a lane, and reports whether the lane is
// certainly no longer the job's. However the turn ends, the sweep gives the
// lane another job if it needs one.
func (e *Engine) serve(ctx context.Context, term *queue.Term, claim queue.Claim, inbox *queue.Inbox, news queue.Offer) (free bool, err error) {
	taken, err := e.takes.Do(ctx, claim)
	if taken.Target == nil { // another job has the lane
		return err == nil, err
	}
	e.serving.Add(1)
	defer e.serving.Add(-1)

	requests, cutShort := context.WithCancel(ctx)
	defer cutShort()
	defer context.AfterFunc(term.Context(), cutShort)()
	t := &turn{
		engine: e, endpoint: claim.Endpoint, term: term, inbox: inbox, reports: make(chan report, 8), requests: requests,
		lane: lane.New(claim, taken.Row, taken.Target, news, e.resources, e.lease.Now()),
	}
	t.run(cutShort)
	return t.lane.Phase() == lane.Released, nil
}

// take reads the endpoints after their lanes, so none is older than its revision.
func (e *Engine) take(ctx context.Context, claims []queue.Claim) ([]lane.Endpoint, error) {
	rows, err := e.config.Queue.Take(ctx, claims)
	if err != nil {
		return nil, err
	}
	targets, err := e.config.Endpoints.Targets(ctx, db.Column(claims, func(c queue.Claim) ids.Endpoint { return c.Endpoint })...)
	if err != nil {
		return nil, err
	}
	return db.Column(claims, func(c queue.Claim) lane.Endpoint {
		if row, ok := rows[c.Job]; ok {
			return lane.Endpoint{Row: row, Target: targets[c.Endpoint]}
		}
		return lane.Endpoint{}
	}), nil
}

func (t *turn) run(cutShort func()) {
	timer := time.AfterFunc(time.Hour, func() { t.reports <- report{} })
	defer timer.Stop()
	for alarm := (time.Time{}); t.lane.Phase() < lane.Released; {
		t.inbox.Saw(t.lane.Version(), t.lane.PauseRevision())
		now := t.engine.lease.Now()
		actions := t.lane.Step(now, t.conditions())
		t.start(actions)
		switch phase := t.lane.Phase(); {
		case actions.Release != nil:
			t.release(actions.Release)
			continue
		case phase == lane.Abandoned:
			return
		case phase == lane.Ousted:
			cutShort()
		}
		// An alarm that is early does no harm, so most steps need no new one.
		if alarm.IsZero() || actions.StepAt.Before(alarm) {
			alarm = actions.StepAt
			timer.Reset(alarm.Sub(now))
		}
		if rang := t.await(); rang {
			alarm = time.Time{}
		}
	}
}

func (t *turn) conditions() lane.Conditions {
	e := t.engine
	return lane.Conditions{
		LeaseLost: !t.term.Valid(), Stopping: e.stopping.Load() || t.requests.Err() != nil,
		Serving: int(e.serving.Load()), Places: e.config.Limits.Lanes,
	}
}

func (t *turn) start(actions lane.Actions) {
	e := t.engine
	for _, attempt := range actions.Send {
		go func() { t.reports <- report{answered: e.attempt(t.requests, t.term, attempt)} }()
	}
	if request := actions.Record; request != nil {
		go func() { t.reports <- report{recorded: e.record(request)} }()
	}
	if request := actions.Fetch; request != nil {
		go func() { t.reports <- report{fetched: new(e.fetch(request))} }()
	}
}

// await passes the next thing that happens on to the lane, unless that is the alarm.
func (t *turn) await() (alarm bool) {
	clock := t.engine.lease
	select {
	case offer := <-t.inbox.Offers:
		t.lane.Offered(offer, clock.Now())
	case <-t.inbox.Nudges:
		t.lane.Nudged()
	case r := <-t.reports:
		switch {
		case r.answered != nil:
			t.lane.Answered(r.answered, clock.Now())
		case r.recorded != nil:
			t.lane.Recorded(r.recorded)
		case r.fetched != nil:
			t.engine.warn("cannot fetch deliveries", t.endpoint, r.fetched.Err)
			t.lane.Fetched(*r.fetched, clock.Now())
		default:
			return true
		}
	}
	return false
}

func (t *turn) release(release *queue.Release) {
	e := t.engine
	released, err := e.releases.Do(e.life, *release)
	if e.life.Err() == nil { // a node that is ending has cut the call short itself
		e.warn("cannot release a lane", t.endpoint, err)
	}
	t.lane.Released(release, released, err, e.lease.Now())
}

// warn logs a lane's error, if there is one. An outage is logged once, by the
// upkeep, and not by each of thousands of lanes.
func (e *Engine) warn(what string, endpoint ids.Endpoint, err error) {
	if err == nil {
		return
	}
	level := slog.LevelError
	if db.Unavailable(err) || db.Blocked(err) || errors.Is(err, queue.ErrErased) {
		level = slog.LevelDebug
	}
	e.config.Log.Log(e.life, level, what, "endpoint_id", endpoint, "error", err)
}
