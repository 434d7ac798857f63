package lane

import (
	"cmp"
	"slices"
	"time"

	"example.com/postrider/delivery/policy"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/duration"
	"example.com/postrider/internal/values/ids"
)

// model is one endpoint as package queue stores it.
type model struct {
	target      *endpoints.Target
	row         queue.Row
	owner       *job // nil while the lane is asleep
	wakeAt      time.Time
	closedUntil time.Time
	emptyAt     int64
	deliveries  []*delivery
	lastSeq     int
	asideUnder  *int64
}

type delivery struct {
	queue.Waiting
	pending, dead bool
	waitsFor      string
	seq           int
	notBefore     time.Time
	since         time.Time // of its last resend

	// The rest is for the checks.
	publishedAt time.Time
	takenBackAt time.Time // by a recall or a bulk discard
	touchedAt   time.Time // by anyone but the job that serves the lane
	accepted    bool      // by the receiver, with nothing since that allows a repeat
}

var anEvent = &queue.Event{Type: "invoice.paid"}

func number(id ids.Delivery) int { return int(id[0])<<8 + int(id[1]) }

func (s *simulation) find(id ids.Delivery) *delivery { return s.deliveries[number(id)-1] }

func (s *simulation) nextSeq() int {
	s.lastSeq++
	return s.lastSeq
}

func (s *simulation) createEndpoint() {
	e := endpoints.Defaults()
	e.Tenant, e.Ordered = "acme", s.chance(0.25)
	e.OrderByKey, e.HoldOnDead = !e.Ordered && s.chance(0.4), s.chance(0.3)
	e.MaxConcurrency, e.RateLimit = pick(s, 1, 3, 20), pick(s, nil, nil, nil, new(2.0), new(50.0))
	e.Retry.InitialDelay, e.Retry.MaxDelay = duration.Duration(pick(s, 50*time.Millisecond, 5*time.Second)), duration.Duration(10*time.Second)
	e.Retry.MaxAttempts = pick(s, 2, 32)
	s.target = &endpoints.Target{Endpoint: e}
}

// wake is a wake-up and the news of it, which may be lost.
func (s *simulation) wake(by time.Time, fresh []queue.Loaded) {
	s.row.Version++
	if s.owner == nil {
		s.wakeAt = earliest(cmp.Or(s.wakeAt, never), latest(s.now, earliest(by, s.closedUntil)))
	}
	news, owner := queue.Offer{Version: s.row.Version, Seen: s.seenNow(), Deliveries: fresh}, s.owner
	if s.chance(s.newsIsLost) {
		return
	}
	s.after(s.roundTrip(), func() {
		switch {
		case owner != nil && s.chance(0.2): // it runs on another node
			owner.report(func() { owner.lane.Nudged() })
		case owner != nil:
			owner.offer(news)
		case s.owner == nil && !s.wakeAt.IsZero() && !s.wakeAt.After(s.now):
			s.startJob(news)
		}
	})
}

// revise is a wake-up for a change to what the lane may have read.
func (s *simulation) revise() {
	s.row.Revision++
	s.wake(s.now, nil)
}

func (s *simulation) publish(count int, test bool) {
	if retires(s.target) && !test && s.chance(0.8) { // otherwise it raced the edit
		return
	}
	var fresh []queue.Loaded
	times, wakeBy := s.someTimes(test), s.now
	if !test {
		wakeBy = cmp.Or(times.ExpiresAt, never)
	}
	for range count {
		n := len(s.deliveries) + 1
		d := queue.Waiting{ID: ids.Delivery{byte(n >> 8), byte(n)}, Priority: queue.Live, Size: pick[int64](s, 100, 100, 100, 50_000)}
		d.Type, d.Times = pick(s, "invoice.paid", "order.placed"), times
		if d.Test = test; test {
			d.Priority = queue.Test
		} else if d.OrderingKey = pick(s, "", "a", "a", "b"); times == (queue.Times{}) {
			fresh = append(fresh, queue.Loaded{Waiting: d, Event: anEvent})
		}
		added := &delivery{Waiting: d, seq: s.nextSeq(), publishedAt: s.now}
		s.makePending(added)
		s.deliveries = append(s.deliveries, added)
	}
	s.tell("%d are published, up to %d; test: %t", count, len(s.deliveries), test)
	s.wake(wakeBy, fresh)
}

func (s *simulation) edit(change func(*endpoints.Endpoint)) {
	before, after := s.target, *s.target
	if before.State == endpoints.Deleted {
		return
	}
	change(&after.Endpoint)
	s.tell("the endpoint is now %s at %q; %+v, at once: %d", after.State, after.URL, after.Order(), after.MaxConcurrency)
	s.target = &after
	s.noteReplaced(before)
	if after.URL != before.URL || after.State != before.State && after.State == endpoints.Active {
		old := s.row.Flow
		s.row.Flow = queue.Flow{CatchingUp: old.CatchingUp || !old.ProbeAt.IsZero() || old.HeldUntil.After(s.now)}
		s.row.Resets++
	}
	s.reconsider()
}

func (s *simulation) resend(priority queue.Priority) {
	if len(s.deliveries) == 0 || retires(s.target) {
		return
	}
	d := pick(s, s.deliveries...)
	s.tell("%d is resent", number(d.ID))
	if !d.pending {
		defer s.passKeyOn(d)
	}
	if !d.pending && (!d.dead || !s.target.HoldOnDead) {
		d.seq = s.nextSeq()
	} else if d.pending && priority == queue.Live {
		priority = queue.Now
	}
	if !d.Test {
		d.Priority = priority
	}
	d.Generation, d.BudgetAttempts, d.BudgetStarted = d.Generation+1, 0, nil
	d.accepted, d.since, d.touchedAt, d.Recalled, d.Withdrawn = false, s.now, s.now, false, false
	s.makePending(d)
	s.revise()
}

func (s *simulation) discard() {
	if waiting := s.pending(); len(waiting) > 0 {
		d := pick(s, waiting...)
		s.tell("%d is discarded", number(d.ID))
		s.giveUp(d)
		s.revise()
	}
}

// pending is in the order of publishing.
func (s *simulation) pending() []*delivery {
	var waiting []*delivery
	for _, d := range s.deliveries {
		if d.pending {
			waiting = append(waiting, d)
		}
	}
	slices.SortFunc(waiting, func(a, b *delivery) int { return a.seq - b.seq })
	return waiting
}

func (s *simulation) read(r queue.ReadRequest) queue.View {
	var early, bulk, head []queue.Waiting
	for _, d := range s.inLine() {
		switch waiting := s.asRead(d, r.Order); {
		case r.Ordered && !d.Test:
			head = append(head, waiting)
		case slices.Contains(r.Busy, d.ID):
		case d.Priority == queue.Bulk:
			bulk = append(bulk, waiting)
		default:
			early = append(early, waiting)
		}
	}
	first := func(list []queue.Waiting) []queue.Waiting {
		slices.SortStableFunc(list, func(a, b queue.Waiting) int {
			return cmp.Or(cmp.Compare(a.Priority, b.Priority), a.DueAt.Compare(b.DueAt))
		})
		return list[:min(len(list), r.Limit)]
	}
	view := queue.View{Version: s.row.Version, Revision: s.row.Revision, Front: slices.Concat(first(early), first(bulk), head[:min(len(head), 1)])}
	view.Seen, view.MustRecheck = s.seenNow(), s.mustRecheck()
	view.NextScheduled, view.NextExpiry = s.nextTimes(r.Busy)
	if s.owner != nil {
		view.Job = s.owner.id
	}
	return view
}

func (s *simulation) catchUp() {
	s.note("a catch-up")
	for _, d := range s.inLine() {
		if d.Priority >= queue.Live {
			d.DueAt = earliest(d.DueAt, latest(s.now, d.notBefore))
		}
	}
}

func (s *simulation) findProbe(order queue.Order) []queue.Waiting {
	s.note("a probe")
	due := slices.DeleteFunc(s.inLine(), func(d *delivery) bool { return d.Priority < queue.Live || d.DueAt.After(s.now) })
	if len(due) == 0 {
		return nil
	}
	return []queue.Waiting{s.asRead(pick(s, due...), order)}
}

func (s *simulation) record(by *job, request *RecordRequest) (results []queue.Recorded) {
	for _, o := range request.Outcomes {
		if o.Disable != "" && o.Resets == s.row.Resets && !retires(s.target) {
			s.edit(func(e *endpoints.Endpoint) { e.State = endpoints.Disabled })
		}
		d, kind := s.find(o.Delivery), policy.Kind(o.Kind)
		s.tell("job %d records %d as %s", by.id, number(d.ID), kind)
		if d.Attempts++; by != s.owner {
			d.touchedAt = s.now
		}
		switch current := d.pending && d.Generation == o.Generation; {
		case kind == policy.Delivered && !d.since.After(o.StartedAt.Add(o.Duration)), current && kind == policy.Delivered, current && kind == policy.Dead:
			s.finish(d, kind == policy.Dead)
		case current && kind == policy.Retry:
			d.DueAt, d.notBefore, d.BudgetAttempts = s.now.Add(o.Wait), s.now.Add(o.AskedWait), d.BudgetAttempts+1
			d.Priority = max(d.Priority, queue.Live)
		}
		results = append(results, queue.Recorded{ID: d.ID, StillPending: d.pending})
	}
	if request.Flow != nil {
		s.saveFlow(by, *request.Flow)
	}
	return results
}

func (s *simulation) saveFlow(by *job, change queue.FlowChange) {
	if by == s.owner && change.Resets == s.row.Resets {
		s.row.Flow = change.Flow
	}
}

func (s *simulation) release(by *job, wish *queue.Release) (released bool) {
	if by != s.owner || !wish.HandOver && wish.Version != s.row.Version {
		s.note("a sleep is refused")
		return false
	}
	s.saveFlow(by, wish.FlowChange)
	if s.asideUnder == nil && wish.PausedUnder != 0 {
		s.asideUnder = &wish.PausedUnder
	}
	s.owner, s.wakeAt, s.closedUntil, s.emptyAt = nil, wish.WakeAt, wish.ClosedUntil, -1
	if wish.HandOver {
		s.note("a hand-over")
		s.wakeAt, s.closedUntil = s.now, time.Time{}
		return true
	}
	if s.note("a sleep"); wish.WakeAt.IsZero() {
		s.emptyAt = wish.Version
	}
	return true
}
