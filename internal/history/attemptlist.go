package history

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/values/ids"
)

// AttemptKey names one attempt.
type AttemptKey struct {
	Delivery ids.Delivery
	Number   int
}

// ListedAttempt is an attempt, and what it was an attempt at.
type ListedAttempt struct {
	Key          AttemptKey
	Event        ids.Event
	Endpoint     ids.Endpoint
	AnswerErased bool
	Attempt      Attempt
}

// AttemptFilter narrows a list of attempts. Its span is of their starts. Empty fields match all.
type AttemptFilter struct {
	MessageFilter
	Only      AttemptKey
	Succeeded *bool
	// StatusClass is 200 for 2xx, and so on, or 0 for no answer.
	StatusClass *int
}

// AttemptWalk is [page.Walk] for attempts.
type AttemptWalk struct {
	From        AttemptKey
	Ascending   bool
	Rows        int
	WithAnswers bool
}

// WalkAttempts returns a stretch of attempts. An event's are in the order of their starts. An endpoint's are
// in the order of its deliveries, as an index by time would cost every attempt another write.
func (r *Reader) WalkAttempts(ctx context.Context, reach access.Reach, scope Scope, filter AttemptFilter, walk AttemptWalk) ([]ListedAttempt, error) {
	deliveries := page.Query[ListedAttempt]{Key: "id"}
	withinScope(&deliveries, reach, scope)
	if err := filter.narrowDeliveries(&deliveries.Where); err != nil {
		return nil, err
	}
	byTime := !scope.Event.IsZero()
	order, beyond := deliveries.Order()+", number DESC", "<"
	if byTime {
		order = "started_at DESC, id DESC, number DESC"
	}
	if walk.Ascending {
		beyond = ">"
	}
	from := walk.From
	deliveries.Where.AndIf(!from.Delivery.IsZero() && !byTime, "id "+beyond+"= ?", from.Delivery)
	attempts := deliveries.Where.Continued()
	filter.narrowAttempts(&attempts)
	switch {
	case from.Delivery.IsZero():
	case byTime:
		attempts.And("(started_at, delivery_id, number) "+beyond+
			" (SELECT started_at, delivery_id, number FROM postrider.attempts WHERE delivery_id = ? AND number = ?)", from.Delivery, from.Number)
	default:
		attempts.And("(delivery_id <> ? OR number "+beyond+" ?)", from.Delivery, from.Number)
	}

	// OFFSET keeps each delivery's attempts a look-up of their own.
	found, err := db.Collect(ctx, r.from, scanListedAttempt, fmt.Sprintf(`
		SELECT id, number, event_id, endpoint_id, erased AND status_code IS NOT NULL OR answer_erased IS TRUE FROM postrider.deliveries, LATERAL (
			SELECT number, started_at, status_code, answer_erased FROM postrider.attempts WHERE delivery_id = id AND %s OFFSET 0) AS tried
		WHERE %s ORDER BY %s LIMIT %d`,
		attempts.SQL(), deliveries.Where.SQL(), page.Walk{Ascending: walk.Ascending}.Turn(order), walk.Rows), attempts.Args()...)
	if err != nil {
		return nil, fmt.Errorf("list attempts: %w", err)
	}
	return r.fillAttempts(ctx, reach, found, walk.WithAnswers)
}

func scanListedAttempt(row pgx.CollectableRow) (a ListedAttempt, _ error) {
	err := row.Scan(&a.Key.Delivery, &a.Key.Number, &a.Event, &a.Endpoint, &a.AnswerErased)
	return a, err
}

// narrowDeliveries passes over the deliveries that can have no such attempt, which spares their look-ups.
func (f AttemptFilter) narrowDeliveries(where *db.Where) error {
	where.And("attempt_count > 0")
	where.AndIf(!f.Only.Delivery.IsZero(), "id = ?", f.Only.Delivery)
	where.AndIf(!f.Since.IsZero(), "(last_attempt_at >= ? OR attempt_count > 1)", f.Since) // Attempts may be stored out of order.
	// An id is by a node's clock, and a start by the database's.
	where.AndIf(!f.Until.IsZero(), "id < ?", ids.FirstAt(f.Until.Add(fanOutLag)))
	where.AndIf(f.Succeeded != nil && !*f.Succeeded || f.StatusClass != nil && *f.StatusClass != 200 && *f.StatusClass != 400,
		"(attempt_count > 1 OR status <> 'delivered')") // A 409 may count as delivered.
	return f.siftDeliveries(where)
}

func (f AttemptFilter) narrowAttempts(where *db.Where) {
	where.AndIf(!f.Only.Delivery.IsZero(), "number = ?", f.Only.Number)
	where.AndIf(!f.Since.IsZero(), "started_at >= ?", f.Since)
	where.AndIf(!f.Until.IsZero(), "started_at < ?", f.Until)
	where.AndIf(f.Succeeded != nil, "(cause IS NULL) = ?", f.Succeeded)
	where.AndIf(f.StatusClass != nil, "coalesce(status_code, 0) / 100 * 100 = ?", f.StatusClass)
}

// fillAttempts leaves out any that has been removed meanwhile.
func (r *Reader) fillAttempts(ctx context.Context, reach access.Reach, listed []ListedAttempt, withAnswers bool) (filled []ListedAttempt, err error) {
	ranges := db.Column(listed, func(a ListedAttempt) AttemptRange {
		return AttemptRange{Of: Delivery{ID: a.Key.Delivery, Endpoint: a.Endpoint}, First: a.Key.Number, Last: a.Key.Number}
	})
	var read map[ids.Delivery][]Attempt
	if withAnswers {
		read, err = r.Attempts(ctx, reach, ranges...)
	} else {
		read, err = r.attemptFacts(ctx, reach, ranges)
	}
	for _, a := range listed {
		if next := read[a.Key.Delivery]; len(next) > 0 && next[0].Number == a.Key.Number {
			a.Attempt, read[a.Key.Delivery] = next[0], next[1:]
			filled = append(filled, a)
		}
	}
	return filled, err
}
