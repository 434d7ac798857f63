package history

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/problem"
)

// stretchSize bounds the cost of one page of a search. A first event that is larger is read alone.
type stretchSize struct{ events, bytes int }

// Every search reads a first stretch, so it must be quick. One who asks to look further back will wait a moment.
var (
	firstStretch = stretchSize{events: 10_000, bytes: 4 << 20}
	laterStretch = stretchSize{events: 100_000, bytes: 64 << 20}
)

// Stretch is the consecutive events that a search read. It counts only those
// that the reach sees, so neither its size nor its ends tell of any other.
type Stretch struct {
	Events         int
	Erased         int // of which only the key and tags were left to read
	Newest, Oldest ids.Event
	next           ids.Event // the newest of those that are older
}

// scope returns the events that a search may read, and the order that an index has them in.
func (s Search) scope(reach access.Reach) (where db.Where, order string, err error) {
	query := siftEvents(reach, nil).Query
	s.Narrow(&query.Where, "id")
	err = withinTenant(&query, reach, s.Tenant)
	return query.Where, query.Order(), err
}

// measure chooses the stretch by its events' sizes, and reads no payload.
func (r *Reader) measure(ctx context.Context, reach access.Reach, search Search, at place) (s Stretch, err error) {
	scope, order, err := search.scope(reach)
	if err != nil {
		return s, err
	}
	size, where := firstStretch, scope
	if !at.newest.IsZero() {
		size = laterStretch
		where.And("id <= ?", at.newest)
	}
	where.AndIf(!at.oldest.IsZero(), "id >= ?", at.oldest)
	rows, err := r.from.Query(ctx, fmt.Sprintf(`
		SELECT id, payload IS NULL, coalesce(octet_length(payload), 0) + octet_length(idempotency_key) + coalesce(octet_length(array_to_string(tags, ' ')), 0)
		FROM postrider.events WHERE %s ORDER BY %s LIMIT %d`, where.SQL(), order, size.events), where.Args()...)
	if err != nil {
		return s, err
	}
	var (
		id           ids.Event
		erased       bool
		bytes, total int
	)
	_, err = pgx.ForEachRow(rows, []any{&id, &erased, &bytes}, func() error {
		if total += bytes; s.Events == 0 {
			s.Newest = id
		} else if total > size.bytes {
			return nil
		}
		s.Oldest = id
		s.Events++
		if erased {
			s.Erased++
		}
		return nil
	})
	// A stretch that is being paged may have been removed meanwhile.
	edge := s.Oldest
	if s.Events == 0 {
		edge = at.oldest
	}
	if err != nil || edge.IsZero() {
		return s, err
	}
	scope.And("id < ?", edge)
	err = r.from.QueryRow(ctx, `SELECT id FROM postrider.events WHERE `+scope.SQL()+` ORDER BY `+order+` LIMIT 1`, scope.Args()...).Scan(&s.next)
	if errors.Is(err, pgx.ErrNoRows) {
		return s, nil
	}
	return s, err
}

// place is where a search goes on. With no newest, it is still among the hits by name.
// While a stretch is paged both its ends are fixed, so that new events cause no gap and no repeat.
type place struct {
	newest, oldest ids.Event
	after          ids.Event // the last hit that was shown
	rank           int       // of that hit
}

func (p place) String() string {
	return base64.RawURLEncoding.EncodeToString(slices.Concat(p.newest[:], p.oldest[:], p.after[:], []byte{byte(p.rank)}))
}

func parsePlace(cursor string) (p place, err error) {
	if cursor == "" {
		return p, nil
	}
	const idSize = len(p.after)
	raw, err := base64.RawURLEncoding.DecodeString(cursor)
	if err != nil || len(raw) != 3*idSize+1 {
		return p, problem.New(http.StatusUnprocessableEntity, "invalid_value", "this link to a later page is not whole: search again")
	}
	return place{newest: ids.Event(raw), oldest: ids.Event(raw[idSize:]), after: ids.Event(raw[2*idSize:]), rank: int(raw[3*idSize])}, nil
}
