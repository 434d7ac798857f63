package api_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/postrider/client"
	kit "example.com/postrider/internal/test/testkit"
)

func wholeRecord() kit.Object {
	return kit.Object{
		"name": "Société Zèbre", "metadata": map[string]any{"plan": "gold"}, "contacts": []any{"ops@acme.example"},
		"endpoint_defaults": map[string]any{"timeout": "30s", "retry": map[string]any{"max_attempts": 5.0}}, "max_backlog": 500.0,
	}
}

func TestTenantRecords(t *testing.T) {
	t.Parallel()
	app := start(t)
	audited := func(tenant string) []string {
		return column(app.Get("/v1/audit?subject="+tenant).List("data"), "detail")
	}

	t.Run("each first use makes one", func(t *testing.T) {
		refused(t, app.Do("GET", "/v1/tenants/by-link", nil), 404, "not_found")
		refused(t, app.Do("PATCH", "/v1/tenants/by-link", kit.Object{"name": "a"}), 404, "not_found")
		app.Expect(201, "POST", "/v1/tenants/by-link/portal-links", nil)
		app.Endpoint("by-endpoint", nowhere, nil)
		var producers sync.WaitGroup
		for range 8 {
			producers.Go(func() { app.Publish("by-event", "invoice.paid", `{}`) })
		}
		producers.Wait()
		app.Expect(201, "PUT", "/v1/tenants/by-put%2F100%25", kit.Object{})
		kit.Equal(t, "the list", listed(app.Client, "/v1/tenants?q=BY-"), []string{"by-put/100%", "by-event", "by-endpoint", "by-link"})
		kit.Equal(t, "those of long ago", listed(app.Client, "/v1/tenants?until=2020-01-01"), nil)
	})

	t.Run("it is written, patched and replaced", func(t *testing.T) {
		const path = "/v1/tenants/written"
		has(t, "the new record", app.Expect(201, "PUT", path, wholeRecord()), wholeRecord())
		read := app.Get(path)
		kit.Equal(t, "a read that is sent back", app.Expect(200, "PUT", path, read), read)
		kit.Equal(t, "by name", listed(app.Client, "/v1/tenants?q=Z%C3%88BRE"), []string{"written"})

		patched := app.Expect(200, "PATCH", path, kit.Object{"contacts": []string{" dev@acme.example ", "DEV@acme.example"}, "max_backlog": nil})
		has(t, "the patched record", patched, kit.Object{"name": "Société Zèbre", "contacts": []any{"dev@acme.example"}, "max_backlog": nil})
		has(t, "the replaced record", app.Expect(200, "PUT", path, kit.Object{"name": "Zebra"}), kit.Object{
			"name": "Zebra", "metadata": map[string]any{}, "endpoint_defaults": map[string]any{}, "contacts": []any{"dev@acme.example"},
		})
		kit.Equal(t, "the audit log", audited("written")[:2], []string{
			"name, metadata, endpoint_defaults",
			"contacts added (dev@acme.example), contacts removed (ops@acme.example), max_backlog from 500 to the default",
		})
		kit.Equal(t, "its entries", len(audited("written")), 3)
	})

	t.Run("If-Match holds against every writer", func(t *testing.T) {
		const path = "/v1/tenants/tagged"
		refused(t, app.Do("PUT", path, kit.Object{}, "If-Match", "*"), 412, "precondition_failed")
		tag := app.Do("PUT", path, kit.Object{}).Header.Get("ETag")
		statuses := make([]int, 4)
		var writers sync.WaitGroup
		for i := range statuses {
			writers.Go(func() { statuses[i] = app.Do("PATCH", path, kit.Object{"name": fmt.Sprint(i)}, "If-Match", tag).Status })
		}
		writers.Wait()
		kit.Equal(t, "the answers", slices.Sorted(slices.Values(statuses)), []int{200, 412, 412, 412})

		tag = app.Do("GET", path, nil).Header.Get("ETag")
		app.Exec(`UPDATE postrider.tenants SET contacts = '{ops@acme.example}' WHERE id = 'tagged'`) // as a confirmed invitation does
		refused(t, app.Do("PATCH", path, kit.Object{"contacts": nil}, "If-Match", tag), 412, "precondition_failed")
	})

	t.Run("bad input is named, and makes no record", func(t *testing.T) {
		for body, words := range map[string]string{
			`{"name": "` + strings.Repeat("n", 256) + `"}`:                             "name is 256 bytes",
			`{"metadata": {"plan": 1}}`:                                                "metadata.plan",
			`{"contacts": ["a@acme.example", "b@acme.example\r\nBcc: c@example.com"]}`: "contacts[1]",
			`{"contacts": [` + strings.Repeat(`"a@acme.example",`, 10) + `"b"]}`:       "the limit is 10",
			`{"max_backlog": 0}`:                                                       "max_backlog is 0",
			`{"id": "other"}`:                                                          "id differs",
			`{"endpoint_defaults": []}`:                                                "endpoint_defaults must be an object",
			`{"endpoint_defaults": {"secret": "x"}}`:                                   "endpoint_defaults.secret cannot have a default",
			`{"endpoint_defaults": {"timeout": "2h"}}`:                                 "endpoint_defaults.timeout is 2h",
			`{"endpoint_defaults": {"retry": {"tries": 2}}}`:                           "endpoint_defaults.retry.tries",
			`{"endpoint_defaults": {"retry_statuses": [200]}}`:                         "endpoint_defaults.retry_statuses is 200",
		} {
			answer := app.Do("PUT", "/v1/tenants/bad", body)
			refused(t, answer, 422, answer.JSON.Text("code"), words)
		}
		refused(t, app.Do("PUT", "/v1/tenants/*", kit.Object{}), 422, "invalid_value", "wildcard")
		refused(t, app.Do("GET", "/v1/tenants/bad", nil), 404, "not_found")
	})

	t.Run("a bound key is walled in", func(t *testing.T) {
		const path = "/v1/tenants/walled"
		app.Expect(201, "PUT", path, wholeRecord())
		admin := newKey(app.Client, kit.Object{"name": "admin", "scopes": []string{"admin"}, "tenant": "walled"})
		refused(t, admin.Do("PATCH", path, kit.Object{"max_backlog": 501}), 403, "forbidden", "max_backlog")
		refused(t, admin.Do("PATCH", path, kit.Object{"max_backlog": nil}), 403, "forbidden", "max_backlog")
		refused(t, admin.Do("PATCH", path, kit.Object{"contacts": []string{"stranger@example.com"}}), 403, "forbidden", "stranger@example.com")
		refused(t, admin.Do("GET", "/v1/tenants/written", nil), 403, "forbidden", "out of reach")
		for _, method := range []string{"PUT", "PATCH"} {
			refused(t, admin.Do(method, "/v1/tenants/written", kit.Object{}), 403, "forbidden", "out of reach")
		}
		admin.Expect(200, "PUT", path, admin.Get(path))

		customer := newKey(app.Client, kit.Object{"name": "reader", "scopes": []string{"read"}, "tenant": "walled"})
		for _, read := range []kit.Object{customer.Get(path), customer.Get("/v1/tenants?q=wall").List("data")[0]} {
			kit.Equal(t, "a customer's fields", slices.Sorted(maps.Keys(read)), []string{"contacts", "created_at", "endpoint_count", "id", "max_backlog", "updated_at"})
		}
		kit.Equal(t, "a customer's search by name", listed(customer, "/v1/tenants?q=Soci"), nil)
		has(t, "what its own admin may do", admin.Expect(200, "PUT", path, kit.Object{"contacts": nil}), kit.Object{"contacts": []any{}, "max_backlog": 500.0})
	})

	t.Run("erasure takes the record, the mail and the statistics", func(t *testing.T) {
		const rows = `SELECT (SELECT count(*) FROM postrider.tenants WHERE id = $1)
			+ (SELECT count(*) FROM postrider.mail_recipients WHERE tenant = $1) + (SELECT count(*) FROM postrider.mail_messages WHERE tenant = $1)
			+ (SELECT count(*) FROM postrider.mail_invitations WHERE tenant = $1)
			+ (EXISTS (SELECT FROM postrider.stats WHERE tenant = $1) OR EXISTS (SELECT FROM postrider.stats_changes WHERE $1 = ANY (tenants)))::integer`
		for _, tenant := range []string{"erased", "kept"} {
			app.Expect(201, "PUT", "/v1/tenants/"+tenant, wholeRecord())
			app.Publish(tenant, "invoice.paid", `{}`)
			app.Exec(`INSERT INTO postrider.mail_messages (id, tenant, address) VALUES (gen_random_uuid(), $1, 'ops@acme.example')`, tenant)
			app.Exec(`INSERT INTO postrider.mail_invitations (id, tenant, address, mailbox, token_hash, keep_until)
				VALUES (gen_random_uuid(), $1, 'a@acme.example', 'a@acme.example', uuid_send(gen_random_uuid()), now() + '1 day')`, tenant)
		}
		app.Expect(204, "DELETE", "/v1/tenants/erased", nil)
		kit.Equal(t, "the rows of each", []int{app.Count(rows, "erased"), app.Count(rows, "kept")}, []int{0, 5})
		app.Publish("erased", "invoice.paid", `{}`)
		has(t, "its next record", app.Get("/v1/tenants/erased"), kit.Object{"name": "", "contacts": []any{}})
	})

	t.Run("the Go client keeps one", func(t *testing.T) {
		api, err := client.New(app.BaseURL, app.Key)
		kit.Must(t, err)
		defaults := client.EndpointSettings{Timeout: client.Duration(30 * time.Second), RetryStatuses: []int{401, 404}}
		made, err := api.PutTenant(t.Context(), "go/client", client.TenantSettings{Name: "Gopher Ltd", EndpointDefaults: defaults, MaxBacklog: 9})
		kit.Must(t, err)
		kit.Equal(t, "the defaults", made.EndpointDefaults, defaults)
		changed, err := api.UpdateTenant(t.Context(), made.ID, client.TenantSettings{Reset: []string{"max_backlog"}, IfMatch: made.ETag})
		kit.Must(t, err)
		kit.Equal(t, "the name and the limit", []any{changed.Name, changed.MaxBacklog}, []any{"Gopher Ltd", int64(0)})
		_, err = api.UpdateTenant(t.Context(), made.ID, client.TenantSettings{Name: "Late", IfMatch: made.ETag})
		kit.Equal(t, "a stale write is refused", errors.Is(err, client.ErrChanged), true)
		var found []string
		for tenant, err := range api.Tenants(t.Context(), client.TenantFilter{Text: "gopher"}) {
			kit.Must(t, err)
			found = append(found, tenant.ID)
		}
		kit.Equal(t, "the search", found, []string{"go/client"})
	})

	t.Run("new endpoints take its defaults", func(t *testing.T) {
		old := app.Endpoint("preset", nowhere, nil).Text("id")
		stored := app.Expect(200, "PATCH", "/v1/tenants/preset", `{"endpoint_defaults": {"timeout": "30000ms", "max_concurrency": null,
			"rate_limit": 5, "retry": {"max_attempts": 5, "factor": null}, "retry_statuses": [404, 401, 404]}}`)
		kit.Equal(t, "the defaults, tidied", stored.Object("endpoint_defaults"),
			kit.Object{"timeout": "30s", "rate_limit": 5.0, "retry": map[string]any{"max_attempts": 5.0}, "retry_statuses": []any{401.0, 404.0}})

		const named = "/v1/tenants/preset/endpoints/billing"
		own := kit.Object{"timeout": "1s", "rate_limit": 9.0, "retry_statuses": []any{}}
		has(t, "one with settings of its own", app.Expect(201, "PUT", named, with(kit.Object{"url": nowhere}, own)), own)
		for _, made := range []kit.Object{
			app.Endpoint("preset", nowhere, nil),
			app.Endpoint("preset", nowhere, kit.Object{"timeout": nil, "rate_limit": nil, "retry": kit.Object{"max_attempts": nil, "max_age": "72h"}}),
			app.Expect(200, "PUT", named, kit.Object{"url": nowhere}),
		} {
			has(t, "a new endpoint", made, kit.Object{"timeout": "30s", "rate_limit": 5.0, "max_concurrency": 20.0, "retry_statuses": []any{401.0, 404.0}})
			has(t, "its retries", made.Object("retry"), kit.Object{"max_attempts": 5.0, "factor": 2.0})
		}
		has(t, "an endpoint from before", app.Edit(old, kit.Object{"description": "Edited"}), kit.Object{"timeout": "15s", "rate_limit": nil})
		has(t, "another tenant's", app.Endpoint("no-preset", nowhere, nil), kit.Object{"timeout": "15s", "retry_statuses": []any{}})
	})
}
