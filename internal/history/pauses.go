package history

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/problem"
)

// Pause is a stop to sending, with who asked for it and why. Only a reach of every tenant reads any here.
type Pause struct {
	ID           ids.Pause
	Tenant, Type *string // nil for all
	Note         *string // nil once it has ended
	CreatedBy    string
	CreatedAt    time.Time
	EndedAt      *time.Time
}

// widestFirst puts a pause of everything before those of a type, and those before a tenant's.
const widestFirst = ` ORDER BY tenant IS NOT NULL, pauses.type <> '*', id DESC`

const inForce = `postrider.pauses WHERE coalesce(ended_at, 'infinity') = 'infinity'`

// readPauses takes all that follows FROM.
func (r *Reader) readPauses(ctx context.Context, reach access.Reach, from string, args ...any) ([]Pause, error) {
	if _, bound := reach.Bound(); bound || reach.IsCustomer() {
		return nil, nil
	}
	found, err := db.Collect(ctx, r.from, pgx.RowToStructByPos[Pause], `
		SELECT id, tenant, nullif(type, '*'), note, created_by, created_at, ended_at FROM `+from, args...)
	if err != nil {
		return nil, fmt.Errorf("read pauses: %w", err)
	}
	return found, nil
}

// WidestPauses returns some of those in force, and counts the others.
func (r *Reader) WidestPauses(ctx context.Context, reach access.Reach, limit int) (widest []Pause, others int, err error) {
	if widest, err = r.readPauses(ctx, reach, inForce+widestFirst+` LIMIT $1`, limit); err != nil || len(widest) < limit {
		return widest, 0, err
	}
	if err := r.from.QueryRow(ctx, `SELECT greatest(0, count(*) - $1) FROM `+inForce, limit).Scan(&others); err != nil {
		return nil, 0, fmt.Errorf("count pauses: %w", err)
	}
	return widest, others, nil
}

// PausesOver returns those in force that cover an event.
func (r *Reader) PausesOver(ctx context.Context, reach access.Reach, event Event) ([]Pause, error) {
	return r.readPauses(ctx, reach, `(`+queue.PausesOfSQL("$1::text")+`) AS pauses WHERE postrider.type_matches($2, type)`+widestFirst,
		event.Tenant, event.Type)
}

// Pause returns one, even if it has ended.
func (r *Reader) Pause(ctx context.Context, reach access.Reach, id ids.Pause) (Pause, error) {
	found, err := r.readPauses(ctx, reach, `postrider.pauses WHERE id = $1`, id)
	if err != nil {
		return Pause{}, err
	}
	if len(found) == 0 {
		return Pause{}, problem.NotFound(id)
	}
	return found[0], nil
}
