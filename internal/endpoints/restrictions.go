package endpoints

import (
	"context"
	"sync/atomic"
	"time"

	"example.com/postrider/internal/pg/db"
)

// restrictions are the restricted types as of one time. They never change.
type restrictions struct {
	at    time.Time
	names map[string]bool
}

// restrictionMemory keeps the restricted types until one is added or lifted. Routes
// do not ask the catalogue, whose memory may be a second behind another node's change.
type restrictionMemory struct{ kept atomic.Pointer[restrictions] }

// asOf returns the restricted types of that time, or newer ones.
func (m *restrictionMemory) asOf(ctx context.Context, from db.Querier, at time.Time) (map[string]bool, error) {
	if kept := m.kept.Load(); kept != nil && kept.at.Equal(at) {
		return kept.names, nil
	}
	read := restrictions{names: map[string]bool{}}
	var names []string
	if err := from.QueryRow(ctx, `
		SELECT restrictions_at, ARRAY(SELECT name FROM postrider.event_types WHERE restricted)
		FROM postrider.routing WHERE only_row`).Scan(&read.at, &names); err != nil {
		return nil, err
	}
	for _, name := range names {
		read.names[name] = true
	}
	m.kept.Store(&read)
	return read.names, nil
}
