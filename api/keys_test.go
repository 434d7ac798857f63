package api_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	kit "example.com/postrider/internal/test/testkit"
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
	listed := app.Get("/v1/keys").List("data")
	kit.Equal(t, "its use is noted", made["last_used_at"] == nil && listed[0].Text("last_used_at") != "", true)
	delete(made, "key")
	made["last_used_at"] = listed[0]["last_used_at"]
	kit.Equal(t, "listed", listed, []kit.Object{made})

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
	pulled := app.Expect(201, "POST", "/v1/endpoints", kit.Object{"tenant": "acme", "pull": true}).Text("id")
	holders := map[string]*kit.Client{}
	for _, scope := range []string{"publish", "read", "metrics", "portal", "admin"} {
		holders[scope] = newKey(anyone, kit.Object{"name": scope, "scopes": []string{scope}})
	}
	for path, item := range spec().Paths.Map() {
		if !strings.HasPrefix(path, "/v1/") && path != "/metrics" {
			continue
		}
		for method, operation := range item.Operations() {
			needed, target := strings.Join((*operation.Security)[0]["apiKey"], ""), strings.NewReplacer("{", "", "}", "").Replace(path)
			if needed == "" { // It takes the pull token of a certain endpoint, and no key opens it.
				target = strings.Replace(path, "{id}", pulled, 1)
			}
			kit.Equal(t, method+" "+path+" with no key", anyone.As("").Do(method, target, nil).Status, 401)
			for scope, holder := range holders {
				status := holder.Do(method, target, nil).Status
				kit.Equal(t, fmt.Sprintf("%s %s lets %s in", method, path, scope), status != 401 && status != 403,
					needed != "" && (scope == needed || scope == "admin" || scope == "read" && needed == "metrics"))
			}
		}
	}
}

func TestAKeyExpiresAndItsUseIsNoted(t *testing.T) {
	t.Parallel()
	app := start(t)
	request := kit.Object{"name": "intern", "scopes": []string{"read"}}
	for _, at := range []string{"", "2020-01-01", "9999-01-01", "soon"} {
		refused(t, app.Do("POST", "/v1/keys", with(request, kit.Object{"expires_at": at})), 422, "invalid_value", "expires_at")
	}
	key := newKey(app.Client, with(request, kit.Object{"expires_at": time.Now().Add(time.Hour).Format(time.RFC3339)}))
	usedLately := func() bool {
		key.Get("/v1/events")
		return app.Count(`SELECT count(*) FROM postrider.api_keys WHERE last_used_at > now() - interval '40 seconds'`) == 1
	}
	kit.Equal(t, "the first use is noted", usedLately(), true)
	app.Exec(`UPDATE postrider.api_keys SET last_used_at = now() - interval '45 seconds'`)
	kit.Eventually(t, "a later use to be noted", usedLately)

	app.Exec(`UPDATE postrider.api_keys SET expires_at = now()`)
	kit.Eventually(t, "the key to expire", func() bool { return key.Do("GET", "/v1/events", nil).Status == 401 })
	refused(t, key.Do("GET", "/metrics", nil), 401, "unauthorized", "expired")
	refused(t, app.Do("POST", "/v1/keys", kit.Object{"name": "a", "scopes": []string{"metrics"}, "tenant": "acme"}), 422, "invalid_value", "all tenants")
}

func TestAStarIsNoTenant(t *testing.T) {
	t.Parallel()
	app, star := start(t), kit.Object{"tenant": " * "}
	for route, body := range map[string]kit.Object{
		"POST /v1/events": event(star), "POST /v1/endpoints": endpoint(star), "PUT /v1/tenants/*/endpoints/all": {"url": nowhere},
		"POST /v1/tenants/*/portal-links": {}, "POST /v1/keys": {"name": "all", "scopes": []string{"read"}, "tenant": "*"},
	} {
		method, path, _ := strings.Cut(route, " ")
		refused(t, app.Do(method, path, body), 422, "invalid_value", "no wildcard")
	}
}

func TestAReadKeyForAlertsSeesThoseThatNoEndpointTakes(t *testing.T) {
	t.Parallel()
	app := start(t)
	alert := app.Publish("acme", "endpoint.failing", `{}`)
	app.Exec(`UPDATE postrider.events SET tenant = '_system'`)
	reader := newKey(app.Client, kit.Object{"name": "on call", "scopes": []string{"read"}, "tenant": "_system"})
	reader.Expect(200, "GET", "/v1/events/"+alert, nil)
}
