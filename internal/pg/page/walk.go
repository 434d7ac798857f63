package page

import (
	"context"
	"fmt"
	"strings"

	"github.com/google/uuid"

	"example.com/postrider/internal/pg/db"
)

// Walk asks for the rows on one side of an id, nearest first.
type Walk struct {
	From      uuid.UUID // is left out itself. Zero starts at the end of the list.
	Ascending bool      // goes towards newer rows
	Rows      int
}

// Narrow leaves out the rows that the walk has passed.
func (w Walk) Narrow(where *db.Where, key string) {
	where.AndIf(w.From != uuid.Nil && w.Ascending, key+" > ?", w.From)
	where.AndIf(w.From != uuid.Nil && !w.Ascending, key+" < ?", w.From)
}

// Turn gives a descending ORDER BY list the walk's direction.
func (w Walk) Turn(order string) string {
	if w.Ascending {
		return strings.ReplaceAll(order, " DESC", "")
	}
	return order
}

// Walk returns the rows that w asks for.
func (q Query[T]) Walk(ctx context.Context, from db.Querier, w Walk) ([]T, error) {
	w.Narrow(&q.Where, q.Key)
	return db.Collect(ctx, from, Weighed(ctx, q.Scan),
		fmt.Sprintf("%s WHERE %s ORDER BY %s LIMIT %d", q.Select, q.Where.SQL(), w.Turn(q.Order()), w.Rows), q.Where.Args()...)
}
