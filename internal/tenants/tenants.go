// Package tenants keeps the sender's customers as records. Triggers make a
// tenant's record at its first endpoint, event or portal link.
package tenants

import (
	"encoding/json"
	"time"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue/backlog"
	"example.com/postrider/internal/values/etag"
	"example.com/postrider/internal/values/ids"
)

// Tenant is one of the sender's customers.
type Tenant struct {
	Shared
	// Private is zero in a tenant that was read with a customer's reach.
	Private
	Application `json:"-"`

	firstUse ids.Event // or the id of whatever else it was first used for
	withheld bool
}

// Shared is the part of a record that the tenant's own people may read.
type Shared struct {
	ID         string    `json:"id"`
	Contacts   []string  `json:"contacts"`
	MaxBacklog *int64    `json:"max_backlog"` // nil for the installation's limit
	Endpoints  int       `json:"endpoint_count"`
	CreatedAt  time.Time `json:"created_at"`
	UpdatedAt  time.Time `json:"updated_at"`
}

// Private is the part of a record that only the sender may read.
type Private struct {
	Name             string            `json:"name"`
	Metadata         map[string]string `json:"metadata"`
	EndpointDefaults endpoints.Preset  `json:"endpoint_defaults"`
}

// MarshalJSON leaves out what is withheld, whose zeros would pass for its values.
func (t Tenant) MarshalJSON() ([]byte, error) {
	if t.withheld {
		return json.Marshal(t.Shared)
	}
	type whole Tenant
	return json.Marshal(whole(t))
}

// ETag names this version of the record. The number of endpoints does not change it.
func (t Tenant) ETag() etag.Tag { return etag.Of(t.UpdatedAt) }

// Store reads and writes tenants.
type Store struct {
	pools  *db.Pools
	limits backlog.Limits
	recent recentNames
}

// New returns the store.
func New(pools *db.Pools, limits backlog.Limits) *Store { return &Store{pools: pools, limits: limits} }

// DefaultMaxBacklog is the limit of a tenant that has none of its own.
func (s *Store) DefaultMaxBacklog() int64 { return s.limits.Tenant }
