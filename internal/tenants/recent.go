package tenants

import (
	"context"
	"sync"
	"time"

	"example.com/postrider/internal/auth/access"
)

// recentFor is how long another node may go on publishing by a name that has changed or gone.
const recentFor = time.Second

// recentNames remembers only names that were found, so guesses cannot make it grow.
type recentNames struct {
	mutex   sync.Mutex
	since   time.Time
	tenants map[recentName]string
}

type recentName struct {
	reach access.Reach
	name  string
}

// ResolveRecent is [Store.Resolve] as of up to a second ago, which spares a publish its own query.
func (s *Store) ResolveRecent(ctx context.Context, reach access.Reach, name string) (string, error) {
	r, key := &s.recent, recentName{reach, name}
	r.mutex.Lock()
	if time.Since(r.since) > recentFor {
		r.since, r.tenants = time.Now(), map[recentName]string{}
	}
	known := r.tenants // If the names are forgotten during the query, its result goes with them.
	tenant, ok := known[key]
	r.mutex.Unlock()
	if ok {
		return tenant, nil
	}
	tenant, err := resolveOpen(ctx, s.pools.Path, reach, name) // Publishing does not wait behind people's queries.
	if err == nil {
		r.mutex.Lock()
		known[key] = tenant
		r.mutex.Unlock()
	}
	return tenant, err
}

// forgetNames makes this node see at once that a name has changed or gone.
func (s *Store) forgetNames() {
	s.recent.mutex.Lock()
	defer s.recent.mutex.Unlock()
	s.recent.since = time.Time{}
}
