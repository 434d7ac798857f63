// Package stats counts what was published and delivered, and keeps the counts after retention has removed the events.
package stats

import "example.com/postrider/internal/pg/db"

// Store reads and folds the counts.
type Store struct{ pools *db.Pools }

// New returns the store.
func New(pools *db.Pools) *Store { return &Store{pools: pools} }
