// Package catalogue is the optional list of event types, with a description,
// an example and a JSON Schema for each. A type need not be in it to be published.
package catalogue

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/auth/audit"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/values/bytesize"
	"example.com/postrider/internal/values/etag"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

// Catalogue keeps event types, and checks payloads against their schemas.
type Catalogue struct {
	pool    *pgxpool.Pool
	schemas schemas
}

// New returns the catalogue. It checks nothing until its first Refresh.
func New(pool *pgxpool.Pool) *Catalogue { return &Catalogue{pool: pool} }

// EventType is one entry.
type EventType struct {
	ID          ids.EventType   `json:"-"`
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Schema      json.RawMessage `json:"schema"`
	Example     json.RawMessage `json:"example"`
	CreatedAt   time.Time       `json:"created_at"`
	UpdatedAt   time.Time       `json:"updated_at"`
}

// ETag names this version of the entry.
func (t EventType) ETag() etag.Tag { return etag.Of(t.UpdatedAt) }

const columns = `id, name, description, schema, example, created_at, updated_at`

// Definition is what a caller says of a type. All of it is optional.
type Definition struct {
	Description string    `json:"description"`
	Schema      input.Raw `json:"schema"`
	Example     input.Raw `json:"example"`
}

// Put creates or replaces an entry, and reports whether it is new.
func (c *Catalogue) Put(ctx context.Context, by access.Actor, name string, d Definition, only etag.Condition) (entry EventType, created bool, err error) {
	if name, err = checkChange(by, name); err != nil {
		return entry, false, err
	}
	if err = d.check(); err != nil {
		return entry, false, err
	}
	id := ids.New[ids.EventType]()
	err = db.Tx(ctx, c.pool, func(tx pgx.Tx) error {
		current, err := lockEntry(ctx, tx, name)
		if err != nil {
			return err
		}
		if err := only.Check(current); err != nil {
			return err
		}
		if err := checkRoom(ctx, tx, name, d.Schema); err != nil {
			return err
		}
		saved, err := db.Collect(ctx, tx, pgx.RowToStructByPos[EventType], `
			INSERT INTO postrider.event_types (`+columns+`) VALUES ($1, $2, $3, $4, $5, $6, clock_timestamp())
			ON CONFLICT (name) DO UPDATE SET description = $3, schema = $4, example = $5, updated_at = clock_timestamp()
			RETURNING `+columns, id, name, d.Description, []byte(d.Schema), []byte(d.Example), id.Time())
		if err != nil {
			return fmt.Errorf("save event type: %w", err)
		}
		entry = saved[0]
		return audit.Write(ctx, tx, audit.Entry{Actor: by.Name, Action: "event_type.put", Subject: name})
	})
	if err != nil {
		return entry, false, err
	}
	return entry, entry.ID == id, c.Refresh(ctx)
}

// lockEntry returns the entry's version, which is empty if there is no such entry.
func lockEntry(ctx context.Context, tx pgx.Tx, name string) (etag.Tag, error) {
	saved, err := db.Collect(ctx, tx, pgx.RowTo[time.Time], `SELECT updated_at FROM postrider.event_types WHERE name = $1 FOR UPDATE`, name)
	if err != nil || len(saved) == 0 {
		return "", err
	}
	return etag.Of(saved[0]), nil
}

// checkRoom refuses a schema that grows the catalogue past its limit. One that is already past it may still shrink.
func checkRoom(ctx context.Context, tx pgx.Tx, name string, schema []byte) error {
	var all, replaced int
	if err := tx.QueryRow(ctx, `
		SELECT coalesce(sum(length(schema)), 0), coalesce(sum(length(schema)) FILTER (WHERE name = $1), 0)
		FROM postrider.event_types`, name).Scan(&all, &replaced); err != nil {
		return fmt.Errorf("measure schemas: %w", err)
	}
	if growth := len(schema) - replaced; growth > 0 && bytesize.Size(all+growth) > maxStoredBytes {
		return problem.Invalid("schema", "would take the catalogue past its limit of %v for all schemas together", maxStoredBytes)
	}
	return nil
}

func checkChange(by access.Actor, name string) (string, error) {
	if _, bound := by.Reach.Bound(); bound {
		return "", problem.Forbidden("the catalogue is shared by all tenants, so a key bound to one cannot change it")
	}
	name, err := input.RequiredName("name", name, "put the event type in the path")
	if err == nil && strings.Contains(name, "*") {
		err = problem.Invalid("name", "must be one event type, not a prefix")
	}
	return name, err
}

func (d *Definition) check() (err error) {
	if d.Description, err = input.Prose("description", d.Description, 4096); err != nil {
		return err
	}
	if d.Example.Kind() == 'n' {
		d.Example = nil
	}
	if d.Schema == nil || d.Schema.Kind() == 'n' {
		d.Schema = nil
		return nil
	}
	schema, _, err := compile(d.Schema)
	if err == nil {
		err = rehearse(schema)
	}
	if err != nil {
		return problem.Invalid("schema", "%v", err)
	}
	if d.Example != nil {
		if broken := validate(schema, "example", d.Example); broken != nil {
			return broken
		}
	}
	return nil
}

// Get returns one entry.
func (c *Catalogue) Get(ctx context.Context, name string) (EventType, error) {
	name, err := input.Name("name", name)
	if err != nil {
		return EventType{}, err
	}
	found, err := db.Collect(ctx, c.pool, pgx.RowToStructByPos[EventType], `SELECT `+columns+` FROM postrider.event_types WHERE name = $1`, name)
	if err != nil {
		return EventType{}, fmt.Errorf("read event type: %w", err)
	}
	if len(found) == 0 {
		return EventType{}, notListed(name)
	}
	return found[0], nil
}

func notListed(name string) error {
	return problem.New(http.StatusNotFound, "not_found", "the catalogue has no event type %q", name)
}

// List returns the entries, newest first.
func (c *Catalogue) List(ctx context.Context, span page.Span, request page.Request) (page.Of[EventType], error) {
	query := page.Query[EventType]{
		Select: `SELECT ` + columns + ` FROM postrider.event_types`, Key: "id",
		Scan: pgx.RowToStructByPos[EventType], ID: func(t EventType) [16]byte { return t.ID },
	}
	span.Narrow(&query.Where, "id")
	return query.Read(ctx, c.pool, request)
}

// Delete removes an entry. Events of the type can still be published.
func (c *Catalogue) Delete(ctx context.Context, by access.Actor, name string, only etag.Condition) error {
	name, err := checkChange(by, name)
	if err != nil {
		return err
	}
	if err := db.Tx(ctx, c.pool, func(tx pgx.Tx) error {
		current, err := lockEntry(ctx, tx, name)
		if err != nil {
			return err
		}
		if current == "" {
			return notListed(name)
		}
		if err := only.Check(current); err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, `DELETE FROM postrider.event_types WHERE name = $1`, name); err != nil {
			return fmt.Errorf("delete event type: %w", err)
		}
		return audit.Write(ctx, tx, audit.Entry{Actor: by.Name, Action: "event_type.delete", Subject: name})
	}); err != nil {
		return err
	}
	return c.Refresh(ctx)
}
