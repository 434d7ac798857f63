package queue

import (
	"slices"
	"strings"
	"time"
)

// Pauses are the event types that are paused for one lane. Each is a name, or a prefix and "*".
type Pauses []string

// Cover reports whether a pause holds the type back. Only "*" covers the empty one.
func (p Pauses) Cover(eventType string) bool {
	return slices.ContainsFunc(p, func(pattern string) bool {
		prefix, isPrefix := strings.CutSuffix(pattern, "*")
		return eventType == pattern || isPrefix && strings.HasPrefix(eventType, prefix)
	})
}

// PausesOfSQL is a query for the pauses that are in force for a tenant. It takes
// the SQL of the tenant's name. None ever applies to Postrider's own alerts.
func PausesOfSQL(tenant string) string {
	return `SELECT pauses.* FROM postrider.pauses
		WHERE coalesce(pauses.tenant, '') IN ('', ` + tenant + `) AND coalesce(ended_at, 'infinity') = 'infinity' AND ` + tenant + ` <> '_system'`
}

// Seen says how fresh a statement's news is. A lane acts on none for long, and on none that is from other pauses than it knows.
type Seen struct {
	At            time.Time // by the database's clock, no later than the statement's snapshot
	PauseRevision int64     // moves whenever any pause begins or ends
}

const (
	pauseRevision = `(SELECT revision FROM postrider.pause_revision WHERE only_row)`
	seenColumns   = `now(), ` + pauseRevision
)
