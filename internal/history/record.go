package history

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/ids"
)

const (
	// attemptsAtOnce is shared among the deliveries that are read together. Each gets its latest.
	attemptsAtOnce = 5000
	// twinsAtOnce is how many events Twins returns at most.
	twinsAtOnce = 5
)

// Record is an event with its deliveries and the facts of their attempts, but
// not the answers' text. A delivery may hold fewer attempts than it counts.
type Record struct {
	Event
	Deliveries []DeliveryDetail
	// SamePayload is set for a relative with the same bytes as the event that it is a relative of.
	SamePayload bool
	// Tie is how a relative stands to that event.
	Tie Tie
}

// Family is an event, and the events that a receiver could take for it.
type Family struct {
	Record
	// Relatives are the events that copies tie to it, at any remove, and nearby events with its payload, oldest first.
	Relatives []Record
	// MoreRelatives is set if there may be more than were read.
	MoreRelatives bool
}

// Family reads the record of an event that the caller has read, and those of its relatives.
func (r *Reader) Family(ctx context.Context, reach access.Reach, event EventDetail) (Family, error) {
	var twins []Event
	var err error
	if !event.Erased { // Erased payloads all have the same empty digest.
		if twins, err = r.Twins(ctx, reach, event.Event); err != nil {
			return Family{}, err
		}
	}
	kinByEvent, err := r.kinOf(ctx, []ids.Event{event.ID}, Kin)
	if err != nil {
		return Family{}, err
	}
	tied := kinByEvent[event.ID]
	related := slices.AppendSeq(db.Column(twins, func(e Event) ids.Event { return e.ID }), maps.Keys(tied.ties))
	family := Family{Record: Record{Event: event.Event}, MoreRelatives: len(twins) >= twinsAtOnce || tied.more}
	if family.Deliveries, err = r.WithFacts(ctx, reach, event.Deliveries...); err != nil || len(related) == 0 {
		return family, err
	}

	var where db.Where
	where.And("id = ANY (?) AND tenant = ?", related, event.Tenant)
	if family.Relatives, err = r.recordsWhere(ctx, reach, where); err != nil {
		return family, err
	}
	same, err := db.Collect(ctx, r.from, pgx.RowTo[ids.Event], `
		SELECT id FROM postrider.events WHERE id = ANY ($1)
			AND `+queue.PayloadHash+` = (SELECT nullif(`+queue.PayloadHash+`, '') FROM postrider.events WHERE id = $2)`, related, event.ID)
	if err != nil {
		return family, fmt.Errorf("compare payloads: %w", err)
	}
	for i, relative := range family.Relatives {
		family.Relatives[i].SamePayload, family.Relatives[i].Tie = slices.Contains(same, relative.ID), tied.ties[relative.ID]
	}
	return family, nil
}

// CopiesOf reads the nearest descendants of each of the events, which the caller has read. They come oldest first.
func (r *Reader) CopiesOf(ctx context.Context, reach access.Reach, originals []ids.Event) (map[ids.Event][]Record, error) {
	kinByEvent, err := r.kinOf(ctx, originals, Descendant)
	if err != nil {
		return nil, err
	}
	var wanted []ids.Event
	for _, tied := range kinByEvent {
		wanted = slices.AppendSeq(wanted, maps.Keys(tied.ties))
	}
	if len(wanted) == 0 {
		return nil, nil
	}
	var where db.Where
	where.And("id = ANY (?)", wanted)
	records, err := r.recordsWhere(ctx, reach, where)
	copies := map[ids.Event][]Record{}
	for original, tied := range kinByEvent {
		for _, record := range records {
			if record.Tie = tied.ties[record.ID]; record.Tie != NoTie {
				copies[original] = append(copies[original], record)
			}
		}
	}
	return copies, err
}

func (r *Reader) recordsWhere(ctx context.Context, reach access.Reach, where db.Where) ([]Record, error) {
	events, err := r.eventsWhere(ctx, reach, where)
	if err != nil {
		return nil, fmt.Errorf("read related events: %w", err)
	}
	if len(events) == 0 {
		return nil, nil
	}
	deliveries, err := r.DeliveriesOf(ctx, reach, events)
	if err != nil {
		return nil, err
	}
	details, err := r.WithFacts(ctx, reach, deliveries...)
	byEvent := map[ids.Event][]DeliveryDetail{}
	for _, d := range details {
		byEvent[d.Event] = append(byEvent[d.Event], d)
	}
	return db.Column(events, func(e Event) Record { return Record{Event: e, Deliveries: byEvent[e.ID]} }), err
}

// WithFacts adds to deliveries that the caller has read their latest attempts, without the answers' text.
func (r *Reader) WithFacts(ctx context.Context, reach access.Reach, deliveries ...Delivery) ([]DeliveryDetail, error) {
	each := attemptsEach(deliveries)
	attempts, err := r.attemptFacts(ctx, reach, db.Column(deliveries, func(d Delivery) AttemptRange {
		return AttemptRange{Of: d, First: d.AttemptCount - each + 1, Last: d.AttemptCount}
	}))
	return db.Column(deliveries, func(d Delivery) DeliveryDetail { return DeliveryDetail{Delivery: d, Attempts: attempts[d.ID]} }), err
}

// attemptsEach is the most attempts to read of one delivery. What one does not need is left to the others.
func attemptsEach(deliveries []Delivery) int {
	counts := db.Column(deliveries, func(d Delivery) int { return d.AttemptCount })
	slices.Sort(counts)
	left := attemptsAtOnce
	for i, count := range counts {
		if share := left / (len(counts) - i); count > share {
			return max(1, share)
		}
		left -= count
	}
	return attemptsAtOnce
}
