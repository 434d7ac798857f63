package history

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/problem"
)

// Search asks for events by name, which indexes answer for any age, and by what
// they hold, which has to be read one [Stretch] at a time.
type Search struct {
	Tenant string // empty for all in reach
	Type   string
	page.Span
	Names []string // exact keys, tags and correlation ids
	Terms []Term   // the best first
}

// Term is a text to look for in keys, tags and payloads, in any case.
type Term struct {
	Text    string
	Partial bool // it may be part of a longer word or number
}

// Hit is an event that a search has found.
type Hit struct {
	Event
	Rank int // 0 if it has one of the names, and else the place of the first term that it holds, from 1
}

// Found is one page of a search: events by name, then those of one stretch by rank, each newest first.
type Found struct {
	Hits []Hit
	// ByName says that this page looked for the names. Later pages only read stretches.
	ByName bool
	// Read is nil if nothing was read for this page, as when the names fill it.
	Read *Stretch
	// More is the cursor of the hits that did not fit, and Further that of the
	// events before the stretch. Each is empty if there are none.
	More, Further string
}

// Find returns the page at the cursor, with at most limit hits by name and as many by term.
func (r *Reader) Find(ctx context.Context, reach access.Reach, search Search, cursor string, limit int) (Found, error) {
	at, err := parsePlace(cursor)
	if err != nil {
		return Found{}, err
	}
	timed, cancel := context.WithTimeout(ctx, searchTimeout)
	defer cancel()
	found, err := r.find(timed, reach, search, at, limit)
	if err != nil && timed.Err() != nil && ctx.Err() == nil {
		return Found{}, problem.New(http.StatusUnprocessableEntity, "search_too_broad", "the search took too long and was stopped: try again, or choose a shorter span of time")
	}
	return found, err
}

func (r *Reader) find(ctx context.Context, reach access.Reach, search Search, at place, limit int) (found Found, err error) {
	if found.ByName = at.newest.IsZero(); found.ByName {
		if found.Hits, err = r.findByName(ctx, reach, search, at.after.id, limit+1); err != nil {
			return found, fmt.Errorf("search events by name: %w", err)
		}
		if len(found.Hits) > limit {
			found.Hits, found.More = found.Hits[:limit], place{after: match{id: found.Hits[limit-1].ID}}.String()
			return found, nil
		}
	}
	if len(search.Terms) == 0 {
		return found, nil
	}
	stretch, matches, err := r.read(ctx, reach, search, at)
	if err != nil {
		return found, fmt.Errorf("search events by text: %w", err)
	}
	if found.Read = &stretch; !stretch.next.IsZero() {
		found.Further = place{newest: stretch.next}.String()
	}
	matches = slices.DeleteFunc(matches, func(m match) bool { return m.compare(at.after) <= 0 })
	if slices.SortFunc(matches, match.compare); len(matches) > limit {
		matches = matches[:limit]
		found.More = place{newest: stretch.Newest, oldest: stretch.Oldest, after: matches[limit-1]}.String()
	}
	hits, err := r.hitsOf(ctx, reach, matches)
	found.Hits = append(found.Hits, hits...)
	return found, err
}

func (r *Reader) findByName(ctx context.Context, reach access.Reach, search Search, after ids.Event, limit int) ([]Hit, error) {
	query := siftEvents(reach, func(where *db.Where) error {
		where.And(`(idempotency_key = ANY (?) OR `+queue.Correlated(where, search.Names...)+` OR tags IS NOT NULL AND tags && ?::text[])`, search.Names, search.Names)
		return narrowByType(where, search.Type)
	})
	search.Narrow(&query.Where, "id")
	if err := withinTenant(&query.Query, reach, search.Tenant); err != nil {
		return nil, err
	}
	events, err := query.Read(ctx, r.from, page.After(after, limit))
	if err != nil {
		return nil, err
	}
	err = r.fitEvents(ctx, reach, events.Data)
	return db.Column(events.Data, func(e Event) Hit { return Hit{Event: e} }), err
}

// hitsOf leaves out a match that has been removed since it was read.
func (r *Reader) hitsOf(ctx context.Context, reach access.Reach, matches []match) (hits []Hit, err error) {
	var chosen db.Where
	chosen.And("id = ANY (?)", db.Column(matches, func(m match) [16]byte { return m.id }))
	events, err := r.eventsWhere(ctx, reach, chosen)
	for _, m := range matches {
		if i := slices.IndexFunc(events, func(e Event) bool { return e.ID == m.id }); i >= 0 {
			hits = append(hits, Hit{events[i], m.rank})
		}
	}
	return hits, err
}
