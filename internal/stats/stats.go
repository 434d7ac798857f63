// Package stats counts what was published and delivered, and keeps the counts after retention has removed the events.
//
// Whoever changes a delivery appends the facts to stats_changes in the same commit. Nodes
// fold those into a row for each endpoint and day, and a report adds what is not folded yet.
package stats

import "example.com/postrider/internal/pg/db"

// keptMonths is how long counts are kept.
const keptMonths = 13

// Store reads and folds the counts.
type Store struct{ pools *db.Pools }

// New returns the store.
func New(pools *db.Pools) *Store { return &Store{pools: pools} }
