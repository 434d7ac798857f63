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
