package story

import (
	"cmp"
	"slices"

	"example.com/postrider/internal/history"
)

// Answer says whether one receiver got an event more than once. A greater one is nearer to yes.
type Answer int

// The answers. A receiver is one endpoint, or one URL.
const (
	No          Answer = iota // no receiver got two requests
	OnlyRefused               // one got several, and turned away all but one at most
	Unknown                   // nothing points to it, but the record has gaps
	Possibly                  // one may have processed two
	Yes                       // one took two
)

// Twice answers "could it have arrived twice?".
type Twice struct {
	Answer Answer
	// SoFar is set while a delivery is pending, as an open request has no record yet.
	SoFar   bool
	Repeats []Repeat // those that decide the answer come first
	Gaps    []Gap
	// Apart are the other events with its payload, of which no receiver is known to have got both.
	Apart []history.Event
}

// GapKind is something that the record cannot show.
type GapKind int

// The kinds of gap.
const (
	LostRequest    GapKind = iota // a request may have arrived, and nothing tells what became of it
	UnreadAttempts                // a delivery has more attempts than were read
	NoLongerKept                  // retention has removed deliveries
	OriginalGone                  // it is a copy, and retention has removed its original
	NoPayload                     // it was erased, so other events cannot be compared with it
	OtherEvent                    // the record of a relative has a gap
	UnreadEvents                  // it may have more relatives than were read
)

// Gap is one reason why the answer cannot be a plain no.
type Gap struct {
	Kind    GapKind
	URL     string        // with LostRequest and UnreadAttempts
	Request Request       // with LostRequest
	Count   int           // of the attempts or deliveries that are missing
	Other   history.Event // with OtherEvent
}

func twiceOf(facts Facts) (twice Twice) {
	for _, d := range facts.Deliveries {
		repeats := repeatsWithin(d)
		twice.Repeats = append(twice.Repeats, repeats...)
		if lost := latestUnanswered(requestsOf(d)); lost != nil && weightiest(repeats).Answer < Possibly {
			twice.Gaps = append(twice.Gaps, Gap{Kind: LostRequest, URL: cmp.Or(lost.URL, urlOf(d)), Request: *lost})
		}
		if count := unread(d); count > 0 {
			twice.Gaps = append(twice.Gaps, Gap{Kind: UnreadAttempts, URL: urlOf(d), Count: count})
		}
	}
	own := visitsOf(facts.Deliveries)
	twice.Repeats = append(twice.Repeats, sharedURLs(own)...)
	twice.SoFar = isPending(facts.Record)
	for _, other := range facts.Relatives {
		twice.addRelative(facts.Event, own, other)
	}
	slices.SortStableFunc(twice.Repeats, func(a, b Repeat) int { return cmp.Compare(b.Answer, a.Answer) })
	twice.Gaps = append(twice.Gaps, gapsOfEvent(facts)...)
	if twice.Answer = weightiest(twice.Repeats).Answer; len(twice.Gaps) > 0 {
		twice.Answer = max(twice.Answer, Unknown)
	}
	return twice
}

func (t *Twice) addRelative(event history.Event, own []visit, other history.Record) {
	t.SoFar = t.SoFar || isPending(other)
	repeat := weightiestBetween(own, visitsOf(other.Deliveries))
	repeat.Kind, repeat.Other = kinship(event, other), other.Event
	if repeat.Answer != No {
		t.Repeats = append(t.Repeats, repeat)
	}
	switch {
	case repeat.Answer < Possibly && len(own) > 0 && hasGaps(other):
		t.Gaps = append(t.Gaps, Gap{Kind: OtherEvent, Other: other.Event})
	case repeat.Answer == No && repeat.Kind == SamePayload:
		t.Apart = append(t.Apart, other.Event)
	}
}

func kinship(event history.Event, other history.Record) RepeatKind {
	switch {
	case valueOf(event.CopyOf) != other.ID && valueOf(other.CopyOf) != event.ID:
		return SamePayload
	case other.SamePayload:
		return UnchangedCopy
	default:
		return OtherCopy
	}
}

func gapsOfEvent(facts Facts) (gaps []Gap) {
	expired := 0
	for _, passed := range facts.PassedOver {
		if passed.Reason == history.Expired {
			expired++
		}
	}
	count := max(expired, removed(facts.Record))
	if count > 0 {
		gaps = append(gaps, Gap{Kind: NoLongerKept, Count: count})
	}
	if count == 0 && !slices.ContainsFunc(facts.Deliveries, mayHaveGoneOut) {
		return nil // It arrived nowhere, so other events cannot have repeated it.
	}
	if facts.CopyOf != nil && !facts.HasOriginal() {
		gaps = append(gaps, Gap{Kind: OriginalGone})
	}
	if facts.Erased {
		gaps = append(gaps, Gap{Kind: NoPayload})
	}
	if facts.MoreRelatives {
		gaps = append(gaps, Gap{Kind: UnreadEvents})
	}
	return gaps
}

func mayHaveGoneOut(d history.DeliveryDetail) bool { return unread(d) > 0 || len(requestsOf(d)) > 0 }

func hasGaps(record history.Record) bool {
	return removed(record) > 0 || slices.ContainsFunc(record.Deliveries, func(d history.DeliveryDetail) bool { return d.Interrupted || unread(d) > 0 })
}

func isPending(record history.Record) bool {
	return slices.ContainsFunc(record.Deliveries, func(d history.DeliveryDetail) bool { return d.Status == history.Pending })
}

func latestUnanswered(requests []Request) *Request {
	for _, r := range slices.Backward(requests) {
		if r.Arrival == Unanswered {
			return &r
		}
	}
	return nil
}
