package lane

import (
	"cmp"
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
	pausedAt   map[string]time.Time // of the types that are paused
	lastStart  *request             // under a rate limit
	heldUntil  time.Time
	heldResets int64
}

func (s *simulation) noteReplaced(old *endpoints.Target) {
	if s.replacedAt == nil {
		s.replacedAt = map[*endpoints.Target]time.Time{}
	}
	s.replacedAt[old] = s.now
}

func (s *simulation) notePauses(pauses queue.Pauses) {
	before := s.pausedAt
	s.pausedAt = map[string]time.Time{}
	for _, eventType := range []string{"invoice.paid", "order.placed"} {
		if pauses.Cover(eventType) {
			s.pausedAt[eventType] = cmp.Or(before[eventType], s.now)
		}
	}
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
	s.checkMayGo(d)
	s.checkOpenRequests(a)
	s.require(a.Priority < queue.Live || a.resets != s.heldResets || !s.now.Before(s.heldUntil), "a request passes a Retry-After")
	if rate := settings.RateLimit; rate != nil && !a.Test {
		if last := s.lastStart; last != nil && last.resets == a.resets {
			s.require(s.now.Sub(last.startedAt) >= time.Duration(float64(time.Second) / *rate)-rateSlack, "requests pass the rate limit")
		}
		s.lastStart = &request{Attempt: a, startedAt: s.now}
	}
}

func (s *simulation) checkMayGo(d *delivery) {
	pausedAt, paused := s.pausedAt[d.Type]
	s.require(!paused || d.Test || s.now.Sub(pausedAt) <= editsApplyWithin && d.publishedAt.Before(pausedAt), "a paused delivery is sent")
	s.require(!d.Recalled && !d.Withdrawn || s.now.Sub(d.takenBackAt) <= editsApplyWithin, "a delivery is sent that was taken back")
	s.require(!s.now.Before(d.DeliverAt), "a scheduled delivery is early")
	s.require(d.ExpiresAt.IsZero() || s.now.Before(d.ExpiresAt), "an expired delivery is sent")
}

// mustWaitFor is the promise of order. A schedule gives no place in the order of a whole endpoint, but does in that of a key.
func mustWaitFor(d, other *delivery, settings *endpoints.Target) bool {
	if other.seq >= d.seq || d.Test || other.Test || !other.pending && (!other.dead || !settings.HoldOnDead) {
		return false
	}
	return settings.Ordered && (other.dead || other.waitsFor != "time") || settings.OrderByKey && d.OrderingKey != "" && d.OrderingKey == other.OrderingKey
}

func (s *simulation) checkOrder(d *delivery, settings *endpoints.Target) {
	if settings.Ordered && !d.Test {
		s.seen["an ordered request"]++
	}
	if settings.OrderByKey && d.OrderingKey != "" {
		s.seen["a request by key"]++
	}
	overtakes := func(other *delivery) bool { return mustWaitFor(d, other, settings) }
	s.require(settings != s.target || !slices.ContainsFunc(s.deliveries, overtakes), "a delivery overtakes another")
}

func (s *simulation) checkOpenRequests(a *Attempt) {
	open := 0
	for _, j := range s.jobs {
		open += len(j.open)
		s.require(!slices.ContainsFunc(j.open, func(r *request) bool { return r.ID == a.ID }), "a delivery is open twice")
		sameKey := func(r *request) bool {
			return a.Target.OrderByKey && a.OrderingKey != "" && r.OrderingKey == a.OrderingKey
		}
		s.require(!slices.ContainsFunc(j.open, sameKey), "a key is open twice")
	}
	s.require(open < a.Target.MaxConcurrency && (open == 0 || !a.Target.Ordered), "too many requests are open")
}

func (s *simulation) checkNothingIsStranded() {
	if s.owner == nil && (s.wakeAt.IsZero() || s.wakeAt.Equal(never)) {
		waiting := s.pending()
		for _, d := range waiting {
			s.require(d.ExpiresAt.IsZero() && !s.isFree(d), "a delivery is stranded in a lane that will not wake")
		}
	}
	s.require(s.now.Sub(epoch) < troubledFor+healsWithin, "a lane is stranded with work, or never sleeps")
}

// isFree reports whether only time and its own lane stand between a pending delivery and its next attempt.
func (s *simulation) isFree(d *delivery) bool {
	if d.Withdrawn || d.Recalled || !d.Test && (s.target.State == endpoints.Paused || s.row.Pauses.Cover(d.Type)) {
		return false
	}
	at := slices.IndexFunc(s.deliveries, func(other *delivery) bool { return mustWaitFor(d, other, s.target) })
	if at >= 0 && s.deliveries[at].dead {
		s.seen["a dead letter holds"]++
	}
	return at < 0 || retires(s.target)
}

func (s *simulation) checkAllIsGivenBack(j *job) {
	held := j.resources.Memory.Held("acme") != 0 || j.resources.Requests.Held("acme") != 0
	s.require(j.crashed || !held && len(j.open) == 0, "a turn has ended with memory or requests still taken")
}
