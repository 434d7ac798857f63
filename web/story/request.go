package story

import (
	"net/http"

	"example.com/postrider/internal/history"
	"example.com/postrider/internal/values/cause"
)

// Arrival is how far a request got. A greater one is more likely to have been processed.
type Arrival int

// The arrivals.
const (
	NotArrived Arrival = iota // nothing went out
	Refused                   // the receiver turned it away
	Errored                   // the receiver answered with an error, and may have acted first
	Unanswered                // it may have arrived, and the receiver's own answer never came
	Taken                     // the receiver accepted it, or said that it had it already
)

// Request is one time that a webhook went out, or may have.
type Request struct {
	Arrival Arrival
	// Attempt is the attempt that made it. It is zero after a crash, as nothing is written before a request.
	history.Attempt
}

// IsCrash reports whether this stands for what a node may have sent before it died.
func (r Request) IsCrash() bool { return r.Arrival != NotArrived && r.Number == 0 }

// IsPull reports whether the subscriber fetched it.
func (r Request) IsPull() bool { return r.Number > 0 && isPull(r.Attempt) }

func isPull(a history.Attempt) bool { return a.URL == "" && a.StatusCode == nil }

// Status is the HTTP status of the attempt, or 0 if no answer came.
func (r Request) Status() int { return valueOf(r.StatusCode) }

// requestsOf lists the requests of a delivery that got somewhere, or may have.
// The time of a crash is not kept, so that comes first.
func requestsOf(d history.DeliveryDetail) (requests []Request) {
	if d.Interrupted {
		requests = append(requests, Request{Arrival: Unanswered})
	}
	for _, a := range d.Attempts {
		arrival := arrivalOf(a)
		if a.MaybeReceived && arrival != Unanswered {
			// Its connection closed after a request had gone out, and the answer is to a second.
			requests = append(requests, Request{Unanswered, a})
		}
		if arrival != NotArrived {
			requests = append(requests, Request{arrival, a})
		}
	}
	return requests
}

func arrivalOf(a history.Attempt) Arrival {
	switch {
	case succeeded(a):
		return Taken
	case *a.Cause == cause.Nacked:
		return Errored
	case a.StatusCode == nil && a.MaybeReceived:
		return Unanswered
	case a.StatusCode == nil:
		return NotArrived
	case *a.StatusCode == http.StatusBadGateway, *a.StatusCode == http.StatusGatewayTimeout:
		return Unanswered // The application behind the gateway may have gone on.
	case *a.StatusCode >= http.StatusInternalServerError:
		return Errored
	default:
		return Refused
	}
}

func succeeded(a history.Attempt) bool { return a.Cause == nil }

// unread counts the attempts that were made, and are not among the facts.
func unread(d history.DeliveryDetail) int { return max(0, d.AttemptCount-len(d.Attempts)) }

// askedBy names the person who asked for the attempt at an index, or returns nil.
// An attempt that we cut short passes that name on to its retry, which nobody asked for.
func askedBy(attempts []history.Attempt, index int) *string {
	by := attempts[index].RequestedBy
	if by == nil || index == 0 {
		return by
	}
	if before := attempts[index-1]; wasCutShort(before) && before.RequestedBy != nil && *before.RequestedBy == *by {
		return nil
	}
	return by
}

func wasCutShort(a history.Attempt) bool { return a.Cause != nil && *a.Cause == cause.Interrupted }
