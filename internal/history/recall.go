package history

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
)

// Recall is the taking back of an event.
type Recall struct {
	Run ids.Run
	At  time.Time
	// Erases is set if the run is an erasure, which takes the event back until it has deleted it.
	Erases bool
	// By is nil once the run is no longer kept.
	By, Note *string
}

// Recalls returns those of an event that the caller has read, oldest first. A customer is told of none.
func (r *Reader) Recalls(ctx context.Context, reach access.Reach, event Event) ([]Recall, error) {
	if !event.Recalled || reach.IsCustomer() {
		return nil, nil
	}
	found, err := db.Collect(ctx, r.from, pgx.RowToStructByPos[Recall], `
		SELECT run_id, least(recalled_at, now()), recalled_at = 'infinity', requested_by, note FROM postrider.recalled_events
		LEFT JOIN postrider.runs ON runs.id = run_id AND ($2::text IS NULL OR runs.tenant = $2)
		WHERE event_id = $1 ORDER BY recalled_at`, event.ID, reach)
	if err != nil {
		return nil, fmt.Errorf("read the event's recalls: %w", err)
	}
	return found, nil
}
