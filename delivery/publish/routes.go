package publish

import (
	"sync"
	"time"

	"example.com/postrider/internal/endpoints"
)

// These bound the memory of routes. The time also bounds how late a node sees
// what no stamp marks, such as that an endpoint has become abandoned.
const (
	maxRemembered = 64 << 20 // bytes
	rememberFor   = 10 * time.Second
)

// routeMemory spares a commit the reading of its tenants' endpoints. It may be
// out of date, so a commit that relies on it checks the stamp as it stores.
// It is worth about a tenth of the throughput with 100 endpoints.
type routeMemory struct {
	mu     sync.Mutex
	routes endpoints.Routes
	size   int
	expiry *time.Timer
}

// recall finds the routes of all the tenants, or of none.
func (m *routeMemory) recall(tenants []string) (_ endpoints.Routes, found bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	recalled := endpoints.Routes{Stamp: m.routes.Stamp, ByTenant: make(map[string][]endpoints.Route, len(tenants))}
	for _, tenant := range tenants {
		if recalled.ByTenant[tenant], found = m.routes.ByTenant[tenant]; !found {
			return endpoints.Routes{}, false
		}
	}
	return recalled, true
}

func (m *routeMemory) remember(tenants []string, read endpoints.Routes) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.routes.ByTenant == nil || read.Stamp != m.routes.Stamp || m.size > maxRemembered {
		m.routes, m.size = endpoints.Routes{Stamp: read.Stamp, ByTenant: map[string][]endpoints.Route{}}, 0
		if m.expiry == nil {
			m.expiry = time.AfterFunc(rememberFor, m.forget)
		}
	}
	for _, tenant := range tenants {
		if _, known := m.routes.ByTenant[tenant]; !known {
			m.routes.ByTenant[tenant] = read.ByTenant[tenant]
			m.size += sizeOf(read.ByTenant[tenant])
		}
	}
}

func sizeOf(routes []endpoints.Route) int {
	size := 256 // for the tenant, which may have none
	for _, route := range routes {
		size += route.Bytes()
	}
	return size
}

// forgetTenant makes the tenant's next event read its routes again.
func (m *routeMemory) forgetTenant(tenant string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if routes, known := m.routes.ByTenant[tenant]; known {
		m.size -= sizeOf(routes)
		delete(m.routes.ByTenant, tenant)
	}
}

func (m *routeMemory) forget() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.routes, m.expiry = endpoints.Routes{}, nil
}
