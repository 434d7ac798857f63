package web_test

import (
	"net/http"
	"net/url"
	"testing"

	"example.com/postrider/internal/test/testkit"
)

func TestTenantPages(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	staff := signedInAs(t, app, "admin")
	put := func(tenant string, record object) {
		app.Expect(http.StatusCreated, http.MethodPut, "/v1/tenants/"+url.PathEscape(tenant), record)
	}

	t.Run("staff find a tenant by its name", func(t *testing.T) {
		const name = "<b>Zèbre</b> & Sons"
		admin := staff.in(t)
		put("eu/7 100%", object{"name": name, "metadata": object{"plan": "gold"}, "max_backlog": 2500})
		put("..", object{"name": "Two dots"})
		app.Endpoint("eu/7 100%", "http://127.0.0.1:1/zebra", nil)
		admin.search("ZÈBRE").omits("Nothing was found", "Two dots").click(name).says("eu/7 100%", "plan gold", "of at most 2,500", "/zebra")
		admin.open("/tenants?q=eu%2F").omits("Two dots").click(name).click("statistics")
		admin.open("/endpoints").click(name)
		admin.open("/tenants").click("Two dots").says("It has no endpoints")
		admin.get("/tenants/nobody").is(http.StatusNotFound)
	})

	t.Run("the form takes what people type", func(t *testing.T) {
		put("typed", object{"metadata": object{"a=b": "c=d"}})
		form := staff.in(t).open("/tenants/typed/edit")
		for _, bad := range [][3]string{
			{"contacts", "ops@", "An entry of “Contacts” is \"ops@\""},
			{"metadata", "gold", "“Metadata” must be one “key=value”"},
			{"max_backlog", "many", "“Backlog limit” must be a whole number"},
			{"retry.max_attempts", "0", "“Most attempts” is 0"},
			{"rate_limit", "NaN", "“Most a second” must be"},
			{"retry_statuses", "401 teapot", "An entry of “Also retry statuses” must be"},
		} {
			testkit.Equal(t, "what was typed", form.submit("Save", bad[0], bad[1]).is(http.StatusUnprocessableEntity).says(bad[2]).value(bad[0]), bad[1])
		}
		saved := form.submit("Save", "contacts", "a@acme.example, b@acme.example;\r\n", "metadata", "a=b=c=d\r\n\r\n plan = gold", "max_backlog", "50,000",
			"timeout", "30s", "retry.max_attempts", "5", "retry.factor", "1.5", "retry_statuses", "404, 401").follow().says("Saved.", "Up to 5 attempts")
		record := app.Get("/v1/tenants/typed")
		testkit.Equal(t, "the record", []any{record["contacts"], record["metadata"], record["max_backlog"], record["endpoint_defaults"]}, []any{
			[]any{"a@acme.example", "b@acme.example"}, map[string]any{"a=b": "c=d", "plan": "gold"}, 50000.0,
			map[string]any{"timeout": "30s", "retry": map[string]any{"max_attempts": 5.0, "factor": 1.5}, "retry_statuses": []any{401.0, 404.0}},
		})
		saved.click("Edit").submit("Save").follow().says("nothing to save")
	})

	t.Run("a stale form changes only what was typed", func(t *testing.T) {
		put("stale", object{"endpoint_defaults": object{"timeout": "5s"}})
		form := staff.in(t).open("/tenants/stale/edit")
		app.Expect(http.StatusOK, http.MethodPatch, "/v1/tenants/stale", object{
			"name": "Theirs", "contacts": []string{"ops@acme.example"}, "endpoint_defaults": object{"timeout": "5s", "rate_limit": 3},
		})
		form.submit("Save", "name", "Mine", "timeout", "").is(http.StatusConflict).says("What is saved now", "Theirs").
			submit("Save").follow().says("Mine", "ops@acme.example")
		testkit.Equal(t, "the defaults", app.Get("/v1/tenants/stale").Object("endpoint_defaults"), object{"rate_limit": 3.0})
	})

	t.Run("every form gives a new endpoint the defaults", func(t *testing.T) {
		const hook = "http://127.0.0.1:1/hook"
		put("preset", object{"endpoint_defaults": object{"timeout": "45s", "max_concurrency": 50, "rate_limit": 5, "retry_statuses": []int{401}}})
		customer := newVisitor(t, app).enter((&customer{t: t, api: app.For(t), tenant: "preset"}).link())
		customer.open(customer.portal+"/endpoints/new").submit("Save", "url", hook).follow().omits("strictest")
		form := staff.in(t).open("/tenants/preset").click("Add an endpoint")
		testkit.Equal(t, "the timeout that the form shows", form.value("timeout"), "45s")
		form.submit("Save", "url", hook).follow()
		staff.in(t).open("/endpoints/new").submit("Save", "tenant", "preset", "url", hook).follow()
		testkit.Equal(t, "the endpoints that have them", app.Count(`SELECT count(*) FROM postrider.endpoints
			WHERE tenant = 'preset' AND timeout = '45s' AND max_concurrency = 50 AND rate_limit = 5 AND retry_statuses = '{401}'`), 3)

		// A customer gets the stricter of each default and what the other endpoints have.
		app.Endpoint("preset", hook, object{"max_concurrency": 2, "rate_limit": 4})
		app.Expect(http.StatusOK, http.MethodPatch, "/v1/tenants/preset", object{"endpoint_defaults": object{"rate_limit": 1}})
		customer.open(customer.portal+"/endpoints/new").submit("Save", "url", hook).follow().says("strictest")
		newest := app.Get("/v1/endpoints?tenant=preset").List("data")[0]
		testkit.Equal(t, "its limits", []int{newest.Int("max_concurrency"), newest.Int("rate_limit")}, []int{2, 1})
	})
}
