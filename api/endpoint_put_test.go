package api_test

import (
	"maps"
	"testing"

	kit "example.com/postrider/internal/test/testkit"
)

func TestAPutKeepsWhatAnOlderProgramCannotKnow(t *testing.T) {
	t.Parallel()
	app := startSending(t)
	const path, url = "/v1/tenants/acme/endpoints/billing", "https://hooks.example.com/in"
	older := kit.Object{
		"description": "Billing", "headers": kit.Object{"X-Team": "a"}, "event_types": []string{"a.b"}, "filter": "true", "timeout": "3s",
		"max_concurrency": 2, "rate_limit": 5, "retry": kit.Object{"max_attempts": 2}, "retry_statuses": []int{404},
	}
	newer := kit.Object{
		"channels": []string{"eu"}, "metadata": kit.Object{"k": "v"}, "order_by_key": true, "hold_on_dead": true,
		"signatures": []string{"v1", "v2a"}, "svix_headers": true, "format": "envelope", "transform": "payload", "content_type": "text/plain",
		"oauth2": kit.Object{"token_url": "https://login.example.com/token", "client_id": "id", "client_secret": "hunter2"},
	}
	plain := app.Expect(201, "PUT", path, kit.Object{"url": url})
	all, nulls := kit.Object{"url": url}, kit.Object{"url": url}
	maps.Copy(all, older)
	maps.Copy(all, newer)
	full := app.Expect(200, "PUT", path, all)

	after := app.Expect(200, "PUT", path, kit.Object{"url": url})
	for name := range older {
		kit.Equal(t, name, after[name], plain[name])
	}
	for name := range newer {
		kit.Equal(t, name, after[name], full[name])
		nulls[name] = nil
	}
	refused(t, app.Do("PUT", path, kit.Object{"url": "https://other.example.com/in"}), 422, "invalid_value", "client_secret", "typed again")

	after = app.Expect(200, "PUT", path, nulls)
	for name := range newer {
		kit.Equal(t, name+" after a null", after[name], plain[name])
	}
}
