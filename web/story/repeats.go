package story

import (
	"slices"

	"example.com/postrider/internal/history"
	"example.com/postrider/internal/values/ids"
)

// RepeatKind is a way in which a receiver can get an event more than once.
type RepeatKind int

// The kinds of repeat.
const (
	ManualResend     RepeatKind = iota
	RetryAfterDoubt             // an attempt failed in a way that leaves open whether it was processed
	RetryAfterCrash             // a node stopped while it may have been sending
	RetryAfterHangUp            // the connection closed after the request had gone out
	RetryAfterError             // the receiver answered with an error, and may have acted first
	SentAgain                   // the record gives no other reason
	SharedURL                   // two endpoints lead to one URL
	SamePayload                 // another event has the same payload
	UnchangedCopy               // that event is a copy of this one, or its original
	OtherCopy                   // the same, but its payload is changed or erased
	DistantCopy                 // copies tie that event to this one, and neither is the other's original
	BetweenOthers               // two of its relatives got to one receiver
	WithinOther                 // one of its relatives got there twice
)

// Repeat is two requests that got to one receiver, or may have, and the reason why there were two.
type Repeat struct {
	Kind RepeatKind
	// Answer is what these two alone amount to: OnlyRefused, Possibly or Yes.
	Answer Answer
	// If another event is the reason, Second is its request, and First is this event's.
	// With BetweenOthers First is of Earlier instead, and with WithinOther it is of the other too.
	First, Second Request
	// URL is where the second went.
	URL string
	// OnlyAlike is set if two URLs look the same, and the tokens that would tell are no longer kept.
	OnlyAlike bool
	Resend    history.Attempt // the one that a person asked for, with ManualResend
	Other     history.Event   // zero unless another event is the reason
	Earlier   history.Event   // with BetweenOthers
}

// RefusedRequest returns the one that the receiver turned away, if the answer is OnlyRefused.
func (r Repeat) RefusedRequest() Request {
	if r.First.Arrival == Refused {
		return r.First
	}
	return r.Second
}

func weigh(a, b Request) Answer {
	switch min(a.Arrival, b.Arrival) {
	case NotArrived:
		return No
	case Refused:
		return OnlyRefused
	case Taken:
		return Yes
	default:
		return Possibly
	}
}

// weightiest returns the latest of the repeats that are nearest to yes.
func weightiest(repeats []Repeat) (found Repeat) {
	for _, r := range repeats {
		if r.Answer >= found.Answer {
			found = r
		}
	}
	return found
}

// repeatsWithin pairs each request of a delivery with the earlier one that got
// furthest. It keeps the weightiest pair of each kind, and a refusal only if there is no other.
func repeatsWithin(d history.DeliveryDetail) (repeats []Repeat) {
	var resends []history.Attempt
	for i, a := range d.Attempts {
		if askedBy(d.Attempts, i) != nil {
			resends = append(resends, a)
		}
	}
	var first Request
	var resend history.Attempt
	for _, second := range requestsOf(d) {
		for len(resends) > 0 && resends[0].Number <= second.Number {
			resend, resends = resends[0], resends[1:]
		}
		repeat := Repeat{Kind: reasonFor(first, second, resend), Answer: weigh(first, second), First: first, Second: second, URL: second.URL}
		if repeat.Kind == ManualResend {
			repeat.Resend = resend
		}
		switch at := slices.IndexFunc(repeats, func(r Repeat) bool { return r.Kind == repeat.Kind }); {
		case repeat.Answer == No:
		case at < 0:
			repeats = append(repeats, repeat)
		case repeat.Answer >= repeats[at].Answer:
			repeats[at] = repeat
		}
		if second.Arrival >= first.Arrival {
			first = second
		}
	}
	if most := weightiest(repeats); most.Answer == OnlyRefused {
		return []Repeat{most}
	}
	return slices.DeleteFunc(repeats, func(r Repeat) bool { return r.Answer == OnlyRefused })
}

// reasonFor takes the latest resend up to the second request.
func reasonFor(first, second Request, resend history.Attempt) RepeatKind {
	switch {
	case first.IsCrash():
		return RetryAfterCrash
	case first.Number == second.Number:
		return RetryAfterHangUp
	case resend.Number > first.Number:
		return ManualResend
	case first.Arrival == Unanswered && !succeeded(first.Attempt):
		return RetryAfterDoubt
	case first.Arrival == Errored:
		return RetryAfterError
	default:
		return SentAgain
	}
}

// visit is the request of a delivery that got furthest at one place.
type visit struct {
	Request
	endpoint ids.Endpoint
}

func visitsOf(deliveries []history.DeliveryDetail) (visits []visit) {
	for _, d := range deliveries {
		at := map[history.Place]int{}
		for _, r := range requestsOf(d) {
			if r.IsCrash() {
				r.URL = urlOf(d) // It still has no place, as the URL of that time is not known.
			}
			if i, seen := at[r.Place]; !seen {
				at[r.Place], visits = len(visits), append(visits, visit{r, d.Endpoint})
			} else if r.Arrival > visits[i].Arrival {
				visits[i].Request = r
			}
		}
	}
	return visits
}

// pair returns what two visits amount to. Its answer is No unless they were to one receiver.
func pair(a, b visit) Repeat {
	repeat := Repeat{Answer: weigh(a.Request, b.Request), First: a.Request, Second: b.Request, URL: b.URL}
	switch {
	case a.endpoint == b.endpoint:
	case a.IsCrash() || b.IsCrash() || a.IsPull() || a.Place.Masked != b.Place.Masked:
		return Repeat{}
	case !a.Place.IsKnown() || !b.Place.IsKnown():
		repeat.Answer, repeat.OnlyAlike = min(repeat.Answer, Possibly), true
	case a.Place.Digest != b.Place.Digest:
		return Repeat{}
	}
	return repeat
}

func weightiestBetween(ours, theirs []visit) (found Repeat) {
	for i := range ours {
		for j := range theirs {
			if ours[i].endpoint != theirs[j].endpoint && ours[i].Place.Masked != theirs[j].Place.Masked {
				continue
			}
			if repeat := pair(ours[i], theirs[j]); repeat.Answer > found.Answer {
				found = repeat
			}
		}
	}
	return found
}

// sharedURLs finds the URLs that the event got to by way of two endpoints. It gives one repeat for each.
func sharedURLs(visits []visit) (repeats []Repeat) {
	var order []string
	alike := map[string][]visit{}
	for _, v := range visits {
		if alike[v.Place.Masked] == nil {
			order = append(order, v.Place.Masked)
		}
		alike[v.Place.Masked] = append(alike[v.Place.Masked], v)
	}
	for _, masked := range order {
		var found Repeat
		for i, a := range alike[masked] {
			for _, b := range alike[masked][:i] {
				if repeat := pair(b, a); a.endpoint != b.endpoint && repeat.Answer > found.Answer {
					found = repeat
				}
			}
		}
		if found.Kind = SharedURL; found.Answer != No {
			repeats = append(repeats, found)
		}
	}
	return repeats
}
