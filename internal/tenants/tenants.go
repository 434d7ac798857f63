// Package tenants keeps the sender's customers as records.
package tenants

import (
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/pg/db"
)

// Store reads and writes tenants.
type Store struct {
	pools     *db.Pools
	endpoints *endpoints.Store
}

// New returns the store.
func New(pools *db.Pools, endpoints *endpoints.Store) *Store {
	return &Store{pools: pools, endpoints: endpoints}
}
