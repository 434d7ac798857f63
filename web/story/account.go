// Package story gives the one account of an event: what was sent where and when,
// what came back, what may have arrived, who asked, and which copies exist. It
// gives facts and does no I/O. Package tell makes sentences of them.
package story

import (
	"slices"
	"time"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/values/cause"
	"example.com/postrider/internal/values/ids"
)

// Facts are all that an account is made from.
type Facts struct {
	history.Family
	PassedOver []history.PassedOver
	// Endpoints are those of the event's deliveries as they are now. One that is missing was deleted.
	Endpoints map[ids.Endpoint]*endpoints.Endpoint
	// Pauses cover the event, the widest first, and Recalls took it back, the oldest first.
	Pauses  []history.Pause
	Recalls []history.Recall
	// Holds has those of its deliveries that hold others back, by their endpoint.
	Holds map[ids.Endpoint]history.Hold
	Now   time.Time
}

// HasOriginal reports whether the event is a copy whose original is still kept.
func (f Facts) HasOriginal() bool { return f.CopyOf != nil && f.has(*f.CopyOf) }

func (f Facts) has(id ids.Event) bool {
	return slices.ContainsFunc(f.members(), func(r history.Record) bool { return r.ID == id })
}

func (f Facts) members() []history.Record { return append([]history.Record{f.Record}, f.Relatives...) }

// Unsettled returns the deliveries of the family whose record may grow with nobody doing anything.
func (f Facts) Unsettled() (unsettled []history.Delivery) {
	for _, record := range f.members() {
		for _, d := range record.Deliveries {
			if d.Status == history.Pending || mayBeOpen(d.Delivery, f.Endpoints[d.Endpoint], f.Now) {
				unsettled = append(unsettled, d.Delivery)
			}
		}
	}
	return unsettled
}

// Account is what happened to an event.
type Account struct {
	Deliveries []Delivery
	Copies     []Copy
	Twice      Twice
}

// Delivery is the account of an event at one endpoint.
type Delivery struct {
	history.Delivery
	// URL is where its latest attempt went. With no attempt it is the endpoint's URL now.
	URL      string
	Fate     Fate
	Attempts Attempts
	// ToMend is the cause to give advice on. It is empty if there is nothing to do, or if the cause is no longer the present one.
	ToMend cause.Cause
}

// AccountOf tells what happened to an event.
func AccountOf(facts Facts) Account {
	account := Account{Copies: CopiesOf(facts.ID, facts.Relatives), Twice: twiceOf(facts)}
	for _, d := range facts.Deliveries {
		delivery := DeliveryOf(d, facts.Endpoints[d.Endpoint], account.Copies, facts.Now)
		if !facts.HasPayload() {
			// All that could be advised is to send it again.
			delivery.ToMend, delivery.Fate.CanCopy = "", false
			delivery.Fate.Unsendable = true
		}
		if delivery.Fate.Wait.Reason == ForPauseToEnd {
			delivery.Fate.Wait.Pauses = facts.Pauses
		}
		if d.Recalled && len(facts.Recalls) > 0 {
			// If an admin has resent it between two recalls, only the later binds it.
			delivery.Fate.Recall = &facts.Recalls[len(facts.Recalls)-1]
		}
		delivery.Fate.Hold = facts.Holds[d.Endpoint]
		account.Deliveries = append(account.Deliveries, delivery)
	}
	return account
}

// DeliveryOf gives the account of one delivery. The endpoint is nil if it was deleted.
func DeliveryOf(d history.DeliveryDetail, endpoint *endpoints.Endpoint, copies []Copy, now time.Time) Delivery {
	fate := fateOf(d, endpoint, now)
	if d.Status != history.Delivered || d.Suspect {
		fate.Copy = CopyTo(d.Endpoint, copies)
	}
	fate.CanCopy = endpoint != nil && !fate.Copy.StandsIn()
	return Delivery{Delivery: d.Delivery, URL: urlOf(d), Fate: fate, Attempts: attemptsOf(d), ToMend: toMend(d.Delivery, fate)}
}

func urlOf(d history.DeliveryDetail) string {
	if len(d.Attempts) == 0 {
		return d.EndpointURL
	}
	return d.Attempts[len(d.Attempts)-1].URL
}

// toMend leaves out the stored cause once something has overtaken it. A resend,
// an edit or a copy changes what there is to do, and leaves that cause as it was.
func toMend(d history.Delivery, fate Fate) cause.Cause {
	switch {
	case d.Cause == nil, fate.Outcome == Discarded, fate.Outcome == BeingResent, fate.Outcome == NotSentYet, fate.Copy.StandsIn():
		return ""
	case fate.Unsendable, fate.Outcome == Recalled, fate.Change == Deleted, fate.Change == Enabled:
		return ""
	case fate.MovedTo != "" && fate.Outcome != EndpointDisabled:
		return ""
	default:
		return *d.Cause
	}
}
