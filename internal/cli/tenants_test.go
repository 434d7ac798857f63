package cli_test

import (
	"strings"
	"testing"

	"example.com/postrider/internal/test/testkit"
)

func TestTenantsChannelsAndStatistics(t *testing.T) {
	t.Parallel()
	app, root := start(t)
	receiver := testkit.NewReceiver(t, testkit.Statuses(200))

	t.Run("set changes only what it is given", func(t *testing.T) {
		sh := shell{t, root.url, root.key}
		sh.run(4, "tenants", "show", "acme")
		sh.run(0, "tenants", "set", "acme", "--name", "Zenith Ltd", "--contact", "a@acme.example, b@acme.example", "--metadata", "plan=a=b,c", "--max-backlog", "5000")
		sh.run(0, "tenants", "set", "globex", "--name", "Globex")
		stale := sh.json("tenants", "show", "acme")[0].Text("etag")
		mentions(t, sh.run(0, "tenants", "set", "acme", "--endpoint-defaults", `{"timeout":"7s"}`, "--if-match", stale).out,
			"Zenith Ltd", "a@acme.example, b@acme.example", "plan=a=b,c", "5000", `"timeout":"7s"`)
		sh.run(1, "tenants", "set", "acme", "--name", "Late", "--if-match", stale)

		changed := sh.json("tenants", "set", "acme", "--reset", "contacts,max-backlog", "--metadata", "tier=1", "--endpoint-defaults", `{"retry_statuses":[404]}`)[0]
		testkit.Equal(t, "the contacts are gone", strings.Contains(sh.run(0, "tenants", "show", "acme").out, "@"), false)
		testkit.Equal(t, "the backlog limit", changed.Int("max_backlog"), 0)
		testkit.Equal(t, "the metadata", changed.Object("metadata"), testkit.Object{"tier": "1"})
		testkit.Equal(t, "the defaults", changed.Object("endpoint_defaults"), testkit.Object{"retry_statuses": []any{404.0}})
		found := sh.json("tenants", "--search", "zenith")
		testkit.Equal(t, "found by name", []any{len(found), found[0].Text("id")}, []any{1, "acme"})

		mentions(t, sh.run(80, "tenants", "set", "acme").err, "nothing to change")
		mentions(t, sh.run(80, "tenants", "set", "acme", "--metadata", "gold").err, "plan=gold")
		mentions(t, sh.run(80, "tenants", "set", "acme", "--max-backlog", "0").err, "--reset")
		mentions(t, sh.run(80, "tenants", "set", "acme", "--endpoint-defaults", `{"timout":"7s"}`).err, "timout")
		mentions(t, sh.run(1, "tenants", "set", "acme", "--contact", "nobody").err, "contacts")
	})

	t.Run("channels choose the events that are counted for an endpoint", func(t *testing.T) {
		sh := shell{t, root.url, root.key}
		endpoint := sh.json("endpoints", "create", receiver.URL, "--tenant", "initech", "--channel", "eu,uk", "--metadata", "team=ops")[0].Text("id")
		mentions(t, sh.run(0, "endpoints", "show", endpoint).out, "eu, uk", "team=ops")
		events := sh.objects(sh.pipe(0, `{"idempotency_key":"1","payload":1}`+"\n"+`{"idempotency_key":"2","payload":2,"channels":["us"]}`,
			"publish", "--tenant", "initech", "--type", "a.b", "--channel", "eu", "--json"))
		app.For(t).Await(events[0].Text("id"), "delivered")

		total := func(filter ...string) string {
			_, row, _ := strings.Cut(sh.run(0, append([]string{"stats"}, filter...)...).out, "Total")
			return strings.Join(strings.Fields(row)[:5], " ")
		}
		testkit.Eventually(t, "the tenant's counts", func() bool { return total("--tenant", "initech") == "2 1 0 1 0" })
		testkit.Equal(t, "the endpoint's counts", total("--endpoint", endpoint, "--interval", "hour", "--since", "2h"), "1 1 0 1 0")
		testkit.Equal(t, "another tenant's counts", total("--tenant", "globex"), "0 0 0 0 0")
		published := 0
		for _, row := range sh.json("stats") {
			published += row.Int("published")
		}
		testkit.Equal(t, "published, in JSON", published, 2)
		mentions(t, sh.run(0, "stats", "--csv").out, "start,published,")
		sh.run(80, "stats", "--csv", "--json")
	})

	t.Run("a type that the customer added can be granted", func(t *testing.T) {
		sh := shell{t, root.url, root.key}
		endpoint := sh.json("endpoints", "create", receiver.URL, "--tenant", "globex", "--event-type", "fraud.flagged")[0].Text("id")
		app.Exec(`UPDATE postrider.endpoints SET customer_types = event_types WHERE tenant = 'globex'`)
		mentions(t, sh.run(0, "endpoints", "show", endpoint).out, "Added by the customer")
		testkit.Equal(t, "still the customer's", sh.json("endpoints", "update", endpoint, "--grant-type", "fraud.flagged")[0]["customer_types"], nil)
	})

	t.Run("a link's options reach the server", func(t *testing.T) {
		sh := shell{t, root.url, root.key}
		sh.run(0, "portal", "link", "initech", "--read-only", "--user", "ada", "--return-url", "https://app.example/hooks")
		testkit.Equal(t, "links that have them", app.Count(
			`SELECT count(*) FROM postrider.portal_links WHERE read_only AND user_name = 'ada' AND return_url = 'https://app.example/hooks'`), 1)
	})
}
