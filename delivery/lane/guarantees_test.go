package lane

import (
	"slices"
	"time"

	"example.com/postrider/delivery/policy"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/queue"
)

// These are the promises of docs/guarantees.md, as checks on a simulated lane.

const (
	editsApplyWithin = 2 * time.Second
	rateSlack        = 20 * time.Millisecond
)

// memory is what the checks remember.
type memory struct {
	replacedAt map[*endpoints.Target]time.Time
	lastStart  *request // under a rate limit
	heldUntil  time.Time
	heldResets int64
}

func (s *simulation) noteReplaced(old *endpoints.Target) {
	if s.replacedAt == nil {
		s.replacedAt = map[*endpoints.Target]time.Time{}
	}
	s.replacedAt[old] = s.now
}

func (s *simulation) noteAnswer(o *Outcome) {
	if d := s.find(o.Delivery); policy.Kind(o.Kind) == policy.Delivered && d.Generation == o.Generation {
		d.accepted = true
	}
	if hold := o.lesson.Verdict.Hold; hold > 0 && !o.Of.Test && o.Resets >= s.heldResets {
		s.note("a hold")
		s.heldUntil, s.heldResets = s.now.Add(hold), o.Resets
	}
}

// allowForLostOutcomes follows a crash or a lost lease, which may repeat a request and forget a hold or a rate slot.
func (s *simulation) allowForLostOutcomes() {
	for _, d := range s.deliveries {
		d.accepted = false
	}
	s.lastStart, s.heldUntil = nil, time.Time{}
}

func (s *simulation) checkStart(a *Attempt) {
	d, settings := s.find(a.ID), a.Target
	s.require(settings == s.target || s.now.Sub(s.replacedAt[settings]) <= editsApplyWithin, "a request has settings that were replaced over 2 s ago")
	s.require(settings.State == endpoints.Active || a.Test && settings.State != endpoints.Deleted, "a request goes to an endpoint that is "+string(settings.State))
	s.require(!d.accepted || d.Generation != a.Generation, "a delivery is sent again, though no outcome was lost")
	if s.now.Sub(d.touchedAt) > editsApplyWithin {
		s.require(d.pending, "a finished delivery is sent again")
		s.require(!d.DueAt.After(s.now), "a retry is early")
		s.checkOrder(d, settings)
	}
	s.checkOpenRequests(a)
	s.require(a.Priority < queue.Live || a.resets != s.heldResets || !s.now.Before(s.heldUntil), "a request passes a Retry-After")
	if rate := settings.RateLimit; rate != nil && !a.Test {
		if last := s.lastStart; last != nil && last.resets == a.resets {
			s.require(s.now.Sub(last.startedAt) >= time.Duration(float64(time.Second) / *rate)-rateSlack, "requests pass the rate limit")
		}
		s.lastStart = &request{Attempt: a, startedAt: s.now}
	}
}

func (s *simulation) checkOrder(d *delivery, settings *endpoints.Target) {
	if settings.Ordered && !d.Test {
		s.seen["an ordered request"]++
		s.require(!slices.ContainsFunc(s.deliveries, func(other *delivery) bool { return other.pending && !other.Test && other.seq < d.seq }), "a delivery overtakes another")
	}
}

func (s *simulation) checkOpenRequests(a *Attempt) {
	open := 0
	for _, j := range s.jobs {
		open += len(j.open)
		s.require(!slices.ContainsFunc(j.open, func(r *request) bool { return r.ID == a.ID }), "a delivery is open twice")
	}
	s.require(open < a.Target.MaxConcurrency && (open == 0 || !a.Target.Ordered), "too many requests are open")
}

func (s *simulation) checkNothingIsStranded() {
	forgotten := s.owner == nil && s.wakeAt.IsZero()
	for _, d := range s.deliveries {
		if d.pending && (d.Test || s.target.State != endpoints.Paused) {
			s.require(!forgotten, "a delivery is stranded in a lane that will not wake")
		}
	}
	s.require(s.now.Sub(epoch) < troubledFor+healsWithin, "a lane is stranded with work, or never sleeps")
}

func (s *simulation) checkAllIsGivenBack(j *job) {
	held := j.resources.Memory.Held("acme") != 0 || j.resources.Requests.Held("acme") != 0
	s.require(j.crashed || !held && len(j.open) == 0, "a turn has ended with memory or requests still taken")
}
