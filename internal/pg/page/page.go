// Package page lists rows newest first. A cursor is the id of the last row
// shown, so rows that arrive meanwhile cause no gap and no repeat.
package page

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

const (
	defaultLimit = 50
	maxLimit     = 250
)

// Request asks for one page. The zero value is the first page of 50.
type Request struct {
	limit  int
	before uuid.UUID
}

func (r Request) size() int { return cmp.Or(r.limit, defaultLimit) }

// First asks for the newest rows.
func First(limit int) Request { return Request{limit: limit} }

// After asks for the rows that follow the one with the id.
func After(id [16]byte, limit int) Request { return Request{limit: limit, before: id} }

// Parse reads the limit and cursor parameters. Either may be empty.
func Parse(limit, cursor string) (Request, error) {
	var r Request
	if limit = strings.TrimSpace(limit); limit != "" {
		n, err := strconv.Atoi(limit)
		if err != nil || n < 1 || n > maxLimit {
			return r, problem.Invalid("limit", "is %q, and must be a number from 1 to %d", input.Excerpt(limit), maxLimit)
		}
		r.limit = n
	}
	if cursor = strings.TrimSpace(cursor); cursor != "" {
		raw, err := base64.RawURLEncoding.DecodeString(cursor)
		if err != nil || len(raw) != len(r.before) || uuid.UUID(raw) == uuid.Nil {
			return r, problem.Invalid("cursor", "is not one that Postrider gave out: pass next_cursor as it came")
		}
		r.before = uuid.UUID(raw)
	}
	return r, nil
}

// Of is one page of rows. NextCursor is nil on the last.
type Of[T any] struct {
	Data       []T     `json:"data"`
	NextCursor *string `json:"next_cursor"`
}

// Query is a SELECT and its conditions.
type Query[T any] struct {
	Select string // up to where WHERE would stand
	Where  db.Where
	Key    string // the id column
	Scan   pgx.RowToFunc[T]
	ID     func(T) [16]byte
	lead   string
}

// Read returns the page that r asks for.
func (q Query[T]) Read(ctx context.Context, from db.Querier, r Request) (Of[T], error) {
	q.Where.AndIf(r.before != uuid.Nil, q.Key+" < ?", r.before)
	rows, err := db.Collect(ctx, from, Weighed(ctx, q.Scan),
		fmt.Sprintf("%s WHERE %s ORDER BY %s LIMIT %d", q.Select, q.Where.SQL(), q.Order(), r.size()+1), q.Where.Args()...)
	return q.cut(rows, r), err
}

// Within adds "column = value" so that the index on (column, Key) is the one
// read. Given a plain "=", Postgres walks the primary key for a common value,
// however long ago its last row was. Of several calls the last picks the index.
func (q *Query[T]) Within(column, sqlType string, value any) {
	q.Where.And(column+" = ANY (ARRAY[?::"+sqlType+"])", value)
	q.lead = column + " DESC, "
}

// Order is what follows ORDER BY, newest first.
func (q Query[T]) Order() string { return q.lead + q.Key + " DESC" }

// cut takes up to one row more than a page, which shows that another follows.
func (q Query[T]) cut(rows []T, r Request) Of[T] {
	if len(rows) <= r.size() {
		return Of[T]{Data: rows}
	}
	last := q.ID(rows[r.size()-1])
	return Of[T]{Data: rows[:r.size()], NextCursor: new(base64.RawURLEncoding.EncodeToString(last[:]))}
}

// Span is a stretch of created_at: Since is inside it and Until is not.
// A zero time leaves that end open.
type Span struct{ Since, Until time.Time }

// ParseSpan reads the since and until parameters. Either may be empty.
func ParseSpan(since, until string) (span Span, err error) {
	if span.Since, err = input.Time("since", since); err != nil {
		return span, err
	}
	if span.Until, err = input.Time("until", until); err != nil {
		return span, err
	}
	if !span.Until.IsZero() && span.Until.Before(span.Since) {
		return span, problem.Invalid("until", "is before since, so nothing can match: swap them").Breaking(problem.RuleSpanReversed)
	}
	return span, nil
}

// Narrow adds the span as a range of the id column, which the indexes are ordered by.
func (s Span) Narrow(where *db.Where, key string) {
	where.AndIf(!s.Since.IsZero(), key+" >= ?", ids.FirstAt(s.Since))
	where.AndIf(!s.Until.IsZero(), key+" < ?", ids.FirstAt(s.Until))
}
