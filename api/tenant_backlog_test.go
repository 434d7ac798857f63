package api_test

import (
	"testing"

	"example.com/postrider/internal/node"
	"example.com/postrider/internal/observe/alerts"
	"example.com/postrider/internal/queue/backlog"
	kit "example.com/postrider/internal/test/testkit"
)

func TestATenantsOwnBacklogLimitTakesTheInstallationsPlace(t *testing.T) {
	t.Parallel()
	limits := backlog.Limits{Tenant: 6, Total: 1000}
	app := start(t, func(c *node.Config) { c.Backlog = limits })
	pool := kit.Connect(t, app.DatabaseURL)
	publish := func(tenant string) kit.Answer {
		return app.Do("POST", "/v1/events", event(kit.Object{"tenant": tenant}))
	}
	fill := func(tenant string, limit any, pending int) {
		app.Expect(201, "PUT", "/v1/tenants/"+tenant, kit.Object{"max_backlog": limit})
		for range pending {
			app.Endpoint(tenant, nowhere, kit.Object{"event_types": []string{"invoice.paid"}})
		}
		kit.Equal(t, "the first event", publish(tenant).Status, 202)
	}
	awaitRefusal := func(tenant, words string) {
		kit.Eventually(t, tenant+" is refused", func() bool { // An event that is let in has no deliveries.
			return app.Do("POST", "/v1/events", event(kit.Object{"tenant": tenant, "type": "unwanted"})).Status == 429
		})
		refused(t, publish(tenant), 429, "tenant_backlog_full", words)
	}

	// All that is pending is within the installation's limit.
	fill("small", 2, 3)
	awaitRefusal("small", "has 3 pending deliveries and the limit is 2")

	fill("large", 40, 8)
	fill("usual", nil, 7)
	awaitRefusal("usual", "the limit is 6")
	kit.Equal(t, "an event past the installation's limit", publish("large").Status, 202)

	room, err := limits.RoomForRuns(t.Context(), pool, []string{"large", "usual", "large", "idle"})
	kit.Must(t, err)
	kit.Equal(t, "who has room for a run", []bool{room.Take("large"), room.Take("usual"), room.Take("idle")}, []bool{true, false, true})

	app.Endpoint("_system", nowhere, nil)
	kit.Must(t, alerts.Watcher{Pool: pool, Limits: limits}.Check(t.Context()))
	const alerted = `SELECT count(*) FROM postrider.alerts WHERE kind = 'backlog.near_limit' AND subject = $1`
	kit.Equal(t, "the alerts", []int{app.Count(alerted, "small"), app.Count(alerted, "large"), app.Count(alerted, "usual")}, []int{1, 0, 1})

	app.Expect(200, "PATCH", "/v1/tenants/small", kit.Object{"max_backlog": nil})
	kit.Eventually(t, "the limit is lifted", func() bool { return publish("small").Status == 202 })
}
