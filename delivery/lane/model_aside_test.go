package lane

import (
	"cmp"
	"slices"
	"time"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/ids"
)

// This is the model of what holds single deliveries back: pauses, recalls, times and keys.

func (s *simulation) seenNow() queue.Seen {
	return queue.Seen{At: s.now, PauseRevision: s.row.PauseRevision}
}

func (s *simulation) mustRecheck() bool {
	return s.asideUnder != nil && *s.asideUnder < s.row.PauseRevision
}

func (s *simulation) reconsider() {
	if s.revise(); s.asideUnder != nil {
		s.asideUnder = new(int64(0))
	}
}

func (s *simulation) someTimes(test bool) (times queue.Times) {
	if !test && s.chance(s.timed) {
		times.DeliverAt = s.now.Add(s.upTo(pick(s, time.Second, 30*time.Second)))
	}
	if !test && s.chance(s.timed) {
		times.ExpiresAt = latest(s.now, times.DeliverAt).Add(s.upTo(pick(s, 50*time.Millisecond, 10*time.Second)))
	}
	return times
}

// setPauses wakes nobody. Lanes find out by themselves.
func (s *simulation) setPauses(pauses queue.Pauses) {
	s.tell("the pauses are now %q", pauses)
	s.notePauses(pauses)
	s.row.Pauses = pauses
	s.row.PauseRevision++
}

// takeBack is a recall or a bulk discard, whose run is slow to come.
func (s *simulation) takeBack(recall bool) {
	listed := slices.DeleteFunc(s.pending(), func(d *delivery) bool { return d.Recalled || d.Withdrawn || d.Test && !recall || s.chance(0.5) })
	for _, d := range listed {
		s.tell("%d is taken back; recall: %t", number(d.ID), recall)
		d.Recalled, d.Withdrawn, d.takenBackAt = recall, !recall, s.now
	}
	s.revise()
	s.after(s.upTo(8*time.Second), func() {
		cancelled := !recall && s.chance(0.5)
		s.tell("its run ends; cancelled: %t", cancelled)
		for _, d := range listed {
			if (d.Recalled || d.Withdrawn && !cancelled) && (d.pending || d.dead) {
				s.giveUp(d)
			}
			d.Withdrawn = false
		}
		if cancelled {
			s.reconsider()
		} else {
			s.revise()
		}
	})
}

func (s *simulation) makePending(d *delivery) {
	d.pending, d.dead, d.DueAt, d.waitsFor = true, false, latest(s.now, d.DeliverAt), ""
	if d.DeliverAt.After(s.now) {
		d.waitsFor = "time"
	}
}

func (s *simulation) finish(d *delivery, dead bool) {
	frees := d.dead || d.pending && d.waitsFor != "key"
	if d.pending, d.dead = false, dead && !d.Test; frees {
		s.passKeyOn(d)
	}
}

func (s *simulation) giveUp(d *delivery) {
	s.finish(d, false)
	d.touchedAt = s.now
}

func (s *simulation) passKeyOn(from *delivery) {
	for _, d := range s.pending() {
		if s.target.OrderByKey && d.waitsFor == "key" && d.OrderingKey == from.OrderingKey {
			s.note("a key is passed on")
			d.waitsFor = ""
			return
		}
	}
}

func (s *simulation) inLine() []*delivery {
	return slices.DeleteFunc(s.pending(), func(d *delivery) bool { return d.waitsFor != "" })
}

func (s *simulation) asRead(d *delivery, order queue.Order) queue.Waiting {
	waiting := d.Waiting
	waiting.Behind = slices.ContainsFunc(s.deliveries, func(other *delivery) bool {
		holds := other.dead && order.HoldOnDead
		return other.seq < d.seq && (order.Ordered && !d.Test && holds ||
			order.ByKey && d.OrderingKey != "" && other.OrderingKey == d.OrderingKey && (other.pending || holds))
	})
	return waiting
}

func (s *simulation) nextTimes(busy []ids.Delivery) (scheduled, expiry time.Time) {
	for _, d := range s.deliveries {
		if d.pending && d.waitsFor == "time" {
			scheduled = earliest(cmp.Or(scheduled, never), d.DueAt)
		}
		if d.pending && !d.ExpiresAt.IsZero() && !slices.Contains(busy, d.ID) {
			expiry = earliest(cmp.Or(expiry, never), d.ExpiresAt)
		}
	}
	return scheduled, expiry
}

func (s *simulation) reasonToWait(d *delivery, r *FetchRequest) string {
	switch {
	case d.Withdrawn:
		return "run"
	case !d.Test && r.Row.Pauses.Cover(d.Type):
		return "pause"
	case r.Read.ByKey && s.asRead(d, r.Read.Order).Behind:
		return "key"
	}
	return ""
}

// tidy takes the steps, which now and then find their rows locked.
func (j *job) tidy(r *FetchRequest, view queue.View) Tidied {
	todo := r.Tidy(view)
	mustRetire := slices.ContainsFunc(todo.Retire, func(id ids.Delivery) bool { return !slices.Contains(r.Read.Busy, id) })
	switch {
	case !todo.Expire && !todo.DiscardRecalled && !todo.Admit && !todo.Recheck && !todo.SetAside && !mustRetire:
		return NothingToDo
	case j.fails(1):
		return Locked
	}
	for _, d := range j.pending() {
		inFront := slices.ContainsFunc(view.Front, func(w queue.Waiting) bool { return w.ID == d.ID }) || todo.Far && d.waitsFor == ""
		switch {
		case todo.Admit && d.waitsFor == "time" && (todo.AdmitAll || !d.DueAt.After(j.now)):
			j.note("an admission")
			if d.waitsFor = ""; !r.Read.ByKey || d.OrderingKey == "" {
				d.seq = j.nextSeq()
			}
		case todo.Recheck && d.waitsFor != "" && d.waitsFor != "time":
			if todo.RecheckAll || (d.waitsFor == "pause" || *j.asideUnder == 0) && j.reasonToWait(d, r) != d.waitsFor {
				j.note("a return to the line")
				d.waitsFor = ""
			}
		case slices.Contains(r.Read.Busy, d.ID):
		case todo.Expire && hasCome(d.ExpiresAt, j.now):
			j.note("an expiry")
			j.giveUp(d)
		case todo.DiscardRecalled && inFront && d.Recalled:
			j.note("a recall is met")
			j.giveUp(d)
		case todo.SetAside && inFront && j.reasonToWait(d, r) != "":
			d.waitsFor = j.reasonToWait(d, r)
			j.note("one is set aside for a " + d.waitsFor)
			j.asideUnder = cmp.Or(j.asideUnder, &r.Row.PauseRevision)
		case mustRetire && d.waitsFor == "" && (!d.Test || r.Target.State == endpoints.Deleted):
			j.note("a retirement")
			j.finish(d, true)
			d.touchedAt = j.now
		}
	}
	if todo.Recheck {
		j.asideUnder = &r.Row.PauseRevision
	}
	return Changed
}
