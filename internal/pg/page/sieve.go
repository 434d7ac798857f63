package page

import (
	"context"
	"fmt"
	"strings"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/pg/db"
)

// glancePages is how far back, in pages, a Sieve looks before it gathers.
const glancePages = 100

// Source is a pool or a transaction.
type Source interface {
	db.Querier
	SendBatch(context.Context, *pgx.Batch) pgx.BatchResults
}

// Sieve is a Query with conditions that no index serves in the order of the key.
//
// Postgres takes matches to be spread evenly, and walks back from the newest row
// until the page is full. When they are old, or there are none, that reads the
// whole table. A Sieve walks only a short way. If that does not fill the page,
// it gathers every match from whichever index has them, and takes the newest.
type Sieve[T any] struct {
	Query[T] // its Where holds what an index does serve in order, such as the tenant
	Table    string
	// Sift adds the other conditions, if there are any.
	Sift func(*db.Where) error
}

// Read returns the page that r asks for.
func (s Sieve[T]) Read(ctx context.Context, from Source, r Request) (Of[T], error) {
	s.Where.AndIf(r.before != uuid.Nil, s.Key+" < ?", r.before)
	all := s.Where
	if err := s.Sift(&all); err != nil {
		return Of[T]{}, err
	}
	if all.SQL() == s.Where.SQL() {
		return s.Query.Read(ctx, from, First(r.limit))
	}
	// The latest rows go by the table's name, as conditions may use it.
	rows, err := db.Collect(ctx, from, Weighed(ctx, s.Scan), s.newestOf(r, s.Order(), fmt.Sprintf(
		`(SELECT * FROM %s WHERE %s ORDER BY %s LIMIT %d) AS %s WHERE %s`,
		s.Table, s.Where.SQL(), s.Order(), glancePages*min(r.size(), maxLimit), strings.TrimPrefix(s.Table, db.Schema+"."), all.SQL())), all.Args()...)
	if err == nil && len(rows) <= r.size() {
		rows, err = s.gather(ctx, from, r, all)
	}
	return s.cut(rows, r), err
}

func (s Sieve[T]) gather(ctx context.Context, from Source, r Request, all db.Where) (rows []T, err error) {
	var statements pgx.Batch // one transaction, which the settings end with
	// Postgres prices the read of a whole index as seeks on a disk, and would
	// rather read the table, which takes several times as long.
	statements.Queue(`SELECT set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true)`)
	// OFFSET 0 hides the order and the limit from the planner.
	matches := fmt.Sprintf(`(SELECT %s FROM %s WHERE %s OFFSET 0) AS matches`, s.Key, s.Table, all.SQL())
	statements.Queue(s.newestOf(r, s.Key+" DESC", matches), all.Args()...).Query(func(found pgx.Rows) (err error) {
		rows, err = pgx.CollectRows(found, Weighed(ctx, s.Scan))
		return err
	})
	err = from.SendBatch(ctx, &statements).Close()
	return rows, err
}

// newestOf picks keys first, so that only the rows of the page are fetched.
func (s Sieve[T]) newestOf(r Request, order, matches string) string {
	return fmt.Sprintf(`%[1]s WHERE %[2]s = ANY (ARRAY(SELECT %[2]s FROM %[3]s ORDER BY %[4]s LIMIT %[5]d)) ORDER BY %[2]s DESC`,
		s.Select, s.Key, matches, order, r.size()+1)
}
