// Package history reads what has happened: events, their deliveries, and every
// attempt. It writes nothing.
package history

import (
	"fmt"
	"strings"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/input"
)

// Reader reads history.
type Reader struct {
	from      page.Source
	endpoints *endpoints.Store // nil if every URL stays masked
}

// New returns a reader over a pool or a transaction.
func New(from page.Source) *Reader { return &Reader{from: from} }

// WithURLs returns a reader that shows the tokens in URLs to a reach that sees them.
func (r *Reader) WithURLs(store *endpoints.Store) *Reader {
	return &Reader{from: r.from, endpoints: store}
}

// withinTenant limits a list to the tenants in reach, and to the named one if any.
func withinTenant[T any](query *page.Query[T], reach access.Reach, named string) error {
	var ofTenant db.Where
	err := reach.Narrow(&ofTenant, "tenant", named)
	for _, tenant := range ofTenant.Args() {
		query.Within("tenant", "text", tenant)
	}
	return err
}

// narrowByType takes a name, or a prefix such as invoice.*.
func narrowByType(where *db.Where, eventType string) error {
	eventType, err := input.Name("type", eventType)
	if prefix, ok := strings.CutSuffix(eventType, "*"); ok {
		where.And("type ^@ ?", prefix)
	} else {
		where.AndIf(eventType != "", "type = ?", eventType)
	}
	return err
}

// narrowByName adds a condition on one line of the caller's text, if any is given.
func narrowByName(where *db.Where, field, text, condition string) error {
	text, err := input.Name(field, strings.TrimSpace(text))
	where.AndIf(text != "", condition, text)
	return err
}

// narrowByCorrelation puts the condition on events in place of the %s.
func narrowByCorrelation(where *db.Where, text, format string) error {
	text, err := input.Name("correlation_id", strings.TrimSpace(text))
	if text != "" {
		where.And(fmt.Sprintf(format, queue.Correlated(where, text)))
	}
	return err
}
