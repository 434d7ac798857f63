package catalogue

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/auth/audit"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/values/etag"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

// CodeExists is the code of the refusal to create a type twice.
const CodeExists = "event_type_exists"

const maxSchemaVersions = 100

// Versioned is an entry as Svix's API sees it: it may be archived, and has a schema for each version.
type Versioned struct {
	Name, Description    string
	Archived, Deprecated bool
	CreatedAt, UpdatedAt time.Time
	Schemas              json.RawMessage // an object by version, or nil
}

const (
	versionedColumns = `name, description, archived, deprecated, created_at, updated_at, `
	schemasColumn    = `coalesce(schema_versions, '{"1":'::bytea || schema || '}'::bytea)`
)

// Stretch asks for the entries on one side of a name, nearest first.
type Stretch struct {
	From                      string // is left out itself. Empty starts at the end of the list.
	Ascending                 bool
	Rows                      int
	WithArchived, WithSchemas bool
}

// Walk returns a stretch of the entries that the reader may see.
func (c *Catalogue) Walk(ctx context.Context, reach access.Reach, s Stretch) ([]Versioned, error) {
	beyond, order, schemas := "name < ?", "name DESC", "NULL::bytea"
	if s.Ascending {
		beyond, order = "name > ?", "name"
	}
	if s.WithSchemas {
		schemas = schemasColumn
	}
	where := seenBy(reach)
	where.AndIf(s.From != "", beyond, s.From)
	where.AndIf(!s.WithArchived, "NOT archived")
	return c.readVersioned(ctx, schemas, where, fmt.Sprintf("ORDER BY %s LIMIT %d", order, s.Rows))
}

// GetVersioned is [Catalogue.Get] for Svix's API.
func (c *Catalogue) GetVersioned(ctx context.Context, reach access.Reach, name string) (Versioned, error) {
	name, err := input.Name("name", name)
	if err != nil {
		return Versioned{}, err
	}
	where := seenBy(reach)
	where.And("name = ?", name)
	found, err := c.readVersioned(ctx, schemasColumn, where, "")
	if err != nil || len(found) == 0 {
		return Versioned{}, cmp.Or(err, notListed(name))
	}
	return found[0], nil
}

func (c *Catalogue) readVersioned(ctx context.Context, schemas string, where db.Where, rest string) ([]Versioned, error) {
	found, err := db.Collect(ctx, c.pool, page.Weighed(ctx, pgx.RowToStructByPos[Versioned]),
		`SELECT `+versionedColumns+schemas+` FROM postrider.event_types WHERE `+where.SQL()+` `+rest, where.Args()...)
	if err != nil {
		return nil, fmt.Errorf("read event types: %w", err)
	}
	return found, nil
}

// Revision is a change by Svix's API. What is nil or not given stays, as do the example and the restriction.
type Revision struct {
	Description          *string
	Archived, Deprecated *bool
	Schemas              input.Optional[map[string]input.Raw]
	// MayCreate adds an entry that is missing. MustCreate refuses one that is there, unless it is archived.
	MayCreate, MustCreate bool
	Only                  etag.Condition
}

// check returns the schemas as they are stored, and the one of the highest version.
func (r *Revision) check() (versions, latest []byte, err error) {
	var d Definition
	var schemas map[string]input.Raw
	r.Schemas.Apply(&schemas, nil)
	if len(schemas) > maxSchemaVersions {
		return nil, nil, problem.Invalid("schemas", "has %d versions, and the limit is %d", len(schemas), maxSchemaVersions)
	}
	// Going by length first puts "10" after "9".
	byAge := func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) }
	for _, version := range slices.SortedFunc(maps.Keys(schemas), byAge) {
		if d.Schema = schemas[version]; d.Schema.Kind() != '{' {
			return nil, nil, problem.Invalid("schemas."+input.Excerpt(version), `must be a JSON Schema, as in {"1": {"type": "object"}}`)
		}
	}
	if r.Description != nil {
		d.Description, r.Description = *r.Description, &d.Description
	}
	if err = d.check(); err == nil && d.Schema != nil {
		versions, err = json.Marshal(schemas)
	}
	return versions, d.Schema, err
}

// Revise changes an entry, and reports whether it is new. Svix checks no payload, so a
// schema is advisory unless it replaces one that is not.
func (c *Catalogue) Revise(ctx context.Context, by access.Actor, name string, r Revision) (entry Versioned, created bool, err error) {
	if name, err = checkChange(by, name); err != nil {
		return entry, false, err
	}
	versions, latest, err := r.check()
	if err != nil {
		return entry, false, err
	}
	err = db.Tx(ctx, c.pool, func(tx pgx.Tx) (err error) {
		if created, err = r.lock(ctx, tx, name); err != nil {
			return err
		}
		if err := checkRoom(ctx, tx, name, latest); err != nil {
			return err
		}
		saved, err := db.Collect(ctx, tx, pgx.RowToStructByPos[Versioned], `
			UPDATE postrider.event_types SET description = coalesce(@description, description),
				archived = coalesce(@archived, archived), deprecated = coalesce(@deprecated, deprecated),
				schema_advisory = CASE WHEN @replace THEN @latest::bytea IS NOT NULL AND (schema_advisory OR schema IS NULL) ELSE schema_advisory END,
				schema = CASE WHEN @replace THEN @latest ELSE schema END,
				schema_versions = CASE WHEN @replace THEN @versions ELSE schema_versions END, updated_at = clock_timestamp()
			WHERE name = @name RETURNING `+versionedColumns+schemasColumn, pgx.StrictNamedArgs{
			"name": name, "description": r.Description, "archived": r.Archived, "deprecated": r.Deprecated,
			"replace": r.Schemas.Given, "latest": latest, "versions": versions,
		})
		if err != nil {
			return fmt.Errorf("save event type: %w", err)
		}
		change := audit.Entry{Actor: by.Name, Action: "event_type.put", Subject: name}
		if entry = saved[0]; entry.Archived {
			change.Detail = "archived"
		}
		return audit.Write(ctx, tx, change)
	})
	if err != nil {
		return entry, false, err
	}
	return entry, created, c.Refresh(ctx)
}

// lock takes the entry's row, which it may have to make.
func (r Revision) lock(ctx context.Context, tx pgx.Tx, name string) (created bool, err error) {
	if r.MayCreate {
		id := ids.New[ids.EventType]()
		// On a conflict this locks the row, so that a deletion cannot take it before it is read.
		inserted, err := tx.Exec(ctx, `
			INSERT INTO postrider.event_types (id, name, description, created_at, updated_at) VALUES ($1, $2, '', $3, $3)
			ON CONFLICT (name) DO UPDATE SET name = $2 WHERE false`, id, name, id.Time())
		if err != nil || inserted.RowsAffected() > 0 {
			return err == nil, cmp.Or(err, r.Only.Check(""))
		}
	}
	found, err := db.Collect(ctx, tx, pgx.RowToStructByNameLax[Versioned], `SELECT archived, updated_at FROM postrider.event_types WHERE name = $1 FOR UPDATE`, name)
	switch {
	case err != nil || len(found) == 0:
		return false, cmp.Or(err, notListed(name))
	case r.MustCreate && !found[0].Archived:
		return false, problem.Conflict(CodeExists, "the catalogue has the event type %q already: PUT or PATCH it", name)
	}
	return false, r.Only.Check(etag.Of(found[0].UpdatedAt))
}
