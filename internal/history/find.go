package history

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/pg/textsearch"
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

const hasName = `(idempotency_key = ANY (?) OR correlation_id = ANY (?) OR tags IS NOT NULL AND tags && ?::text[])`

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
		if found.Hits, err = r.findByName(ctx, reach, search, at.after, limit+1); err != nil {
			return found, fmt.Errorf("search events by name: %w", err)
		}
		if len(found.Hits) > limit {
			found.Hits, found.More = found.Hits[:limit], place{after: found.Hits[limit-1].ID}.String()
			return found, nil
		}
	}
	if len(search.Terms) == 0 {
		return found, nil
	}
	stretch, err := r.measure(ctx, reach, search, at)
	if err != nil {
		return found, fmt.Errorf("choose the events to search: %w", err)
	}
	if found.Read = &stretch; !stretch.next.IsZero() {
		found.Further = place{newest: stretch.next}.String()
	}
	if stretch.Events == 0 {
		return found, nil
	}
	hits, err := r.findByTerm(ctx, reach, search, stretch, at, limit+1)
	if err != nil {
		return found, fmt.Errorf("search events by text: %w", err)
	}
	if len(hits) > limit {
		hits = hits[:limit]
		found.More = place{newest: stretch.Newest, oldest: stretch.Oldest, rank: hits[limit-1].Rank, after: hits[limit-1].ID}.String()
	}
	found.Hits = append(found.Hits, hits...)
	return found, nil
}

func (r *Reader) findByName(ctx context.Context, reach access.Reach, search Search, after ids.Event, limit int) ([]Hit, error) {
	query := siftEvents(reach, func(where *db.Where) error {
		where.And(hasName, search.Names, search.Names, search.Names)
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

func (r *Reader) findByTerm(ctx context.Context, reach access.Reach, search Search, stretch Stretch, at place, limit int) ([]Hit, error) {
	where, order, err := search.scope(reach)
	where.And("id BETWEEN ? AND ?", stretch.Oldest, stretch.Newest)
	if err := cmp.Or(err, narrowByType(&where, search.Type)); err != nil {
		return nil, err
	}
	// One pattern passes over most events, so that few are tried against every term.
	var patterns []string
	var ranks strings.Builder
	for i, term := range search.Terms {
		pattern := textsearch.Loosely(term.Text)
		if !slices.Contains(patterns, pattern) {
			patterns = append(patterns, pattern)
		}
		if !term.Partial {
			pattern = textsearch.Whole(pattern)
		}
		fmt.Fprintf(&ranks, " WHEN content ~ %s THEN %d", where.Arg(pattern), i+1)
	}
	matches := where.Continued()
	matches.And("content ~ ?", textsearch.Any(patterns))
	matches.And("NOT "+hasName, search.names(), search.names(), search.names())
	unseen := matches.Continued()
	unseen.And("rank IS NOT NULL")
	unseen.AndIf(at.rank > 0, "(rank > ? OR rank = ? AND id < ?)", at.rank, at.rank, at.after)

	type ranked struct {
		ID   ids.Event
		Rank int
	}
	// OFFSET 0 has each payload unpacked once, and each rank worked out once.
	best, err := db.Collect(ctx, r.from, pgx.RowToStructByPos[ranked], fmt.Sprintf(`
		SELECT id, rank FROM (
			SELECT id, CASE %s END AS rank FROM (
				SELECT id, idempotency_key, correlation_id, tags, %s AS content FROM postrider.events WHERE %s ORDER BY %s OFFSET 0) AS stretch
			WHERE %s OFFSET 0) AS matches
		WHERE %s ORDER BY rank, id DESC LIMIT %d`,
		ranks.String(), eventContent, where.SQL(), order, matches.SQL(), unseen.SQL(), limit), unseen.Args()...)
	if err != nil || len(best) == 0 {
		return nil, err
	}

	var chosen db.Where
	chosen.And("id = ANY (?)", db.Column(best, func(b ranked) [16]byte { return b.ID }))
	events, err := r.eventsWhere(ctx, reach, chosen)
	var hits []Hit
	for _, b := range best {
		if i := slices.IndexFunc(events, func(e Event) bool { return e.ID == b.ID }); i >= 0 {
			hits = append(hits, Hit{events[i], b.Rank})
		}
	}
	return hits, err
}

// names is never nil, which SQL would take for unknown.
func (s Search) names() []string { return append([]string{}, s.Names...) }
