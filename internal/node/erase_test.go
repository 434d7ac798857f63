package node_test

import (
	"net/http"
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/stats"
	kit "example.com/postrider/internal/test/testkit"
)

// tablesWith lists the tables that hold the text, as text or as bytes.
func tablesWith(app *kit.App, text string) (found []string) {
	tables, err := db.Collect(app.T.Context(), app.DB, pgx.RowTo[string], `SELECT tablename::text FROM pg_tables WHERE schemaname = 'postrider' ORDER BY 1`)
	kit.Must(app.T, err)
	for _, table := range tables {
		if rows(app, table+` AS r WHERE strpos(r::text, $1) > 0 OR strpos(r::text, encode(convert_to($1, 'UTF8'), 'hex')) > 0`, text) > 0 {
			found = append(found, table)
		}
	}
	return found
}

// quoting answers as a receiver that repeats what it was sent.
func quoting(status int, text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", "/"+text)
		w.WriteHeader(status)
		_, _ = w.Write([]byte(text))
	}
}

func TestErasingAPayloadTakesTheAnswersToo(t *testing.T) {
	t.Parallel()
	app := kit.Start(t)
	release := make(chan struct{})
	slow := kit.NewReceiver(t, func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-release:
			quoting(302, "private")(w, r)
		case <-r.Context().Done():
		}
	})
	app.Endpoint("acme", slow.URL, kit.Object{"timeout": "60s"})
	app.Endpoint("acme", kit.NewReceiver(t, quoting(302, "private")).URL, kit.Object{"retry": kit.Object{"max_attempts": 1}})
	app.Endpoint("acme", kit.NewReceiver(t, quoting(200, "private")).URL, nil)
	subscribe(app, "acme", kit.Object{"state": "paused"}, 200)
	event := app.Publish("acme", "a", `"private"`)
	app.Publish("other", "a", `"public"`)
	slow.Await(1)
	awaitRows(app, 2, "attempts")
	kit.Equal(t, "tables before", tablesWith(app, "private"), []string{"attempts", "events"})

	stranger := app.Expect(201, "POST", "/v1/keys", kit.Object{"name": "k", "scopes": []string{"admin"}, "tenant": "other"}).Text("key")
	app.As(stranger).Expect(404, "DELETE", "/v1/events/"+event+"/payload", nil)
	app.Expect(204, "DELETE", "/v1/events/"+event+"/payload", nil)
	close(release)
	awaitRows(app, 3, "attempts")

	kit.Equal(t, "tables after", tablesWith(app, "private"), nil)
	kit.Equal(t, "another payload", tablesWith(app, `"public"`), []string{"events"})
	kit.Equal(t, "waiting deliveries turned dead", rows(app, "deliveries WHERE status = 'dead' AND reason = 'erased'"), 2)
	for _, delivery := range app.Get("/v1/events/" + event).List("deliveries") {
		kit.Equal(t, "a resend", app.Expect(409, "POST", "/v1/deliveries/"+delivery.Text("id")+"/resend", nil).Text("code"), "erased")
	}
	recovery := kit.Object{"since": "2020-01-01T00:00:00Z", "missing": true, "dry_run": true}
	kit.Equal(t, "owed to a new endpoint", app.Expect(200, "POST", "/v1/endpoints/"+subscribe(app, "acme", nil, 200)+"/recover", recovery).Int("total"), 0)
	kit.Equal(t, "audit entries", rows(app, "audit WHERE action = 'event.erase' AND tenant = 'acme' AND subject = $1", event), 1)
}

func TestErasingATenantLeavesOnlyTheAuditLog(t *testing.T) {
	t.Parallel()
	app := kit.Start(t)
	// No digest comes between the looks at the tables.
	app.Exec(`INSERT INTO postrider.alerts SELECT unnest('{dead_letters.added,dead_letters.report}'::text[]), '', now() + interval '1 hour'`)
	subscribe(app, "_system", nil, 200)
	events := map[string]string{}
	for _, tenant := range []string{"leaver", "stayer"} {
		mark := tenant + "-data"
		endpoint := app.Endpoint(tenant, kit.NewReceiver(t, quoting(410, mark)).URL+"/"+mark, kit.Object{"description": mark}).Text("id")
		events[tenant] = app.Publish(tenant, "a", `"`+mark+`"`)
		app.Await(events[tenant], "dead")
		subscribe(app, tenant, kit.Object{"state": "paused"}, 200)
		app.Publish(tenant, "a", `"`+mark+`"`)
		app.Do("POST", "/v1/discards", kit.Object{"endpoint": endpoint, "note": mark})
		app.Expect(201, "POST", "/v1/keys", kit.Object{"name": mark, "scopes": []string{"read"}, "tenant": tenant})
		app.Do("POST", "/v1/tenants/"+tenant+"/portal-links", kit.Object{"user": mark})
		app.Exec(`UPDATE postrider.audit SET actor = 'portal:lnk_1 for ' || $2 WHERE tenant = $1 AND action = 'endpoint.create'`, tenant, mark)
		for _, payload := range []string{"1", `"` + mark + `"`} { // the second is refused
			app.Exec(`SELECT postrider.publish($1, 'a', $2, 'reused')`, tenant, payload)
		}
	}
	awaitRows(app, 2, "refusals")
	awaitRows(app, 2, "runs WHERE state = 'done'")
	check(app)
	awaitRows(app, 2, "deliveries WHERE type = 'endpoint.disabled' AND status = 'delivered'")
	awaitRows(app, 0, "outbox")
	kit.Must(t, stats.Erase(t.Context(), app.DB, "nobody")) // This folds the counts, so that none moves between the looks.
	before := tablesWith(app, "stayer")
	kit.Equal(t, "tables before", tablesWith(app, "leaver"), before)

	app.Expect(204, "DELETE", "/v1/tenants/leaver", nil)
	kit.Equal(t, "tables with its name", tablesWith(app, "leaver"), []string{"audit"})
	kit.Equal(t, "tables with its data", tablesWith(app, "leaver-data"), nil)
	kit.Equal(t, "tables with the other tenant", tablesWith(app, "stayer"), before)
	kit.Equal(t, "attempts without a delivery", rows(app, "attempts WHERE delivery_id NOT IN (SELECT id FROM postrider.deliveries)"), 0)
	kit.Equal(t, "the other's attempts", len(app.Delivery(events["stayer"]).List("attempts")), 1)
	kit.Equal(t, "audit entries", rows(app, "audit WHERE action = 'tenant.erase' AND subject = 'leaver'"), 1)
	kit.Equal(t, "tenants, with _system", len(app.Get("/v1/tenants").List("data")), 2)
	awaitRows(app, 0, "lanes JOIN postrider.endpoints ON id = endpoint_id WHERE tenant = '' AND lanes.state <> 'asleep'")
	app.Expect(404, "DELETE", "/v1/tenants/unknown", nil)

	subscribe(app, "leaver", nil, 200)
	app.Await(app.Publish("leaver", "a", "1"), "delivered")
}
