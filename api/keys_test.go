package api_test

import (
	"fmt"
	"strings"
	"testing"

	kit "example.com/postrider/internal/testkit"
)

func TestAKeyIsMadeListedAndRevoked(t *testing.T) {
	t.Parallel()
	app := start(t)
	otherNode := start(t, kit.OnDatabase(app.DatabaseURL))
	made := app.Expect(201, "POST", "/v1/keys", kit.Object{"name": "support", "scopes": []string{"read", "publish", "read"}})
	has(t, "made", made, kit.Object{"name": "support", "scopes": []any{"read", "publish"}, "tenant": nil})
	here, there := app.As(made.Text("key")), otherNode.As(made.Text("key"))
	here.Get("/v1/events")
	there.Get("/v1/events")
	delete(made, "key")
	kit.Equal(t, "listed", app.Get("/v1/keys").List("data"), []kit.Object{made})

	app.Expect(204, "DELETE", "/v1/keys/"+made.Text("id"), nil)
	refused(t, here.Do("GET", "/v1/events", nil), 401, "unauthorized", "revoked")
	kit.Eventually(t, "the other node to refuse the key", func() bool { return there.Do("GET", "/v1/events", nil).Status == 401 })
	refused(t, app.Do("DELETE", "/v1/keys/"+made.Text("id"), nil), 404, "not_found")

	for _, header := range []string{"", "Bearer", kit.AdminKey, "Basic " + kit.AdminKey, "Bearer " + kit.AdminKey + "x"} {
		refused(t, app.Do("GET", "/v1/events", nil, "Authorization", header), 401, "unauthorized", "Authorization")
	}
}

func TestEveryRouteNeedsTheScopeThatTheFileNames(t *testing.T) {
	t.Parallel()
	app := start(t)
	anyone := untidy(app.Client) // the guard comes first, so no request needs a real id or body
	holders := map[string]*kit.Client{}
	for _, scope := range []string{"publish", "read", "admin"} {
		holders[scope] = newKey(anyone, kit.Object{"name": scope, "scopes": []string{scope}})
	}
	for path, item := range spec().Paths.Map() {
		if !strings.HasPrefix(path, "/v1/") {
			continue
		}
		for method, operation := range item.Operations() {
			needed, target := (*operation.Security)[0]["apiKey"][0], strings.NewReplacer("{", "", "}", "").Replace(path)
			kit.Equal(t, method+" "+path+" with no key", anyone.As("").Do(method, target, nil).Status, 401)
			for scope, holder := range holders {
				status := holder.Do(method, target, nil).Status
				kit.Equal(t, fmt.Sprintf("%s %s lets %s in", method, path, scope), status != 401 && status != 403, scope == needed || scope == "admin")
			}
		}
	}
}

func TestAKeyBoundToATenantReachesNoOther(t *testing.T) {
	t.Parallel()
	app := start(t)
	admin := []string{"admin"}
	theirEndpoint, theirEvent := app.Endpoint("globex", nowhere, nil).Text("id"), app.Publish("globex", "invoice.paid", `{}`)
	theirDelivery := app.Delivery(theirEvent).Text("id")
	theirRun := app.Expect(202, "POST", "/v1/resends", kit.Object{"tenant": "globex", "status": "pending"}).Text("id")
	unboundRun := app.Expect(202, "POST", "/v1/resends", kit.Object{"status": "pending"}).Text("id")
	theirKey := app.Expect(201, "POST", "/v1/keys", kit.Object{"name": "theirs", "scopes": admin, "tenant": "globex"}).Text("id")
	unboundKey := app.Expect(201, "POST", "/v1/keys", kit.Object{"name": "operator", "scopes": admin}).Text("id")
	acme := newKey(app.Client, kit.Object{"name": "ours", "scopes": admin, "tenant": "acme"})

	acme.Expect(201, "POST", "/v1/endpoints", endpoint(kit.Object{"tenant": nil}))
	ourEvent := acme.Expect(202, "POST", "/v1/events", event(kit.Object{"tenant": nil})).Text("id")
	acme.Expect(201, "POST", "/v1/keys", kit.Object{"name": "child", "scopes": admin})
	for path, want := range map[string][]string{
		"/v1/endpoints": {"acme"}, "/v1/events": {"acme"}, "/v1/deliveries": {"acme"}, "/v1/keys": {"acme", "acme"},
		"/v1/events?q=%7B": {"acme"}, "/v1/deliveries?endpoint=" + theirEndpoint: nil, "/v1/deliveries?event=" + theirEvent: nil,
		"/v1/audit": {"acme", "acme", "acme"}, "/v1/audit?subject=" + theirEndpoint: nil,
	} {
		kit.Equal(t, "tenants in "+path, column(acme.Get(path).List("data"), "tenant"), want)
	}

	for _, answer := range []kit.Answer{
		acme.Do("POST", "/v1/events", event(kit.Object{"tenant": "globex"})),
		acme.Do("POST", "/v1/endpoints", endpoint(kit.Object{"tenant": "globex"})),
		acme.Do("PUT", "/v1/tenants/globex/endpoints/a", kit.Object{"url": nowhere}),
		acme.Do("POST", "/v1/keys", kit.Object{"name": "a", "scopes": admin, "tenant": "globex"}),
		acme.Do("GET", "/v1/events?tenant=globex", nil), acme.Do("GET", "/v1/endpoints?tenant=globex", nil),
		acme.Do("GET", "/v1/deliveries?tenant=globex", nil), acme.Do("GET", "/v1/keys?tenant=globex", nil),
		acme.Do("GET", "/v1/deliveries/export?tenant=globex", nil), acme.Do("GET", "/v1/audit?tenant=globex", nil),
		acme.Do("POST", "/v1/resends", kit.Object{"tenant": "globex"}), acme.Do("POST", "/v1/discards", kit.Object{"tenant": "globex"}),
	} {
		refused(t, answer, 403, "forbidden", "globex")
	}

	// Routes come from the file, so that one added later is tried too.
	theirs := map[string]string{"events": theirEvent, "endpoints": theirEndpoint, "deliveries": theirDelivery, "keys": theirKey, "resends": theirRun}
	for path, item := range spec().Paths.Map() {
		for kind, id := range theirs {
			if !strings.HasPrefix(path, "/v1/"+kind+"/{id}") {
				continue
			}
			for method, operation := range item.Operations() {
				var body any
				if operation.RequestBody != nil {
					body = `{}`
				}
				if strings.HasSuffix(path, "/try") {
					body = kit.Object{"url": kit.NewReceiver(t, kit.Statuses(200)).URL}
				}
				refused(t, acme.Do(method, strings.Replace(path, "{id}", id, 1), body), 404, "not_found", id)
			}
		}
	}
	refused(t, acme.Do("DELETE", "/v1/keys/"+unboundKey, nil), 404, "not_found")
	refused(t, acme.Do("GET", "/v1/resends/"+unboundRun, nil), 404, "not_found")
	refused(t, acme.Do("POST", "/v1/events/"+ourEvent+"/copies", kit.Object{"endpoint": theirEndpoint}), 422, "invalid_value", "endpoint")
	for _, path := range []string{"/v1/resends", "/v1/discards"} {
		refused(t, acme.Do("POST", path, kit.Object{"endpoint": theirEndpoint}), 404, "not_found")
		kit.Equal(t, "matched by id", acme.Expect(202, "POST", path, kit.Object{"ids": []string{theirDelivery}}).Int("total"), 0)
		kit.Equal(t, "matched by event", acme.Expect(202, "POST", path, kit.Object{"event": theirEvent, "status": "pending"}).Int("total"), 0)
		has(t, "a run over everything", acme.Expect(202, "POST", path, kit.Object{"status": "pending"}), kit.Object{"total": 1.0, "tenant": "acme"})
	}
	export := string(acme.Do("GET", "/v1/deliveries/export", nil).Body)
	kit.Equal(t, "exported: ours, theirs", []bool{strings.Contains(export, ourEvent), strings.Contains(export, theirEvent)}, []bool{true, false})
	kit.Equal(t, "their delivery", app.Delivery(theirEvent).Text("status"), "pending")
}
