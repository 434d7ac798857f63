package lane

import (
	"cmp"
	"slices"
	"time"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/ids"
)

// Tidy is what a lane must do to its backlog after a read, before it can trust the next.
type Tidy struct {
	Retire          []ids.Delivery // those of the front that are to be turned dead
	Expire          bool
	DiscardRecalled bool
	SetAside        bool
	// Far is set if nothing at the front may go, so that much more is likely to be held back behind it.
	Far bool

	Admit, AdmitAll     bool // the scheduled deliveries that are due, or all
	Recheck, RecheckAll bool // what is set aside and may be free, or all
}

// Tidied is what came of a Tidy.
type Tidied int

// Unless there was nothing to do, the lane must read again.
const (
	NothingToDo Tidied = iota
	Locked             // someone else holds what was to be changed
	Changed
)

// Tidy decides by the database's time of the read, which is the clock that the steps go by.
func (r *FetchRequest) Tidy(view queue.View) Tidy {
	deleted := r.Target.State == endpoints.Deleted
	t := Tidy{
		Expire: hasCome(view.NextExpiry, view.At),
		Admit:  hasCome(view.NextScheduled, view.At) || deleted && !view.NextScheduled.IsZero(), AdmitAll: deleted,
		// An ordered lane waits with its head, and one that retires must see everything.
		Recheck: view.MustRecheck, RecheckAll: r.Target.Ordered || retires(r.Target),
	}
	setsAside := !t.RecheckAll && !r.rules.earliestForFresh().Equal(never) // A lane that is shut hides nothing.
	t.Far = true
	for _, d := range view.Front {
		switch {
		case d.Recalled:
			t.DiscardRecalled = t.DiscardRecalled || !slices.Contains(r.Read.Busy, d.ID)
		case retires(r.Target) && (!d.Test || deleted):
			t.Retire = append(t.Retire, d.ID)
		case d.IsParked():
		case r.rules.holdsBack(d):
			t.SetAside = t.SetAside || setsAside
		default:
			t.Far = false
		}
	}
	t.Far = t.Far && len(view.Front) >= r.Read.Limit
	return t
}

// retires reports whether an endpoint's waiting deliveries are to be turned dead.
func retires(target *endpoints.Target) bool {
	return target.State == endpoints.Disabled || target.State == endpoints.Deleted
}

// nextTidy is when a time of some delivery's own next calls for tidying.
func nextTidy(view queue.View) time.Time {
	return earliest(cmp.Or(view.NextScheduled, never), cmp.Or(view.NextExpiry, never))
}

// noteTidied waits only a moment after the first lock, which is mostly that of the lane's own recording.
func (u *unread) noteTidied(tidied Tidied, now time.Time) {
	if tidied == Locked {
		u.lockedFor = min(2*u.lockedFor+time.Millisecond, ErrorPause)
		u.readAgainAt(now.Add(u.lockedFor))
		return
	}
	u.known, u.lockedFor = u.known && tidied == NothingToDo, 0
}
