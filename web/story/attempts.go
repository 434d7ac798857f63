package story

import (
	"slices"
	"time"

	"example.com/postrider/internal/history"
	"example.com/postrider/internal/values/cause"
)

// A long history keeps this many stretches from its start, and this many from its end.
const firstStretches, lastStretches = 3, 5

// Attempts is a delivery's history in a few lines, oldest first.
type Attempts []Stretch

// Stretch is one attempt, or several in a row that went to one URL and ended alike.
type Stretch struct {
	First, Last int // the attempts' numbers
	// Untold is set for attempts that were not read, or were left out for brevity. No more is said of them.
	Untold      bool
	From, Until time.Time // when the first and the last began
	// EarlierURL is set if they went to another URL than the latest attempt did.
	EarlierURL string
	AskedBy    *string     // who asked for the first
	Status     int         // 0 if no answer came
	Failure    cause.Cause // empty for a success
	// MayHaveArrived is set if a request went out, and the receiver's own answer to it never came.
	MayHaveArrived bool
}

// IsPlain reports whether the history holds nothing that the fate does not say.
func (all Attempts) IsPlain() bool {
	return len(all) == 0 || len(all) == 1 && all[0].AskedBy == nil && !all[0].Untold
}

func attemptsOf(d history.DeliveryDetail) (all Attempts) {
	for i, a := range d.Attempts {
		by := askedBy(d.Attempts, i)
		if i > 0 && by == nil && endedAlike(d.Attempts[i-1], a) {
			all[len(all)-1].Last, all[len(all)-1].Until = a.Number, a.StartedAt
			continue
		}
		stretch := Stretch{
			First: a.Number, Last: a.Number, From: a.StartedAt, Until: a.StartedAt, AskedBy: by,
			Status: valueOf(a.StatusCode), Failure: valueOf(a.Cause), MayHaveArrived: a.MaybeReceived,
		}
		if a.Place != d.Attempts[len(d.Attempts)-1].Place {
			stretch.EarlierURL = a.URL
		}
		all = append(all, stretch)
	}
	if end := len(all) - lastStretches; end > firstStretches+1 {
		all = slices.Replace(all, firstStretches, end, Stretch{First: all[firstStretches].First, Last: all[end-1].Last, Untold: true})
	}
	if count := unread(d); count > 0 {
		all = slices.Insert(all, 0, Stretch{First: 1, Last: count, Untold: true})
	}
	return all
}

func endedAlike(a, b history.Attempt) bool {
	return a.Place == b.Place && valueOf(a.StatusCode) == valueOf(b.StatusCode) && valueOf(a.Cause) == valueOf(b.Cause) && a.MaybeReceived == b.MaybeReceived
}

func valueOf[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}
