package pages

import (
	"slices"
	"strconv"

	"example.com/postrider/delivery/resend"
	"example.com/postrider/internal/history"
	"example.com/postrider/web/display"
	"example.com/postrider/web/site"
)

// shownAttempts bounds the attempts that one page shows in full, as each may have an answer of several kilobytes.
const shownAttempts = 40

// Timeline is the attempts of a delivery that the page shows in full.
type Timeline struct {
	Attempts []Attempt
	Hidden   int  // how many more there are
	Awaited  bool // a request may be open, and has no record until it ends
	// Earlier and Later are the numbers from which links go on, or 0. They are set for the delivery whose attempts were asked for.
	Earlier, Later int
}

// Attempt is an attempt with the request that it made.
type Attempt struct {
	history.Attempt
	Badge display.Badge
	Sent  []resend.Header
	Body  *resend.SentBody // nil if the payload itself was sent
}

// loadTimelines reads the answers of the attempts that are shown. The query's
// "attempts" and "from" choose a delivery, and the first of its attempts to show.
func loadTimelines(v *site.Visit, deliveries []Delivery, requests *resend.Requests) error {
	var ranges []history.AttemptRange
	if at := slices.IndexFunc(deliveries, func(d Delivery) bool { return d.ID.String() == v.Field("attempts") }); at >= 0 {
		from, _ := strconv.Atoi(v.Field("from")) // Anything else starts at the first.
		ranges = append(ranges, deliveries[at].turnTo(from))
	} else {
		ranges = shareAttempts(deliveries)
	}
	attempts, err := v.History.Attempts(v.Ctx, v.By.Reach, ranges...)
	if err != nil {
		return err
	}
	for i := range deliveries {
		d := &deliveries[i]
		for _, a := range attempts[d.ID] {
			sent, err := requests.Of(v.Ctx, d.ID, a)
			if err != nil {
				return err
			}
			d.Timeline.Attempts = append(d.Timeline.Attempts, Attempt{a, display.AttemptBadge(a), sent.Headers, sent.Body})
		}
		d.Timeline.Hidden = d.AttemptCount - len(d.Timeline.Attempts)
	}
	return nil
}

// turnTo chooses one page of the delivery's attempts.
func (d *Delivery) turnTo(from int) history.AttemptRange {
	first := max(1, min(from, d.AttemptCount))
	last := min(first+shownAttempts-1, d.AttemptCount)
	if first > 1 {
		d.Timeline.Earlier = max(1, first-shownAttempts)
	}
	if last < d.AttemptCount {
		d.Timeline.Later = last + 1
	}
	return history.AttemptRange{Of: d.Delivery.Delivery, First: first, Last: last}
}

// shareAttempts deals the page's room out in rounds, so the first deliveries get
// it if not all can. Each shows its latest attempts, and its first if it has room for two.
func shareAttempts(deliveries []Delivery) (ranges []history.AttemptRange) {
	shares, room := make([]int, len(deliveries)), shownAttempts
	for range shownAttempts {
		for i, d := range deliveries {
			if room > 0 && shares[i] < d.AttemptCount {
				shares[i], room = shares[i]+1, room-1
			}
		}
	}
	for i, share := range shares {
		d := deliveries[i].Delivery.Delivery
		if share > 1 {
			ranges, share = append(ranges, history.AttemptRange{Of: d, First: 1, Last: 1}), share-1
		}
		if share > 0 {
			ranges = append(ranges, history.AttemptRange{Of: d, First: d.AttemptCount - share + 1, Last: d.AttemptCount})
		}
	}
	return ranges
}
