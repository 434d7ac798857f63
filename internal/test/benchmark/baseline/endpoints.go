package baseline

import (
	"encoding/base64"
	"net/http"
	"strings"
	"sync"

	"github.com/google/uuid"
	"github.com/labstack/echo/v4"
)

type endpoint struct {
	ID     string `json:"id"`
	Tenant string `json:"tenant"`
	URL    string `json:"url"`
	Secret string `json:"secret"`
	key    []byte
}

// registry keeps endpoints in memory alone: a cache that never misses.
type registry struct {
	mu       sync.RWMutex
	byID     map[string]*endpoint
	byTenant map[string][]*endpoint
}

func newRegistry() *registry {
	return &registry{byID: map[string]*endpoint{}, byTenant: map[string][]*endpoint{}}
}

func (r *registry) add(e *endpoint) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.byID[e.ID] = e
	r.byTenant[e.Tenant] = append(r.byTenant[e.Tenant], e)
}

func (r *registry) get(id string) *endpoint {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.byID[id]
}

func (r *registry) ofTenant(tenant string) []*endpoint {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.byTenant[tenant]
}

func (s *server) createEndpoint(c echo.Context) error {
	var e endpoint
	if err := c.Bind(&e); err != nil {
		return err
	}
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(e.Secret, "whsec_"))
	if err != nil || len(key) == 0 {
		return echo.NewHTTPError(http.StatusUnprocessableEntity, "secret must be whsec_ and base64")
	}
	e.ID, e.key = "ep_"+uuid.NewString(), key
	s.endpoints.add(&e)
	return c.JSON(http.StatusCreated, &e)
}
