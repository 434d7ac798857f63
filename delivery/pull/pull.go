// Package pull serves the endpoints whose subscribers fetch. A pull is an attempt with the
// subscriber at the other end of the call: it begins with a lease, and ends with an
// acknowledgement, a refusal, or the lease's end. Package lane decides what may go, as for any endpoint.
package pull

import (
	"context"
	"net/http"
	"sync"
	"time"

	"example.com/postrider/delivery/attemptlog"
	"example.com/postrider/delivery/lane"
	"example.com/postrider/delivery/send"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/observe/tracing"
	"example.com/postrider/internal/pg/batch"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/share/intake"
	"example.com/postrider/internal/values/duration"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/problem"
)

// MaxWait is the longest that a pull may wait for something to fetch.
const MaxWait = 30 * time.Second

// Config is what a Service works with.
type Config struct {
	Queue     *queue.Store
	Endpoints *endpoints.Store
	Sender    *send.Sender
	Reporter  attemptlog.Reporter
	Tracer    *tracing.Tracer
}

// Service answers a node's pulls.
type Service struct {
	config   Config
	targets  *batch.Batcher[ids.Endpoint, endpoints.Pulled]
	loads    *batch.Batcher[queue.LoadRequest, []queue.Loaded]
	rooms    rooms
	stopping chan struct{}
	stop     sync.Once
}

// New returns the node's one Service.
func New(config Config) *Service {
	s := &Service{
		config: config, rooms: rooms{of: map[ids.Endpoint]*room{}}, stopping: make(chan struct{}),
		targets: batch.New(batch.Config[ids.Endpoint, endpoints.Pulled]{Flush: config.Endpoints.Pulled, Tenant: ids.Endpoint.String, MaxWeight: 200}),
		loads: batch.New(batch.Config[queue.LoadRequest, []queue.Loaded]{
			Flush: config.Queue.Load, Tenant: func(r queue.LoadRequest) string { return r.Tenant }, Weight: lane.LoadWeight, MaxWeight: maxAnswer,
		}),
	}
	config.Queue.OnPullNews(s.rooms.tell)
	return s
}

// Stop ends every wait, now and from now on.
func (s *Service) Stop() { s.stop.Do(func() { close(s.stopping) }) }

// Request is what a pull asks for.
type Request struct {
	Max         int
	Wait, Lease duration.Duration
}

// Defaults is the request of a subscriber that says nothing.
func Defaults() Request {
	return Request{Max: lane.MaxPull, Wait: duration.Duration(20 * time.Second), Lease: duration.Duration(30 * time.Second)}
}

func (r Request) check() error {
	const shortestLease, longestLease = duration.Duration(time.Second), duration.Duration(endpoints.MaxLease)
	switch {
	case r.Max < 1 || r.Max > lane.MaxPull:
		return problem.Invalid("max", "is %d, and must be from 1 to %d", r.Max, lane.MaxPull)
	case r.Wait < 0 || r.Wait > duration.Duration(MaxWait):
		return problem.Invalid("wait", "is %v, and must be from 0s to %v", r.Wait, MaxWait)
	case r.Lease < shortestLease || r.Lease > longestLease:
		return problem.Invalid("lease", "is %v, and must be from %v to %v", r.Lease, shortestLease, longestLease)
	}
	return nil
}

// Answer is what a pull gets.
type Answer struct {
	Data []Webhook `json:"data"`
}

// Webhook is a request as it would have been sent. The names of its headers are in lower case.
type Webhook struct {
	Receipt string            `json:"receipt"`
	Headers map[string]string `json:"headers"`
	Body    string            `json:"body"`
}

// call is one pull.
type call struct {
	*Subscriber
	Request
	room      *room
	hasWaited bool
}

// Pull leases what may go now, or the first that may within the wait, and passes it to
// answer. If that fails, or the caller has gone, the deliveries have spent no attempt.
func (s *Service) Pull(ctx context.Context, by *Subscriber, request Request, answer func(Answer) error) error {
	if err := request.check(); err != nil {
		return err
	}
	c := &call{Subscriber: by, Request: request, room: s.rooms.enter(by.endpoint.ID)}
	if c.room == nil {
		return problem.New(http.StatusTooManyRequests, "too_many_pulls",
			"this endpoint has %d pulls open on this node, which is the limit: use fewer consumers", maxPulls).After(time.Second)
	}
	defer s.rooms.leave(by.endpoint.ID)

	deadline := time.Now().Add(time.Duration(request.Wait))
	for again := true; again; {
		takeBack := intake.Mark(ctx)
		found, err := s.look(ctx, c)
		if err != nil {
			return err
		}
		if len(found.Deliveries) == 0 {
			again, err = s.wait(ctx, c, found.idle, deadline)
		} else {
			var answered bool
			if answered, err = s.handOver(ctx, c, found, answer); answered {
				return err
			}
			// None of these could be handed over. Even a pull that does not wait looks behind them for a moment.
			again = time.Since(deadline) < lane.FreshFor
		}
		if takeBack(); err != nil {
			return err
		}
	}
	return answer(Answer{Data: []Webhook{}})
}

// wait holds no connection to the database. It reports whether it is worth looking again.
func (s *Service) wait(ctx context.Context, c *call, idle idle, deadline time.Time) (again bool, _ error) {
	if !time.Now().Before(deadline) {
		return false, nil
	}
	if err := intake.Wait(ctx); err != nil {
		return false, err
	}
	c.hasWaited = true
	pause := time.Until(idle.until)
	if !c.tokenEnds.IsZero() {
		pause = min(pause, c.tokenEnds.Sub(c.now()))
	}
	select {
	case <-idle.news:
		return true, nil
	case <-time.After(min(pause, MaxWait+time.Second)):
		return true, nil
	case <-time.After(time.Until(deadline)):
		return false, nil
	case <-s.stopping:
		return false, nil
	case <-ctx.Done():
		return false, ctx.Err()
	}
}
