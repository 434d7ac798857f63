package delivery

import (
	"slices"
	"time"

	"example.com/postrider/internal/queue"
)

// A publisher on the same node offers a lane what it has just committed. That
// is the short way for deliveries to become ready; fetch.go has the long one.

// beginWith spares a lane its first read, if it was empty until this wake-up.
func (l *lane) beginWith(news queue.Offer) {
	if l.row.OnlyNews && l.row.Version == news.Version && l.row.InterruptedAt.IsZero() {
		l.version, l.stale = news.Version-1, false
		l.onOffer(news)
	}
}

// onOffer takes fresh deliveries straight from their publisher, if a read
// would have chosen just these. Otherwise it leaves them to a read.
func (l *lane) onOffer(offer queue.Offer) {
	if offer.Version <= l.version {
		return // a read has found them
	}
	now := l.lease.Now()
	upToDate := !l.stale && offer.Version == l.version+1 && len(offer.Deliveries) > 0
	nextInLine := !l.target.Ordered && !slices.ContainsFunc(l.nextDue[:queue.Bulk], func(due time.Time) bool { return !due.IsZero() && !due.After(now) })
	if !upToDate || !nextInLine || l.opensAt(queue.Live).After(now) || l.room(queue.Live) < len(offer.Deliveries) {
		l.stale = true
		return
	}
	l.sawVersion(offer.Version)
	for _, d := range offer.Deliveries {
		fresh := waiting{ID: d.ID, Event: d.Event, Priority: queue.Live, Size: int64(len(d.Payload))}
		if !l.memory.TryTake(l.claimOf(fresh.weight())) {
			l.stale = true
			return
		}
		l.makeReady(parcel{
			waiting: fresh,
			event:   event{Type: d.Type, CorrelationID: d.CorrelationID, Traceparent: d.Traceparent, Payload: d.Payload},
			expires: now.Add(shelfLife),
		})
	}
}
