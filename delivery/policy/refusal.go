package policy

import (
	"net/http"
	"slices"
	"time"

	"example.com/postrider/internal/queue"
)

// A refusal is a rejection that usually means a broken endpoint, such as a
// wrong secret or a route that has gone. It counts toward the breaker, so that
// the backlog is not spent on it. But some receivers answer 404 to the event
// types that they have no use for, so the flow remembers which were refused.

const (
	maxRefusedTypes = 32
	refusalMemory   = time.Hour
	// While an endpoint breaks, as in a rolling deploy, refusals and successes
	// come mixed for a moment. That says nothing about types.
	mixedSpan = time.Minute
)

func isRefusal(v Verdict) bool {
	switch v.Cause.Status() {
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound, http.StatusMethodNotAllowed:
		return v.Kind == Dead
	default:
		return false
	}
}

// noteRefusal reports whether the receiver refuses this type while it takes others.
func (f *Flow) noteRefusal(eventType string, now time.Time) (unwanted bool) {
	this := queue.RefusedType{Type: eventType, Since: now}
	var kept []queue.RefusedType // a new list, as copies of the flow share the old one
	for _, refused := range f.Refused {
		switch {
		case now.Sub(refused.At) > refusalMemory:
		case refused.Type == eventType:
			this = refused
		default:
			kept = append(kept, refused)
		}
	}
	this.At = now
	kept = append(kept, this)
	f.Refused = kept[max(0, len(kept)-maxRefusedTypes):]
	return this.OthersTaken && f.Failures == 0 // or the others have begun to fail as well
}

// refusing reports whether a refusal has counted since the last success. A plain
// rejection then does not end the count: many receivers check a body before its signature.
func (f *Flow) refusing() bool {
	return f.Failing() && slices.ContainsFunc(f.Refused, func(refused queue.RefusedType) bool {
		return !refused.OthersTaken && !refused.At.Before(f.FailingSince)
	})
}

// noteTaken learns from a success.
func (f *Flow) noteTaken(a Attempt, now time.Time) {
	f.Refused = slices.DeleteFunc(slices.Clone(f.Refused), func(refused queue.RefusedType) bool {
		return refused.Type == a.Type || now.Sub(refused.At) > refusalMemory
	})
	for i, refused := range f.Refused {
		if a.Probe || a.StartedAt.Sub(refused.Since) >= mixedSpan {
			f.Refused[i].OthersTaken = true
		}
	}
}

// RefusedTypes returns the types that make poor probes, the one refused last at the end.
func (f *Flow) RefusedTypes() (types []string) {
	if f.Failures == 0 {
		return nil // the last answer was about its own event, so the receiver is reading them
	}
	for _, refused := range f.Refused {
		types = append(types, refused.Type)
	}
	return types
}
