package tenants

import (
	"context"
	"fmt"

	"example.com/postrider/internal/pg/db"
)

// Empty is the first step of [Erase]. A closed application keeps its names, by
// which its deletion is asked for again if the erasure is cut short.
func Empty(ctx context.Context, from db.Querier, id string) error {
	if _, err := from.Exec(ctx, `
		WITH open AS (DELETE FROM postrider.tenants WHERE id = $1 AND NOT closing)
		UPDATE postrider.tenants SET name = '', metadata = '{}', contacts = '{}' WHERE id = $1 AND closing`, id); err != nil {
		return fmt.Errorf("empty the record: %w", err)
	}
	return nil
}

// Erase removes a tenant's record.
func Erase(ctx context.Context, from db.Querier, id string) error {
	if _, err := from.Exec(ctx, `DELETE FROM postrider.tenants WHERE id = $1`, id); err != nil {
		return fmt.Errorf("erase the record: %w", err)
	}
	return nil
}

// NoteIfUsed gives a tenant an empty record if it has an event, an endpoint or a link. Those
// that came during its erasure saw the old record, and so made no new one.
func NoteIfUsed(ctx context.Context, to db.Querier, id string) error {
	if _, err := to.Exec(ctx, `
		INSERT INTO postrider.tenants (id) SELECT $1::text
		WHERE EXISTS (SELECT FROM postrider.events WHERE tenant = $1) OR EXISTS (SELECT FROM postrider.endpoints WHERE tenant = $1)
			OR EXISTS (SELECT FROM postrider.portal_links WHERE tenant = $1)
		ON CONFLICT (id) DO NOTHING`, id); err != nil {
		return fmt.Errorf("keep a record of a tenant that is in use: %w", err)
	}
	return nil
}
