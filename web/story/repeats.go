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
	SharedURL                   // two endpoints lead to one URL
	SamePayload                 // another event has the same payload
	UnchangedCopy               // that event is a copy of this one, or its original
)

// Repeat is one reason why a receiver may have seen an event more than once.
type Repeat struct {
	Kind RepeatKind
	// URL is where it went. It is empty if the reason is another event.
	URL string
	// Reached is the attempt that had got there first, and Resend the one that a person then asked for.
	Reached, Resend history.Attempt
	// Twin is the other event, if that is the reason.
	Twin history.Event
}

// Repeats lists the reasons why an event may have arrived twice. Twins are the
// events with the same payload. The whole URLs are compared and never returned,
// as they hold tokens.
func Repeats(event history.EventDetail, deliveries []history.DeliveryDetail, twins []history.Event, wholeURLs map[ids.Endpoint]string) (repeats []Repeat) {
	sentTo := map[string]int{}
	for _, d := range deliveries {
		repeats = append(repeats, repeatsOf(d)...)
		if d.AttemptCount == 0 {
			continue
		}
		url := wholeURLs[d.Endpoint]
		if sentTo[url]++; sentTo[url] == 2 {
			repeats = append(repeats, Repeat{Kind: SharedURL, URL: d.EndpointURL})
		}
	}
	for _, twin := range twins {
		kind := SamePayload
		if event.CopyOf != nil && *event.CopyOf == twin.ID || slices.Contains(event.Copies, twin.ID) {
			kind = UnchangedCopy
		}
		repeats = append(repeats, Repeat{Kind: kind, Twin: twin})
	}
	return repeats
}

// repeatsOf looks for attempts that followed one which reached the receiver.
// It gives every manual resend, and the weightiest reason among the retries.
func repeatsOf(d history.DeliveryDetail) (repeats []Repeat) {
	var reached, doubtful, failed *history.Attempt
	for i, a := range d.Attempts {
		switch {
		case reached == nil:
		case a.RequestedBy != nil:
			repeats = append(repeats, Repeat{Kind: ManualResend, URL: d.EndpointURL, Reached: *reached, Resend: a})
		case reached.MaybeReceived && doubtful == nil:
			doubtful = reached
		case !succeeded(*reached) && failed == nil:
			failed = reached
		}
		if a.MaybeReceived || a.StatusCode != nil {
			reached = &d.Attempts[i]
		}
	}
	switch {
	case doubtful != nil && !succeeded(*doubtful):
		return append(repeats, Repeat{Kind: RetryAfterDoubt, URL: d.EndpointURL, Reached: *doubtful})
	case d.Interrupted:
		return append(repeats, Repeat{Kind: RetryAfterCrash, URL: d.EndpointURL})
	case slices.ContainsFunc(d.Attempts, func(a history.Attempt) bool { return a.MaybeReceived && succeeded(a) }):
		return append(repeats, Repeat{Kind: RetryAfterHangUp, URL: d.EndpointURL})
	case failed != nil && d.Status == history.Delivered:
		return append(repeats, Repeat{Kind: RetryAfterError, URL: d.EndpointURL, Reached: *failed})
	default:
		return repeats
	}
}
