package api_test

import (
	"net/url"
	"strings"
	"testing"

	kit "example.com/postrider/internal/test/testkit"
)

func TestADatabaseThatIsDownIs503(t *testing.T) {
	t.Parallel()
	app := start(t)
	unseen := newKey(app.Client, kit.Object{"name": "support", "scopes": []string{"read"}})
	scraper := newKey(app.Client, kit.Object{"name": "prometheus", "scopes": []string{"read"}})
	scraper.Get("/metrics")
	address, err := url.Parse(app.DatabaseURL)
	kit.Must(t, err)
	name := strings.TrimPrefix(address.Path, "/")
	address.Path = "/postgres"
	server := kit.Connect(t, address.String())
	run := func(sql string, args ...any) int64 {
		tag, err := server.Exec(t.Context(), sql, args...)
		kit.Must(t, err)
		return tag.RowsAffected()
	}

	run("ALTER DATABASE " + name + " ALLOW_CONNECTIONS false")
	kit.Eventually(t, "every session to end", func() bool {
		return run(`SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = $1`, name) == 0
	})
	body := event(nil)
	for _, answer := range []kit.Answer{
		unseen.Do("GET", "/v1/events", nil), app.Do("GET", "/v1/deliveries", nil), app.Do("POST", "/v1/events", body),
		app.Do("POST", "/v1/endpoints", endpoint(nil)), app.Do("GET", "/readyz", nil),
	} {
		refused(t, answer, 503, "unavailable", "database")
	}
	app.Get("/healthz")
	app.Expect(200, "HEAD", "/healthz", nil)
	app.Expect(503, "HEAD", "/readyz", nil)
	kit.Eventually(t, "the scraper's key to need a lookup", func() bool {
		return untidy(scraper).Do("GET", "/v1/keys", nil).Status == 503 // until then 403, for its scope
	})
	scraper.Get("/metrics")
	refused(t, unseen.Do("GET", "/metrics", nil), 503, "unavailable")

	run("ALTER DATABASE " + name + " ALLOW_CONNECTIONS true")
	kit.Eventually(t, "the same event to be stored", func() bool { return app.Do("POST", "/v1/events", body).Status == 202 })
}
