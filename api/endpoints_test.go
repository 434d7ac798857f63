package api_test

import (
	"sync"
	"testing"

	kit "example.com/postrider/internal/test/testkit"
)

func defaultSettings() kit.Object {
	return kit.Object{
		"description": "", "headers": map[string]any{}, "event_types": []any{}, "timeout": "15s", "max_concurrency": 20.0,
		"rate_limit": nil, "ordered": false, "retry_statuses": []any{},
		"retry": map[string]any{"initial_delay": "1s", "factor": 2.0, "max_delay": "6h", "max_attempts": 32.0, "max_age": "72h"},
	}
}

func customSettings() kit.Object {
	return kit.Object{
		"description": "Billing\nhooks", "event_types": []any{"invoice.*"}, "timeout": "500ms", "max_concurrency": 3.0,
		"rate_limit": 0.5, "ordered": true, "retry_statuses": []any{404.0, 409.0},
		"retry": map[string]any{"initial_delay": "10ms", "factor": 1.5, "max_delay": "1h30m", "max_attempts": 5.0, "max_age": "30d"},
	}
}

// has checks the fields that want names.
func has(t *testing.T, what string, got, want kit.Object) {
	t.Helper()
	for field := range want {
		kit.Equal(t, what+": "+field, got[field], want[field])
	}
}

func TestAnEndpointIsCreatedReadEditedAndDeleted(t *testing.T) {
	t.Parallel()
	app := start(t)
	created := app.Endpoint("acme", nowhere, nil)
	id, path := created.Text("id"), "/v1/endpoints/"+created.Text("id")
	has(t, "new", created, defaultSettings())
	has(t, "new", created, kit.Object{"tenant": "acme", "url": nowhere, "name": nil, "state": "active"})
	kit.Equal(t, "secret", app.Get(path+"/secret").Text("secret"), created.Text("secret"))
	delete(created, "secret")
	kit.Equal(t, "read", app.Get(path), created)

	has(t, "edited", app.Edit(id, customSettings()), customSettings())
	app.Edit(id, kit.Object{"state": "paused"})
	has(t, "after an edit of something else", app.Get(path), customSettings())
	has(t, "after part of retry", app.Edit(id, kit.Object{"retry": kit.Object{"factor": 3, "max_age": nil}}).Object("retry"),
		kit.Object{"factor": 3.0, "max_age": "72h", "max_attempts": 5.0})

	nulls := kit.Object{}
	for field := range defaultSettings() {
		nulls[field] = nil
	}
	has(t, "after nulls", app.Edit(id, nulls), defaultSettings())

	refused(t, app.Do("PATCH", path, kit.Object{"tenant": "globex"}), 422, "invalid_value", "tenant")
	refused(t, app.Do("PATCH", path, kit.Object{"url": nil}), 400, "missing_field", "url")
	refused(t, app.Do("PATCH", path, kit.Object{"ordered": true, "max_concurrency": 0}), 422, "invalid_value", "max_concurrency")
	has(t, "after refused edits", app.Get(path), defaultSettings())

	event := app.Publish("acme", "invoice.paid", `{}`)
	health := app.Edit(id, kit.Object{"state": "disabled"}).Object("health")
	has(t, "disabled", health, kit.Object{"breaker": "closed", "backlog": 1.0, "disabled_reason": "manual"})
	kit.Equal(t, "has an oldest wait", health.Text("oldest_wait") != "", true)
	has(t, "enabled", app.Edit(id, kit.Object{"state": "active"}).Object("health"), kit.Object{"disabled_reason": nil})

	app.Expect(204, "DELETE", path, nil)
	for _, answer := range []kit.Answer{
		app.Do("GET", path, nil), app.Do("PATCH", path, `{}`), app.Do("DELETE", path, nil),
		app.Do("GET", path+"/secret", nil), app.Do("POST", path+"/test", nil),
	} {
		refused(t, answer, 404, "not_found", id)
	}
	kit.Equal(t, "listed", listed(app.Client, "/v1/endpoints"), nil)
	kit.Equal(t, "its history", app.Delivery(event).Text("endpoint_url"), nowhere)
}

func TestUpsertByName(t *testing.T) {
	t.Parallel()
	app := start(t)
	const path = "/v1/tenants/acme%2Feu/endpoints/billing%20100%25"
	answers := make([]kit.Answer, 6)
	var scripts sync.WaitGroup
	for i := range answers {
		scripts.Go(func() {
			answers[i] = app.Do("PUT", path, with(customSettings(), kit.Object{"url": nowhere, "state": "paused"}))
		})
	}
	scripts.Wait()
	id, statuses, secret := answers[0].JSON.Text("id"), map[int]int{}, ""
	for _, answer := range answers {
		statuses[answer.Status]++
		secret += answer.JSON.Text("secret")
		has(t, "upserted", answer.JSON, with(customSettings(), kit.Object{"id": id, "tenant": "acme/eu", "name": "billing 100%"}))
	}
	kit.Equal(t, "statuses", statuses, map[int]int{201: 1, 200: 5})

	replaced := app.Expect(200, "PUT", path, kit.Object{"url": nowhere + "/new"})
	has(t, "replaced", replaced, defaultSettings())
	has(t, "replaced", replaced, kit.Object{"id": id, "url": nowhere + "/new", "state": "paused"})
	kit.Equal(t, "secret", app.Get("/v1/endpoints/"+id+"/secret").Text("secret"), secret)

	refused(t, app.Do("PUT", path, kit.Object{"url": nowhere, "name": "other"}), 422, "invalid_value", "name")
	refused(t, app.Do("PUT", path, kit.Object{"url": nowhere, "tenant": "other"}), 422, "invalid_value", "tenant")
	refused(t, app.Do("POST", "/v1/endpoints", endpoint(kit.Object{"tenant": "acme/eu", "name": "billing 100%"})), 409, "name_taken")
	app.Endpoint("globex", nowhere, kit.Object{"name": "billing 100%"})

	app.Expect(204, "DELETE", "/v1/endpoints/"+id, nil)
	kit.Equal(t, "the freed name keeps the old id", app.Expect(201, "PUT", path, kit.Object{"url": nowhere}).Text("id") == id, false)
}

func TestATestEventGoesOnceToOneEndpointInAnyState(t *testing.T) {
	t.Parallel()
	app := startSending(t)
	app.Endpoint("acme", nowhere, kit.Object{"state": "paused"})
	for _, state := range []string{"active", "paused", "disabled"} {
		receiver := kit.NewReceiver(t, kit.Statuses(200, 500))
		created := app.Endpoint("acme", receiver.URL, kit.Object{"state": state, "event_types": []string{"other"}})
		path := "/v1/endpoints/" + created.Text("id") + "/test"

		delivery := app.Await(app.Expect(202, "POST", path, nil).Text("event_id"), "delivered")
		has(t, state, delivery, kit.Object{"test": true, "type": "postrider.test", "requested_by": "key:admin"})
		kit.Must(t, receiver.Await(1)[0].Verify(created.Text("secret")))

		delivery = app.Await(app.Expect(202, "POST", path, `{"type":"mine","payload":[1, 2]}`).Text("event_id"), "discarded")
		has(t, state, delivery, kit.Object{"type": "mine", "attempt_count": 1.0, "cause": "http_500"})
		kit.Equal(t, "payload", string(receiver.Await(2)[1].Body), `[1, 2]`)
	}
}

func TestURLsAreKeptAsTyped(t *testing.T) {
	t.Parallel()
	app := start(t)
	for _, url := range []string{
		"http://receiver", "http://my_app_1:8080/", "https://bücher.test/", "http://[::1]:9/hook", "http://receiver/a%2Fb?z=1&sig=a%2Bb%3D&z=2&flag",
	} {
		kit.Equal(t, "url", app.Endpoint("acme", " "+url+" \n", nil).Text("url"), url)
	}
	for url, word := range map[string]string{
		"receiver/hook": "https://", "ftp://receiver": "https://", "http://": "host", "http://a b/": "host",
		"http://receiver:70000": "port", "http://receiver/100%": "%25", "http://receiver/a\r\nb": "control character",
	} {
		refused(t, app.Do("POST", "/v1/endpoints", endpoint(kit.Object{"url": url})), 422, "invalid_value", "url", word)
	}
}

func TestHeadersAreCheckedWhenSaved(t *testing.T) {
	t.Parallel()
	app := start(t)
	created := app.Endpoint("acme", nowhere, kit.Object{"headers": kit.Object{"User-Agent": "mine", "Authorization": "Bearer token"}})
	kit.Equal(t, "headers", created.Object("headers"), kit.Object{"User-Agent": "****", "Authorization": "****"})
	for name, headers := range map[string]kit.Object{
		"Bad Name": {"Bad Name": "a"}, "Host": {"Host": "a"}, "content-length": {"content-length": "1"},
		"Webhook-Id": {"Webhook-Id": "a"}, "x-idempotency-key": {"x-idempotency-key": "a"}, "x-a": {"X-A": "1", "x-a": "2"},
		"X-Break": {"X-Break": "a\r\nHost: b"}, "X-Nul": {"X-Nul": "a\x00"}, "X-Masked": {"X-Masked": "****"},
	} {
		refused(t, app.Do("POST", "/v1/endpoints", endpoint(kit.Object{"headers": headers})), 422, "invalid_value", name)
		refused(t, app.Do("PATCH", "/v1/endpoints/"+created.Text("id"), kit.Object{"headers": headers}), 422, "invalid_value", name)
	}
}
