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
	// SoFar is set while a delivery is unsettled, as an open request has no record yet.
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
	OriginalGone                  // it is a copy, and retention has removed an event that it stems from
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

func twiceOf(facts Facts) Twice {
	own := memberOf(facts.Record)
	twice := Twice{Repeats: own.repeats, Gaps: own.gaps, SoFar: len(facts.Unsettled()) > 0}
	var others []member
	for _, record := range facts.Relatives {
		others = append(others, memberOf(record))
	}
	for _, other := range others {
		twice.addRelative(own, other)
	}
	if repeat := weightiestAmong(others); repeat.Answer > weightiest(twice.Repeats).Answer {
		twice.Repeats = append(twice.Repeats, repeat)
	}
	if twice.Answer = weightiest(twice.Repeats).Answer; twice.Answer >= Possibly {
		// Calling a relative no duplicate would contradict the answer.
		twice.Repeats = slices.DeleteFunc(twice.Repeats, func(r Repeat) bool { return r.Answer == OnlyRefused && !r.Other.ID.IsZero() })
	}
	twice.Apart = slices.DeleteFunc(twice.Apart, func(e history.Event) bool {
		return slices.ContainsFunc(twice.Repeats, func(r Repeat) bool { return r.Other.ID == e.ID || r.Earlier.ID == e.ID })
	})
	slices.SortStableFunc(twice.Repeats, func(a, b Repeat) int { return cmp.Compare(b.Answer, a.Answer) })
	if twice.Gaps = append(twice.Gaps, gapsOfEvent(facts)...); len(twice.Gaps) > 0 {
		twice.Answer = max(twice.Answer, Unknown)
	}
	return twice
}

// member is one event of a family, with what its own record shows.
type member struct {
	history.Record
	visits  []visit
	repeats []Repeat
	gaps    []Gap
}

func memberOf(record history.Record) member {
	m := member{Record: record, visits: visitsOf(record.Deliveries)}
	for _, d := range record.Deliveries {
		repeats := repeatsWithin(d)
		m.repeats = append(m.repeats, repeats...)
		if lost := latestUnanswered(requestsOf(d)); lost != nil && weightiest(repeats).Answer < Possibly {
			m.gaps = append(m.gaps, Gap{Kind: LostRequest, URL: cmp.Or(lost.URL, urlOf(d)), Request: *lost})
		}
		if count := unread(d); count > 0 {
			m.gaps = append(m.gaps, Gap{Kind: UnreadAttempts, URL: urlOf(d), Count: count})
		}
	}
	m.repeats = append(m.repeats, sharedURLs(m.visits)...)
	return m
}

func (t *Twice) addRelative(own, other member) {
	repeat := weightiestBetween(own.visits, other.visits)
	repeat.Kind, repeat.Other = kinship(own.Event, other.Record), other.Event
	if repeat.Answer != No {
		t.Repeats = append(t.Repeats, repeat)
	}
	switch {
	case repeat.Answer < Possibly && len(other.gaps)+removed(other.Record) > 0:
		t.Gaps = append(t.Gaps, Gap{Kind: OtherEvent, Other: other.Event})
	case repeat.Answer == No && repeat.Kind == SamePayload:
		t.Apart = append(t.Apart, other.Event)
	}
}

// weightiestAmong finds the repeat that is nearest to yes, of those in which the event itself has no part.
func weightiestAmong(others []member) (found Repeat) {
	for i, other := range others {
		if repeat := weightiest(other.repeats); repeat.Answer > found.Answer {
			found = repeat
			found.Kind, found.Other = WithinOther, other.Event
		}
		for _, earlier := range others[:i] {
			if found.Answer == Yes {
				return found
			}
			if repeat := weightiestBetween(earlier.visits, other.visits); repeat.Answer > found.Answer {
				found = repeat
				found.Kind, found.Other, found.Earlier = BetweenOthers, other.Event, earlier.Event
			}
		}
	}
	return found
}

func kinship(event history.Event, other history.Record) RepeatKind {
	switch {
	case other.Tie == history.NoTie:
		return SamePayload
	case valueOf(event.CopyOf) != other.ID && valueOf(other.CopyOf) != event.ID:
		return DistantCopy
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
	if facts.MoreRelatives {
		gaps = append(gaps, Gap{Kind: UnreadEvents})
	}
	if count == 0 && !slices.ContainsFunc(facts.members(), mayHaveGoneOut) {
		return gaps // It arrived nowhere, so other events cannot have repeated it.
	}
	if lacksAnOriginal(facts) {
		gaps = append(gaps, Gap{Kind: OriginalGone})
	}
	if facts.Erased {
		gaps = append(gaps, Gap{Kind: NoPayload})
	}
	return gaps
}

func mayHaveGoneOut(record history.Record) bool {
	return slices.ContainsFunc(record.Deliveries, func(d history.DeliveryDetail) bool { return unread(d) > 0 || len(requestsOf(d)) > 0 })
}

// lacksAnOriginal goes by the event alone if the family was cut short, as a farther original may only be unread.
func lacksAnOriginal(facts Facts) bool {
	if facts.CopyOf != nil && !facts.HasOriginal() {
		return true
	}
	return !facts.MoreRelatives && slices.ContainsFunc(facts.Relatives, func(r history.Record) bool {
		return r.Tie == history.Kin && r.CopyOf != nil && !facts.has(*r.CopyOf)
	})
}

func latestUnanswered(requests []Request) *Request {
	for _, r := range slices.Backward(requests) {
		if r.Arrival == Unanswered {
			return &r
		}
	}
	return nil
}
