package web

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/postrider/internal/history"
	"example.com/postrider/internal/values/ids"
)

// This file answers "why did we get it twice?".

// repeat is one reason why a subscriber may have seen an event more than once.
type repeat struct {
	Heading string
	Text    string
	Event   ids.Event // another event, if that is the reason
}

// wholeURLs returns the URLs of the deliveries' endpoints with their tokens, as two that
// differ may be alike once masked. They are for comparing, and must not be shown.
func (s *site) wholeURLs(v *visit, deliveries []history.Delivery) (map[ids.Endpoint]string, error) {
	whole := map[ids.Endpoint]string{}
	if len(deliveries) < 2 {
		return whole, nil
	}
	for _, d := range deliveries {
		if whole[d.Endpoint] = d.EndpointURL; !strings.Contains(d.EndpointURL, "****") {
			continue
		}
		endpoint, err := s.Endpoints.Get(v.ctx, v.by.Reach.WithURLTokens(), d.Endpoint)
		if err != nil && !notFound(err) {
			return nil, err
		}
		whole[d.Endpoint] = cmp.Or(endpoint.URL, d.Endpoint.String()) // a deleted one's tokens are gone, so it is like no other
	}
	return whole, nil
}

func findRepeats(event history.EventDetail, deliveries []history.DeliveryDetail, twins []history.Event, wholeURLs map[ids.Endpoint]string) (repeats []repeat) {
	var urls []string
	for _, d := range deliveries {
		repeats = append(repeats, repeatsOf(d)...)
		if d.AttemptCount == 0 {
			continue
		}
		whole := wholeURLs[d.Endpoint]
		if first := slices.Index(urls, whole); first >= 0 && !slices.Contains(urls[first+1:], whole) {
			repeats = append(repeats, repeat{Heading: "Two endpoints with one URL", Text: fmt.Sprintf(
				"More than one endpoint of this tenant points to %s, and each gets its own delivery. An admin can delete all but one.", d.EndpointURL)})
		}
		urls = append(urls, whole)
	}
	for _, twin := range twins {
		text := fmt.Sprintf("The same payload was also published on %s, as %s with the key “%s”. A new key makes a new event, which is sent on its own.",
			moment(twin.CreatedAt), twin.Type, twin.IdempotencyKey)
		if event.CopyOf != nil && *event.CopyOf == twin.ID || slices.Contains(event.Copies, twin.ID) {
			text = "One of the two was sent by hand as a copy of the other, with the payload unchanged."
		}
		repeats = append(repeats, repeat{Heading: "A second event with the same payload", Text: text, Event: twin.ID})
	}
	return repeats
}

// repeatsOf looks for attempts that followed one which reached the receiver.
func repeatsOf(d history.DeliveryDetail) (repeats []repeat) {
	var reached, unheard, failed *history.Attempt
	for i, a := range d.Attempts {
		switch {
		case reached == nil:
		case a.RequestedBy != nil:
			repeats = append(repeats, repeat{Heading: "A manual resend", Text: fmt.Sprintf(
				"It was resent to %s by %s on %s (attempt %d), after attempt %d had reached the receiver.",
				d.EndpointURL, person(*a.RequestedBy), moment(a.StartedAt), a.Number, reached.Number)})
		case reached.MaybeReceived && unheard == nil:
			unheard = reached
		case !succeeded(*reached) && failed == nil:
			failed = reached
		}
		if a.MaybeReceived || a.StatusCode != nil {
			reached = &d.Attempts[i]
		}
	}
	const retry = "A retry after an attempt that may have arrived"
	switch {
	case unheard != nil && unheard.Cause != nil:
		repeats = append(repeats, repeat{Heading: retry, Text: fmt.Sprintf(
			"Attempt %d to %s was sent on %s, but %s. We could not know whether it had been processed, so it was retried.",
			unheard.Number, d.EndpointURL, moment(unheard.StartedAt), describe(*unheard.Cause))})
	case d.Interrupted:
		repeats = append(repeats, repeat{Heading: retry, Text: fmt.Sprintf(
			"One of Postrider's servers stopped while it may have been sending this to %s, so it was sent again.", d.EndpointURL)})
	case slices.ContainsFunc(d.Attempts, func(a history.Attempt) bool { return a.MaybeReceived && succeeded(a) }):
		repeats = append(repeats, repeat{Heading: retry, Text: fmt.Sprintf(
			"The connection to %s closed after the request had gone out, so it was sent again at once.", d.EndpointURL)})
	case failed != nil && d.Status == history.Delivered:
		repeats = append(repeats, repeat{Heading: "A retry after an error", Text: fmt.Sprintf(
			"Attempt %d reached %s, but %s, so it was retried. If the receiver acted before it failed, it acted twice.",
			failed.Number, d.EndpointURL, describe(*failed.Cause))})
	}
	return repeats
}
