// Package catalogue is the optional list of event types, with a description,
// an example and a JSON Schema for each. Unless the node is strict, a
// type need not be in it to be published.
package catalogue

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/auth/audit"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/bytesize"
	"example.com/postrider/internal/values/etag"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

// Catalogue keeps event types, and checks payloads against their schemas.
type Catalogue struct {
	pool   *pgxpool.Pool
	memory memory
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
	// Restricted keeps the type from every endpoint and customer that was not given it by its full name.
	Restricted bool `json:"restricted"`
	// Deprecated tells readers to move off the type. It is still published and sent.
	Deprecated bool `json:"deprecated"`
	// SchemaAdvisory keeps the schema for readers only: no payload is checked against it.
	SchemaAdvisory bool      `json:"schema_advisory"`
	CreatedAt      time.Time `json:"created_at"`
	UpdatedAt      time.Time `json:"updated_at"`
}

// ETag names this version of the entry.
func (t EventType) ETag() etag.Tag { return etag.Of(t.UpdatedAt) }

// columns show a type that was archived through Svix's API as deprecated.
const columns = `id, name, description, schema, example, restricted, deprecated OR archived, schema_advisory, created_at, updated_at`

// Definition is what a caller says of a type. All of it is optional.
type Definition struct {
	Description string    `json:"description"`
	Schema      input.Raw `json:"schema"`
	Example     input.Raw `json:"example"`
	// The flags keep their stored values if nil, so that a program that knows nothing of them lifts no restriction.
	Restricted     *bool `json:"restricted"`
	Deprecated     *bool `json:"deprecated"`
	SchemaAdvisory *bool `json:"schema_advisory"`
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
		current, err := lockForPut(ctx, tx, name, d, only)
		if err != nil {
			return err
		}
		saved, err := db.Collect(ctx, tx, pgx.RowToStructByPos[EventType], `
			INSERT INTO postrider.event_types AS stored (id, name, description, schema, example,
				restricted, deprecated, schema_advisory, created_at, updated_at)
			VALUES (@id, @name, @description, @schema, @example,
				coalesce(@restricted, false), coalesce(@deprecated, false), coalesce(@advisory, false), @created_at, clock_timestamp())
			ON CONFLICT (name) DO UPDATE SET description = @description, schema = @schema, example = @example,
				restricted = coalesce(@restricted, stored.restricted), deprecated = coalesce(@deprecated, stored.deprecated),
				archived = stored.archived AND coalesce(@deprecated, true),
				schema_advisory = coalesce(@advisory, stored.schema_advisory AND stored.schema IS NOT NULL),
				schema_versions = CASE WHEN stored.schema = @schema THEN stored.schema_versions END,
				updated_at = clock_timestamp()
			RETURNING `+columns, pgx.StrictNamedArgs{
			"id": id, "name": name, "description": d.Description, "schema": []byte(d.Schema), "example": []byte(d.Example),
			"restricted": d.Restricted, "deprecated": d.Deprecated, "advisory": d.SchemaAdvisory, "created_at": id.Time(),
		})
		if err != nil {
			return fmt.Errorf("save event type: %w", err)
		}
		entry = saved[0]
		return audit.Write(ctx, tx, audit.Entry{Actor: by.Name, Action: "event_type.put", Subject: name, Detail: current.changeTo(entry)})
	})
	if err != nil {
		return entry, false, err
	}
	return entry, entry.ID == id, c.Refresh(ctx)
}

// Try returns the error that Put would, and saves nothing.
func (c *Catalogue) Try(ctx context.Context, by access.Actor, name string, d Definition, only etag.Condition) error {
	name, err := checkChange(by, name)
	if err != nil {
		return err
	}
	if err := d.check(); err != nil {
		return err
	}
	return db.Tx(ctx, c.pool, func(tx pgx.Tx) error {
		_, err := lockForPut(ctx, tx, name, d, only)
		return err
	})
}

// lockForPut makes the checks that depend on what is stored.
func lockForPut(ctx context.Context, tx pgx.Tx, name string, d Definition, only etag.Condition) (locked, error) {
	current, err := lockEntry(ctx, tx, name)
	if err != nil {
		return current, err
	}
	if err := only.Check(current.tag); err != nil {
		return current, err
	}
	return current, checkRoom(ctx, tx, name, d.Schema)
}

// locked is what a change needs to know of the stored entry. It is zero if there is none.
type locked struct {
	tag        etag.Tag
	restricted bool
}

func lockEntry(ctx context.Context, tx pgx.Tx, name string) (entry locked, err error) {
	var updatedAt time.Time
	err = tx.QueryRow(ctx, `SELECT updated_at, restricted FROM postrider.event_types WHERE name = $1 FOR UPDATE`, name).Scan(&updatedAt, &entry.restricted)
	if errors.Is(err, pgx.ErrNoRows) {
		return locked{}, nil
	}
	entry.tag = etag.Of(updatedAt)
	return entry, err
}

// changeTo tells the audit log of a change in who may get the type.
func (l locked) changeTo(saved EventType) string {
	switch {
	case saved.Restricted == l.restricted:
		return ""
	case saved.Restricted:
		return "restricted"
	default:
		return "restriction lifted"
	}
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

// Delete removes an entry. It refuses a restricted one, whose restriction would go with it.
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
		if current.tag == "" {
			return notListed(name)
		}
		if err := only.Check(current.tag); err != nil {
			return err
		}
		if current.restricted {
			return problem.Conflict("type_restricted",
				`%q is restricted, and without its entry it would reach every endpoint that matches it: save it with "restricted": false first`, name)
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
