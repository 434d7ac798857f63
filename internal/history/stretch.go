package history

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"slices"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/share/intake"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/problem"
)

// stretchSize bounds the cost of one page of a search. A first event that is larger is read alone.
type stretchSize struct{ events, bytes int }

// Every search reads a first stretch, so it must be quick. One who asks to look further back will wait a moment.
var (
	firstStretch = stretchSize{events: 10_000, bytes: 4 << 20}
	laterStretch = stretchSize{events: 100_000, bytes: 32 << 20}
)

// Stretch is the consecutive events that a search read. It counts only those
// that the reach sees, so neither its size nor its ends tell of any other.
type Stretch struct {
	Events         int
	Erased         int // of which only the key and tags were left to read
	Removed        int // the same, as retention had taken the payload
	Newest, Oldest ids.Event
	next           ids.Event // the newest of those that are older
}

// match is an event that holds a term.
type match struct {
	id   ids.Event
	rank int
}

// compare puts the best rank first, and within it the newest.
func (m match) compare(other match) int { return cmp.Or(m.rank-other.rank, other.id.Compare(m.id)) }

// read goes through the stretch at a place, and returns its matches but for those that have one of the names.
func (r *Reader) read(ctx context.Context, reach access.Reach, search Search, at place) (s Stretch, matches []match, err error) {
	scope := siftEvents(reach, nil).Query
	search.Narrow(&scope.Where, "id")
	if err := withinTenant(&scope, reach, search.Tenant); err != nil {
		return s, nil, err
	}
	rows, err := r.queryStretch(ctx, scope, search.Type, at)
	if err != nil {
		return s, nil, err
	}
	var (
		event   content
		ranker  = newRanker(search)
		largest int
		removed bool
	)
	_, err = pgx.ForEachRow(rows, append(event.columns(), &removed), func() error {
		if s.Oldest = event.id; s.Events == 0 {
			s.Newest = event.id
		}
		if s.Events++; !event.wanted {
			return nil
		}
		if removed {
			s.Removed++
		} else if event.payload == nil {
			s.Erased++
		}
		// The request holds one payload at a time, as it came and folded.
		if growth := len(event.payload) - largest; growth > 0 {
			if err := intake.Add(ctx, 3*growth); err != nil {
				return err
			}
			largest += growth
		}
		if rank := ranker.rank(&event); rank > 0 {
			matches = append(matches, match{event.id, rank})
		}
		return nil
	})
	// A stretch that is being paged may have been removed meanwhile.
	if edge := cmp.Or(s.Oldest, at.oldest); err == nil && !edge.IsZero() {
		var older page.Of[Event]
		if older, err = scope.Read(ctx, r.from, page.After(edge, 1)); len(older.Data) > 0 {
			s.next = older.Data[0].ID
		}
	}
	return s, matches, err
}

// queryStretch adds up sizes that the rows' headers give, so no payload beyond the bound is unpacked or sent.
// Events of another type count towards the bound, as passing over them is work too.
func (r *Reader) queryStretch(ctx context.Context, scope page.Query[Event], eventType string, at place) (pgx.Rows, error) {
	size, where := firstStretch, scope.Where
	if !at.newest.IsZero() {
		size = laterStretch
		where.And("id <= ?", at.newest)
	}
	where.AndIf(!at.oldest.IsZero(), "id >= ?", at.oldest)
	wanted := where.Continued()
	if err := narrowByType(&wanted, eventType); err != nil {
		return nil, err
	}
	return r.from.Query(ctx, fmt.Sprintf(`
		SELECT id, wanted, idempotency_key, correlation_id, tags, CASE WHEN wanted THEN payload END, removed FROM (
			SELECT *, sum(size) OVER (ORDER BY %[3]s ROWS UNBOUNDED PRECEDING) AS total FROM (
				SELECT tenant, id, %[1]s AS wanted, idempotency_key, `+queue.CorrelationID+` AS correlation_id, array_to_string(tags, E'\n') AS tags, payload,
					payload_removed_at IS NOT NULL AS removed,
					coalesce(octet_length(payload), 0) + octet_length(idempotency_key) + coalesce(octet_length(correlation_id), 0)
						+ coalesce(octet_length(array_to_string(tags, ' ')), 0) AS size
				FROM postrider.events WHERE %[2]s ORDER BY %[3]s LIMIT %[4]d) AS newest) AS summed
		WHERE total <= %[5]d OR total = size ORDER BY %[3]s`,
		wanted.SQL(), where.SQL(), scope.Order(), size.events, size.bytes), wanted.Args()...)
}

// place is where a search goes on. With no newest, it is still among the hits by name.
// While a stretch is paged both its ends are fixed, so that new events cause no gap and no repeat.
type place struct {
	newest, oldest ids.Event
	after          match // the last that was shown
}

func (p place) String() string {
	return base64.RawURLEncoding.EncodeToString(slices.Concat(p.newest[:], p.oldest[:], p.after.id[:], []byte{byte(p.after.rank)}))
}

func parsePlace(cursor string) (p place, err error) {
	if cursor == "" {
		return p, nil
	}
	const idSize = len(p.newest)
	raw, err := base64.RawURLEncoding.DecodeString(cursor)
	if err != nil || len(raw) != 3*idSize+1 {
		return p, problem.New(http.StatusUnprocessableEntity, "invalid_value", "this link to a later page is not whole: search again")
	}
	return place{ids.Event(raw), ids.Event(raw[idSize:]), match{ids.Event(raw[2*idSize:]), int(raw[3*idSize])}}, nil
}
