package api_test

import (
	"encoding/json"
	"strings"
	"testing"

	kit "example.com/postrider/internal/test/testkit"
)

func TestPullEndpoints(t *testing.T) {
	t.Parallel()
	app := start(t)
	const named = "/v1/tenants/acme/endpoints/laptop"
	created := app.Expect(201, "PUT", named, kit.Object{"pull": true})
	path, token := "/v1/endpoints/"+created.Text("id"), created.Text("pull_token")
	pushed := "/v1/endpoints/" + app.Endpoint("globex", nowhere, nil).Text("id")
	now := kit.Object{"wait": "0s"}

	t.Run("settings", func(t *testing.T) {
		app := app.For(t)
		for field, value := range map[string]any{
			"url": nowhere, "tls": kit.Object{"ca": "x"}, "oauth2": kit.Object{"token_url": "https://example.com", "client_id": "a", "client_secret": "b"},
		} {
			kit.Equal(t, "refused at creation", app.Expect(422, "POST", "/v1/endpoints", kit.Object{"tenant": "acme", "pull": true, field: value}).Text("field"), field)
			kit.Equal(t, "refused in an edit", app.Expect(422, "PATCH", path, kit.Object{field: value}).Text("field"), field)
		}
		app.Expect(422, "PATCH", path, kit.Object{"pull": false, "url": nowhere})
		app.Expect(422, "PUT", named, kit.Object{"url": nowhere})
		app.Expect(422, "PATCH", pushed, kit.Object{"pull": true})
		kit.Equal(t, "code", app.Expect(409, "GET", pushed+"/pull-token", nil).Text("code"), "not_pull")

		app.Expect(200, "PATCH", path, app.Get(path))
		app.Expect(200, "PUT", named, kit.Object{"pull": true})
		kit.Equal(t, "the token after edits", app.Get(path+"/pull-token").Text("pull_token"), token)
	})

	t.Run("a token opens one endpoint, and nothing else", func(t *testing.T) {
		app := app.For(t)
		other := app.Expect(201, "POST", "/v1/endpoints", kit.Object{"tenant": "acme-2", "pull": true}).Text("pull_token")
		for _, key := range []string{"", kit.AdminKey, other, token + "x", "prpull_"} {
			app.As(key).Expect(401, "POST", path+"/pull", now)
			app.As(key).Expect(401, "POST", path+"/ack", kit.Object{"receipts": []string{}})
		}
		app.As(token).Expect(401, "POST", pushed+"/pull", now)
		app.As(token).Expect(401, "GET", path, nil)
	})

	t.Run("calls", func(t *testing.T) {
		subscriber := app.For(t).As(token)
		for _, bad := range []kit.Object{{"max": 0}, {"max": 101}, {"wait": "31s"}, {"wait": 5}, {"lease": "0s"}, {"lease": "2h"}, {"limit": 1}} {
			kit.Equal(t, "the field refused", bad[subscriber.Expect(422, "POST", path+"/pull", bad).Text("field")] != nil, true)
		}
		subscriber.Expect(400, "POST", path+"/ack", kit.Object{})
		subscriber.Expect(422, "POST", path+"/nack", kit.Object{"receipts": make([]string, 1001)})
		event := app.For(t).Publish("acme", "invoice.paid", `{}`)
		receipt := subscriber.Expect(200, "POST", path+"/pull", nil).List("data")[0].Text("receipt")
		settled := subscriber.Expect(200, "POST", path+"/ack", kit.Object{"receipts": []string{receipt, "junk", receipt}})
		kit.Equal(t, "settled", settled, kit.Object{"accepted": 1.0, "stale": []any{"junk"}})
		curl := app.For(t).Do("GET", "/v1/deliveries/"+app.For(t).Await(event, "delivered").Text("id")+"/curl", nil)
		kit.Equal(t, "curl asks for a URL", strings.Contains(string(curl.Body), `--url "${WEBHOOK_URL:?`), true)
	})

	t.Run("rotation", func(t *testing.T) {
		app := app.For(t)
		var fresh string
		for range 4 {
			fresh = app.Expect(200, "POST", path+"/pull-token/rotate", nil).Text("pull_token")
		}
		app.Expect(409, "POST", path+"/pull-token/rotate", nil)
		app.Expect(200, "PUT", named, kit.Object{"pull": true})
		app.As(token).Expect(200, "POST", path+"/pull", now)
		app.As(fresh).Expect(200, "POST", path+"/pull", now)
		app.Expect(200, "POST", path+"/pull-token/rotate", kit.Object{"grace": "0s"})
		app.As(token).Expect(401, "POST", path+"/pull", now)
		app.As(fresh).Expect(401, "POST", path+"/pull", now)
	})

	shown, err := json.Marshal([]kit.Object{app.Get(path), app.Get("/v1/endpoints"), app.Get("/v1/audit")})
	kit.Must(t, err)
	kit.Equal(t, "a token is shown or logged", strings.Contains(string(shown)+app.Log(), "prpull_"), false)
}
