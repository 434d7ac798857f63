package tenants

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/values/ids"
)

// CloseApplication keeps Svix's API from finding the application, and returns its tenant, which
// the caller then erases. It also finds one that is closed already.
func (s *Store) CloseApplication(ctx context.Context, by access.Actor, name string) (string, error) {
	found, err := resolve(ctx, s.pools.General, by.Reach, name)
	if err != nil || found.tenant == "" {
		return "", cmp.Or(err, noApplication(name))
	}
	var busy bool
	if err := s.pools.General.QueryRow(ctx, `
		WITH closed AS (UPDATE postrider.tenants SET closing = true WHERE id = $1)
		SELECT EXISTS (SELECT FROM postrider.events WHERE tenant = $1 AND id >= $2)`,
		found.tenant, ids.FirstAt(time.Now().Add(-2*recentFor))).Scan(&busy); err != nil {
		return "", fmt.Errorf("close application: %w", err)
	}
	s.forgetNames()
	if busy && !found.closing { // Other nodes still know the name, and a message that followed the erasure would bring the tenant back.
		time.Sleep(recentFor)
	}
	return found.tenant, nil
}
