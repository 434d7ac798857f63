package queue

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"example.com/postrider/internal/pg/db"
)

// args are a statement's named parameters. One that is missing or unused is an error.
type args map[string]any

// numbered is a statement whose parameters pgx has numbered, and their names in that order.
type numbered struct {
	sql   string
	names []any
}

// numberedStatements spares pgx the reading of a long statement at every commit. The SQL is always ours, so it stays small.
var numberedStatements sync.Map

// RewriteQuery implements pgx.QueryRewriter.
func (a args) RewriteQuery(ctx context.Context, conn *pgx.Conn, sql string, _ []any) (string, []any, error) {
	known, found := numberedStatements.Load(sql)
	if !found {
		names := pgx.StrictNamedArgs{}
		for name := range a {
			names[name] = name
		}
		rewritten, inOrder, err := names.RewriteQuery(ctx, conn, sql, nil)
		if err != nil {
			return "", nil, err
		}
		known, _ = numberedStatements.LoadOrStore(sql, numbered{rewritten, inOrder})
	}
	statement := known.(numbered)
	values := make([]any, len(statement.names))
	for i, name := range statement.names {
		if values[i], found = a[name.(string)]; !found || len(a) != len(values) {
			return "", nil, fmt.Errorf("the statement takes the parameters %v", statement.names)
		}
	}
	return statement.sql, values, nil
}

// column picks one value from each item, to be sent as an array and unnested.
func column[T, V any](items []T, pick func(T) V) pgtype.FlatArray[V] { return db.Column(items, pick) }

// rareColumn is left out if it is zero for every item, which spares both sides an array.
// Unnested beside other columns it then reads as null, so the statement must take null as it takes zero.
func rareColumn[T any, V comparable](items []T, pick func(T) V) pgtype.FlatArray[V] {
	var zero V
	if !slices.ContainsFunc(items, func(item T) bool { return pick(item) != zero }) {
		return nil
	}
	return column(items, pick)
}
