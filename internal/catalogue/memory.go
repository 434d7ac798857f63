package catalogue

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/share/program/cache"
)

// memory holds what publishing needs to know of every type, so that it makes no
// query. A change on another node shows within about a second.
type memory struct {
	refreshing sync.Mutex
	latest     atomic.Pointer[snapshot]
	compiled   cache.Cache[*version, *rule]
}

// snapshot is the catalogue as one Refresh found it. It never changes.
type snapshot struct {
	byName   map[string]remembered
	revision uint64
}

type remembered struct {
	updatedAt  time.Time
	restricted bool
	archived   bool
	schema     *version // nil for none
}

func (m *memory) current() snapshot {
	if latest := m.latest.Load(); latest != nil {
		return *latest
	}
	return snapshot{}
}

// Has reports whether the type is in the catalogue. It makes no query.
func (c *Catalogue) Has(name string) bool {
	_, found := c.memory.current().byName[name]
	return found
}

// IsRestricted reports whether the type is only for endpoints that have it by its full name. It makes no query.
func (c *Catalogue) IsRestricted(name string) bool { return c.memory.current().byName[name].restricted }

// IsArchived reports whether the type has been archived through Svix's API. It makes no query.
func (c *Catalogue) IsArchived(name string) bool { return c.memory.current().byName[name].archived }

// Revision rises whenever this node learns of a change, so what was made from the catalogue can be kept until then.
func (c *Catalogue) Revision() uint64 { return c.memory.current().revision }

// Refresh reads what has changed since it last ran.
func (c *Catalogue) Refresh(ctx context.Context) error {
	c.memory.refreshing.Lock()
	defer c.memory.refreshing.Unlock()
	known := c.memory.current()
	var versions []time.Time
	var names []string
	for name, entry := range known.byName {
		names, versions = append(names, name), append(versions, entry.updatedAt)
	}
	type row struct {
		Name       string
		UpdatedAt  time.Time
		Restricted bool
		Archived   bool
		NewSchema  []byte
	}
	rows, err := db.Collect(ctx, c.pool, pgx.RowToStructByPos[row], `
		SELECT name, updated_at, restricted, archived, CASE WHEN version IS DISTINCT FROM updated_at AND NOT schema_advisory THEN schema END
		FROM postrider.event_types LEFT JOIN unnest($1::text[], $2::timestamptz[]) AS known (name, version) USING (name)`,
		names, versions)
	if err != nil {
		return fmt.Errorf("read event types: %w", err)
	}
	byName, changed := make(map[string]remembered, len(rows)), len(rows) != len(known.byName)
	for _, r := range rows {
		entry := known.byName[r.Name]
		if !entry.updatedAt.Equal(r.UpdatedAt) {
			entry, changed = remembered{updatedAt: r.UpdatedAt, restricted: r.Restricted, archived: r.Archived}, true
			if r.NewSchema != nil {
				entry.schema = &version{r.NewSchema}
			}
		}
		byName[r.Name] = entry
	}
	if changed {
		c.memory.latest.Store(&snapshot{byName, known.revision + 1})
	}
	return nil
}
