package node_test

import (
	"crypto/rand"
	"testing"

	kit "example.com/postrider/internal/test/testkit"
)

func TestLookupsOfPortalLinksTakeTurnsAsOne(t *testing.T) {
	t.Parallel()
	app := kit.Start(t)
	lock := hold(app, `LOCK TABLE postrider.portal_links`)
	var lookups []chan int
	for range 12 {
		lookups = append(lookups, begin(app, "GET", "/portal/open/"+rand.Text(), nil))
	}
	const waiting = `
		SELECT count(*) FROM pg_stat_activity
		WHERE datname = current_database() AND wait_event_type = 'Lock' AND query LIKE '%admin_key_mark IS NULL%'`
	kit.Eventually(t, "the lookups to wait", func() bool { return app.Count(waiting) >= 4 })
	app.Get("/v1/endpoints?tenant=acme")
	kit.Equal(t, "the connections that they hold", app.Count(waiting), 4)
	kit.Must(t, lock.Commit(t.Context()))
	for _, status := range lookups {
		kit.Equal(t, "a lookup's status", <-status, 401)
	}
}
