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

// Walk returns the rows that w asks for.
func (q Query[T]) Walk(ctx context.Context, from db.Querier, w Walk) ([]T, error) {
	beyond, order := " < ?", q.Order()
	if w.Ascending {
		beyond, order = " > ?", strings.ReplaceAll(order, " DESC", "")
	}
	q.Where.AndIf(w.From != uuid.Nil, q.Key+beyond, w.From)
	return db.Collect(ctx, from, Weighed(ctx, q.Scan),
		fmt.Sprintf("%s WHERE %s ORDER BY %s LIMIT %d", q.Select, q.Where.SQL(), order, w.Rows), q.Where.Args()...)
}
