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
	"example.com/postrider/internal/values/bytesize"
	"example.com/postrider/internal/values/problem"
)

const (
	// maxStoredBytes is for the text of all schemas, which every node holds.
	maxStoredBytes = 64 * bytesize.MiB
	// maxCompiledBytes holds about 100,000 subschemas.
	maxCompiledBytes = 128 << 20
)

// schemas holds the text of every schema, so that checking a payload needs no
// query, and a type without one costs a map lookup. Each is compiled at its first use.
type schemas struct {
	refreshing sync.Mutex
	byType     atomic.Pointer[map[string]*version]
	compiled   cache.Cache[*version, *rule]
}

// version is a schema as it was saved at one time.
type version struct {
	source    []byte
	updatedAt time.Time
}

// compile also returns at least the memory that the version and its rules hold.
func (v *version) compile() (*rule, int, error) {
	const bytesPerVersion, copiesOfText = 2000, 4
	root, weight, err := compile(v.source)
	return root, bytesPerVersion + copiesOfText*len(v.source) + weight, err
}

func (s *schemas) current() map[string]*version {
	if byType := s.byType.Load(); byType != nil {
		return *byType
	}
	return nil
}

// HasSchema reports whether Check has anything to do for the type.
func (c *Catalogue) HasSchema(eventType string) bool {
	_, found := c.schemas.current()[eventType]
	return found
}

// Check returns the 422 for a payload that breaks its type's schema, or nil.
func (c *Catalogue) Check(eventType string, payload []byte) *problem.Error {
	stored, ok := c.schemas.current()[eventType]
	if !ok {
		return nil
	}
	schema, err := c.schemas.compiled.Get(stored, maxCompiledBytes, (*version).compile)
	if err != nil { // a newer Postrider may refuse what an older one stored
		return violation("payload", "cannot be checked until the event type %q is saved with a mended schema: the stored one %v", eventType, err)
	}
	return validate(schema, "payload", payload)
}

// Refresh reads the schemas that have changed since it last ran.
func (c *Catalogue) Refresh(ctx context.Context) error {
	c.schemas.refreshing.Lock()
	defer c.schemas.refreshing.Unlock()
	known := c.schemas.current()
	var versions []time.Time
	var names []string
	for name, entry := range known {
		names, versions = append(names, name), append(versions, entry.updatedAt)
	}
	type row struct {
		Name      string
		UpdatedAt time.Time
		Changed   []byte
	}
	rows, err := db.Collect(ctx, c.pool, pgx.RowToStructByPos[row], `
		SELECT name, updated_at, CASE WHEN version IS DISTINCT FROM updated_at THEN schema END
		FROM postrider.event_types LEFT JOIN unnest($1::text[], $2::timestamptz[]) AS known (name, version) USING (name)
		WHERE schema IS NOT NULL`, names, versions)
	if err != nil {
		return fmt.Errorf("read schemas: %w", err)
	}
	byType := make(map[string]*version, len(rows))
	for _, r := range rows {
		byType[r.Name] = known[r.Name]
		if r.Changed != nil {
			byType[r.Name] = &version{r.Changed, r.UpdatedAt}
		}
	}
	c.schemas.byType.Store(&byType)
	return nil
}
