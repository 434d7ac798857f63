package node_test

import (
	"testing"

	kit "example.com/postrider/internal/test/testkit"
)

// The operator's features are tested here, so that one binary links the node for them all.
func TestMain(m *testing.M) { kit.Main(m) }

// subscribe gives the tenant an endpoint that answers with the statuses in turn.
func subscribe(app *kit.App, tenant string, settings kit.Object, statuses ...int) string {
	return app.Endpoint(tenant, kit.NewReceiver(app.T, kit.Statuses(statuses...)).URL, settings).Text("id")
}

func rows(app *kit.App, from string, args ...any) int {
	app.T.Helper()
	return app.Count("SELECT count(*) FROM postrider."+from, args...)
}

func awaitRows(app *kit.App, want int, from string) {
	app.T.Helper()
	kit.Eventually(app.T, from, func() bool { return rows(app, from) == want })
}
