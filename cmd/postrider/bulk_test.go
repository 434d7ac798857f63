package main

import (
	"slices"
	"testing"

	"example.com/postrider/internal/test/rig"
	"example.com/postrider/internal/test/testkit"
)

func TestABulkRunResumesAfterAKill(t *testing.T) {
	t.Parallel()
	const count = 40
	options, receiver := rig.Options{DatabaseURL: testkit.EmptyDatabase(t)}, testkit.NewReceiver(t, testkit.Statuses(200))
	first := spawn(t, options)
	api := first.awaitReady()
	endpoint := api.Endpoint("acme", receiver.URL, testkit.Object{"state": "disabled"}).Text("id")
	var events []string
	for range count {
		events = append(events, api.Publish("acme", "invoice.paid", `{}`))
	}
	// Paused, because a request that is open at a kill is rightly sent twice.
	api.Edit(endpoint, testkit.Object{"state": "paused"})
	// So slow that the kill always comes midway.
	run := "/v1/resends/" + api.Expect(202, "POST", "/v1/resends", testkit.Object{"rate": 0.01}).Text("id")
	testkit.Eventually(t, "the run to begin", func() bool { return api.Get(run).Int("processed") > 0 })
	first.Kill()

	database := testkit.Connect(t, options.DatabaseURL)
	hurried, err := database.Exec(t.Context(), `UPDATE postrider.runs SET rate = 40, next_step_at = now() WHERE state = 'running'`)
	testkit.Must(t, err)
	testkit.Equal(t, "runs left midway", hurried.RowsAffected(), 1)
	api = spawn(t, options).awaitReady()
	testkit.Eventually(t, "the run to end", func() bool { return api.Get(run).Text("state") == "done" })
	testkit.Equal(t, "changed", api.Get(run).Int("changed"), count)
	var once int
	testkit.Must(t, database.QueryRow(t.Context(), `SELECT count(*) FROM postrider.deliveries WHERE generation = 1`).Scan(&once))
	testkit.Equal(t, "resent exactly once", once, count)

	api.Edit(endpoint, testkit.Object{"state": "active"})
	testkit.Eventually(t, "all to be delivered", func() bool { return api.Get(run).Object("outcomes").Int("delivered") == count })
	var arrived []string
	for _, arrival := range receiver.Arrivals() {
		arrived = append(arrived, arrival.Header.Get("Webhook-Id"))
	}
	slices.Sort(arrived)
	testkit.Equal(t, "arrivals", arrived, events)
}
