package catalogue

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

// Public is the reach of someone who has not signed in. They have no endpoint, so they see no restricted type.
func Public() access.Reach { return access.Customer("") }

// seenBy is the condition of every read: a customer sees a restricted type only
// if the sender has granted it to one of their endpoints.
func seenBy(reach access.Reach) (where db.Where) {
	where.AndIf(reach.IsCustomer(), `(NOT restricted OR name IN (SELECT name FROM postrider.granted_types WHERE tenant = ?))`, reach)
	return where
}

// Get returns one entry. One that is hidden from the reader gets the same error as one that does not exist.
func (c *Catalogue) Get(ctx context.Context, reach access.Reach, name string) (EventType, error) {
	name, err := input.Name("name", name)
	if err != nil {
		return EventType{}, err
	}
	where := seenBy(reach)
	where.And("name = ?", name)
	found, err := c.read(ctx, columns, where)
	if err != nil {
		return EventType{}, err
	}
	if len(found) == 0 {
		return EventType{}, notListed(name)
	}
	return found[0], nil
}

func notListed(name string) error {
	return problem.New(http.StatusNotFound, "not_found", "the catalogue has no event type %q", name)
}

// Offered returns all that the reader may see and subscribe to, by name. It leaves out their schemas, which may be large.
func (c *Catalogue) Offered(ctx context.Context, reach access.Reach) ([]EventType, error) {
	return c.read(ctx, strings.Replace(columns, "schema,", "NULL::bytea,", 1), seenBy(reach))
}

func (c *Catalogue) read(ctx context.Context, selected string, where db.Where) ([]EventType, error) {
	found, err := db.Collect(ctx, c.pool, page.Weighed(ctx, pgx.RowToStructByPos[EventType]),
		`SELECT `+selected+` FROM postrider.event_types WHERE `+where.SQL()+` ORDER BY name`, where.Args()...)
	if err != nil {
		return nil, fmt.Errorf("read event types: %w", err)
	}
	return found, nil
}

// List returns the entries that the reader may see, newest first.
func (c *Catalogue) List(ctx context.Context, reach access.Reach, span page.Span, request page.Request) (page.Of[EventType], error) {
	query := page.Query[EventType]{
		Select: `SELECT ` + columns + ` FROM postrider.event_types`, Where: seenBy(reach), Key: "id",
		Scan: pgx.RowToStructByPos[EventType], ID: func(t EventType) [16]byte { return t.ID },
	}
	span.Narrow(&query.Where, "id")
	return query.Read(ctx, c.pool, request)
}
