package api_test

import (
	"testing"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/node"
	kit "example.com/postrider/internal/test/testkit"
)

func TestATenantsDefaultsWinOverTheInstallationsFieldByField(t *testing.T) {
	t.Parallel()
	preset, err := endpoints.ParsePreset("", []byte(`{"timeout": "30s", "rate_limit": 50, "retry_statuses": [401, 404], "retry": {"max_attempts": 7, "factor": 3},
		"svix_headers": true}`))
	kit.Must(t, err)
	app := start(t, func(c *node.Config) { c.Endpoints.Defaults = preset })
	app.Expect(201, "PUT", "/v1/tenants/acme", `{"endpoint_defaults": {"timeout": "5s", "retry_statuses": [], "retry": {"max_attempts": 2}, "svix_headers": false}}`)

	for tenant, want := range map[string]struct{ settings, retry kit.Object }{
		"globex": {kit.Object{"timeout": "30s", "rate_limit": 50.0, "retry_statuses": []any{401.0, 404.0}, "svix_headers": true}, kit.Object{"max_attempts": 7.0, "factor": 3.0}},
		"acme":   {kit.Object{"timeout": "5s", "rate_limit": 50.0, "retry_statuses": []any{}, "svix_headers": false}, kit.Object{"max_attempts": 2.0, "factor": 3.0}},
	} {
		check := func(what string, endpoint kit.Object) {
			has(t, what+" of "+tenant, endpoint, want.settings)
			has(t, "the retries of "+what+" of "+tenant, endpoint.Object("retry"), want.retry)
		}
		check("a new endpoint", app.Endpoint(tenant, nowhere, nil))
		for _, retry := range []any{nil, kit.Object{"max_attempts": nil, "factor": nil}} {
			own := kit.Object{"timeout": "1s", "rate_limit": 1, "retry_statuses": []int{409}, "retry": kit.Object{"max_attempts": 1, "factor": 1},
				"svix_headers": tenant == "acme"}
			id := app.Endpoint(tenant, nowhere, own).Text("id")
			check("a reset endpoint", app.Edit(id, kit.Object{"timeout": nil, "rate_limit": nil, "retry_statuses": nil, "retry": retry, "svix_headers": nil}))
		}
	}

	app.Expect(200, "PATCH", "/v1/tenants/acme", `{"endpoint_defaults": {"format": "cloudevents"}}`)
	own := app.Endpoint("acme", nowhere, kit.Object{"format": "form"}).Text("id")
	for change, want := range map[string]string{`{}`: "application/x-www-form-urlencoded", `{"format": null}`: "application/cloudevents+json"} {
		kit.Equal(t, "a preview of "+change, app.Expect(200, "POST", "/v1/endpoints/"+own+"/preview", change).Object("headers").Text("Content-Type"), want)
	}

	own = app.Endpoint("globex", nowhere, kit.Object{"svix_headers": false, "headers": kit.Object{"Svix-Id": "mine"}}).Text("id")
	refused(t, app.Do("PATCH", "/v1/endpoints/"+own, kit.Object{"svix_headers": nil}), 422, "invalid_value", "Svix-Id", "svix_headers")
	app.Expect(201, "POST", "/v1/endpoints", kit.Object{"tenant": "globex", "pull": true})
}
