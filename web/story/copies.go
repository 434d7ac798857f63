package story

import (
	"time"

	"example.com/postrider/internal/history"
	"example.com/postrider/internal/values/ids"
)

// Copy is an event that a person published as a copy of this one, or of such a copy.
type Copy struct {
	history.Event
	Indirect   bool    // it is known to be a copy of a copy
	Unchanged  bool    // its payload is known to be the same
	AskedBy    *string // nil if the record no longer says
	Deliveries []CopyDelivery
	Removed    int // deliveries that are no longer kept
}

// CopyState is how a copy fared at one endpoint. A greater one did better.
type CopyState int

// The states.
const (
	NoCopy          CopyState = iota
	CopyUnconfirmed           // it has finished, and no acceptance is on record
	CopyUnderWay
	CopyDelivered
)

// CopyDelivery is a copy's way to one endpoint.
type CopyDelivery struct {
	State    CopyState
	Event    ids.Event // the copy
	Endpoint ids.Endpoint
	URL      string
	At       time.Time // when it was delivered
}

// StandsIn reports whether the copy has done, or is doing, what another copy or a resend would.
func (c CopyDelivery) StandsIn() bool { return c.State >= CopyUnderWay }

// CopiesOf gives the account of those of the records that descend from the original.
func CopiesOf(original ids.Event, records []history.Record) (copies []Copy) {
	for _, record := range records {
		if record.Tie != history.Descendant {
			continue
		}
		c := Copy{Event: record.Event, Indirect: record.CopyOf != nil && *record.CopyOf != original, Unchanged: record.SamePayload, Removed: removed(record)}
		for _, d := range record.Deliveries {
			c.Deliveries = append(c.Deliveries, copyDeliveryOf(d))
			if c.AskedBy == nil {
				c.AskedBy = firstAsker(d)
			}
		}
		copies = append(copies, c)
	}
	return copies
}

// CopyTo returns the delivery of the copy that did best at an endpoint.
func CopyTo(endpoint ids.Endpoint, copies []Copy) (best CopyDelivery) {
	for _, c := range copies {
		for _, d := range c.Deliveries {
			if d.Endpoint == endpoint && d.State > best.State {
				best = d
			}
		}
	}
	return best
}

func copyDeliveryOf(d history.DeliveryDetail) CopyDelivery {
	c := CopyDelivery{State: CopyUnconfirmed, Event: d.Event, Endpoint: d.Endpoint, URL: urlOf(d)}
	for _, a := range d.Attempts {
		// A 409 counts only where it is the answer that stands, and is not suspect.
		if succeeded(a) && (!isConflict(a) || d.Status == history.Delivered && !d.Suspect) {
			c.State, c.URL, c.At = CopyDelivered, a.URL, a.StartedAt
			return c
		}
	}
	if d.Status == history.Pending {
		c.State = CopyUnderWay
	}
	return c
}

// firstAsker names who had a delivery made, unless a resend or a discard may have replaced the name.
func firstAsker(d history.DeliveryDetail) *string {
	switch {
	case d.Generation == 0 && d.Status == history.Pending:
		return d.RequestedBy
	case len(d.Attempts) == 0 || unread(d) > 0:
		return nil
	case resendsIn(d) == d.Generation:
		return d.Attempts[0].RequestedBy
	default:
		return nil
	}
}

// resendsIn counts the resends that followed the first attempt.
func resendsIn(d history.DeliveryDetail) (count int) {
	for i := 1; i < len(d.Attempts); i++ {
		if askedBy(d.Attempts, i) != nil {
			count++
		}
	}
	return count
}

func removed(record history.Record) int { return max(0, record.DeliveryCount-len(record.Deliveries)) }
