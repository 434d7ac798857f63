package catalogue

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/db"
	"example.com/postrider/internal/problem"
)

// schemas holds every schema compiled, so that checking a payload needs no
// query, and a type without one costs a map lookup.
type schemas struct {
	refreshing sync.Mutex
	byType     atomic.Pointer[map[string]compiled]
}

type compiled struct {
	schema    *rule
	broken    error // why there is no schema: a newer Postrider may refuse what an older one stored
	updatedAt time.Time
}

func (s *schemas) current() map[string]compiled {
	if byType := s.byType.Load(); byType != nil {
		return *byType
	}
	return nil
}

// Check returns the 422 for a payload that breaks its type's schema, or nil.
func (c *Catalogue) Check(eventType string, payload []byte) *problem.Error {
	entry, ok := c.schemas.current()[eventType]
	if !ok {
		return nil
	}
	if entry.broken != nil {
		return violation("payload", "cannot be checked until the event type %q is saved with a mended schema: the stored one %v", eventType, entry.broken)
	}
	return validate(entry.schema, "payload", payload)
}

// Refresh compiles the schemas that have changed since it last ran. One that
// does not compile is no error here, and refuses the events of its own type.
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
	byType := make(map[string]compiled, len(rows))
	for _, r := range rows {
		entry := known[r.Name]
		if r.Changed != nil {
			entry.schema, entry.broken = compile(r.Changed)
		}
		entry.updatedAt = r.UpdatedAt
		byType[r.Name] = entry
	}
	c.schemas.byType.Store(&byType)
	return nil
}
