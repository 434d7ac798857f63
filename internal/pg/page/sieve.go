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
	rows, err := s.Walk(ctx, from, Walk{From: r.before, Rows: r.size() + 1})
	return s.cut(rows, r), err
}

// Walk returns the rows that w asks for.
func (s Sieve[T]) Walk(ctx context.Context, from Source, w Walk) ([]T, error) {
	w.Narrow(&s.Where, s.Key)
	w.From = uuid.Nil
	all := s.Where
	if err := s.Sift(&all); err != nil {
		return nil, err
	}
	if all.SQL() == s.Where.SQL() {
		return s.Query.Walk(ctx, from, w)
	}
	// The nearest rows go by the table's name, as conditions may use it.
	order := w.Turn(s.Order())
	rows, err := db.Collect(ctx, from, Weighed(ctx, s.Scan), s.nearestOf(w, order, fmt.Sprintf(
		`(SELECT * FROM %s WHERE %s ORDER BY %s LIMIT %d) AS %s WHERE %s`,
		s.Table, s.Where.SQL(), order, glancePages*min(max(w.Rows-1, 1), maxLimit), strings.TrimPrefix(s.Table, db.Schema+"."), all.SQL())), all.Args()...)
	if err == nil && len(rows) < w.Rows {
		return s.gather(ctx, from, w, all)
	}
	return rows, err
}

func (s Sieve[T]) gather(ctx context.Context, from Source, w Walk, all db.Where) (rows []T, err error) {
	var statements pgx.Batch // one transaction, which the settings end with
	// Postgres prices the read of a whole index as seeks on a disk, and would
	// rather read the table, which takes several times as long.
	statements.Queue(`SELECT set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true)`)
	// OFFSET 0 hides the order and the limit from the planner.
	matches := fmt.Sprintf(`(SELECT %s FROM %s WHERE %s OFFSET 0) AS matches`, s.Key, s.Table, all.SQL())
	statements.Queue(s.nearestOf(w, w.Turn(s.Key+" DESC"), matches), all.Args()...).Query(func(found pgx.Rows) (err error) {
		rows, err = pgx.CollectRows(found, Weighed(ctx, s.Scan))
		return err
	})
	err = from.SendBatch(ctx, &statements).Close()
	return rows, err
}

// nearestOf picks keys first, so that only the rows of the page are fetched.
func (s Sieve[T]) nearestOf(w Walk, order, matches string) string {
	return fmt.Sprintf(`%[1]s WHERE %[2]s = ANY (ARRAY(SELECT %[2]s FROM %[3]s ORDER BY %[4]s LIMIT %[5]d)) ORDER BY %[6]s`,
		s.Select, s.Key, matches, order, w.Rows, w.Turn(s.Key+" DESC"))
}
