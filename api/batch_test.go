package api_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/postrider/internal/node"
	kit "example.com/postrider/internal/test/testkit"
)

func batchOf(items ...string) string { return `{"events":[` + strings.Join(items, " ,\n") + `]}` }

func batchItem(tenant, key, payload string) string {
	return fmt.Sprintf(`{"tenant":%q,"type":"invoice.paid","idempotency_key":%q,"payload":%s}`, tenant, key, payload)
}

// fates gives each result's status, and its error's code if it has one.
func fates(answer kit.Object) (all []string) {
	for _, result := range answer.List("results") {
		all = append(all, strings.TrimSpace(fmt.Sprint(result.Int("status"), " ", result.Object("error").Text("code"))))
	}
	return all
}

func TestABadItemFailsAlone(t *testing.T) {
	t.Parallel()
	app := start(t)
	items, want := []string{}, []string{}
	for _, c := range [][2]string{
		{batchItem("acme", "first", `{}`), "202"},
		{batchItem("acme", "", `{}`), "400 idempotency_key_required"},
		{batchItem("acme", "null", `null`), "400 missing_field"},
		{batchItem("_system", "reserved", `{}`), "422 invalid_value"},
		{batchItem("acme", "large", `"`+text(1<<20)+`"`), "413 too_large"},
		{batchItem("acme", "deep", nested(257)), "422 invalid_value"},
		{batchItem("acme", "latin-1", "\"\xe9\""), "400 malformed_json"},
		{`{"tenent":"acme"}`, "422 unknown_field"},
		{`7`, "400 malformed_json"},
		{batchItem("acme", "first", `{}`), "200"},
		{batchItem("acme", "first", `{ }`), "422 idempotency_key_reused"},
		{batchItem("globex", "first", `{}`), "202"},
	} {
		items, want = append(items, c[0]), append(want, c[1])
	}
	answer := untidy(app.Client).Expect(200, "POST", "/v1/events/batch", batchOf(items...), "X-Correlation-Id", "import-7")
	kit.Equal(t, "fates", fates(answer), want)
	kit.Equal(t, "failed", answer.Int("failed"), 9)
	results := answer.List("results")
	first := results[0].Text("id")
	has(t, "the repeat", results[9], kit.Object{"id": first, "duplicate": true})
	has(t, "the reuse", results[10].Object("error"), kit.Object{"event_id": first})
	kit.Equal(t, "stored", listed(app.Client, "/v1/events?correlation_id=import-7"), []string{results[11].Text("id"), first})
}

func TestABatchKeepsItsOrderAndItsBytes(t *testing.T) {
	t.Parallel()
	app, receiver := startSending(t), kit.NewReceiver(t, kit.Statuses(204))
	app.Endpoint("acme", receiver.URL, kit.Object{"ordered": true, "filter": "payload.n > 0"})
	// The keys sort against the order, and the batch spans several commits.
	var items, payloads []string
	for n := 30; n > 0; n-- {
		payload := fmt.Sprintf("{ \"n\":%d,\n\t\"x\": [1.50, 1e2, \"\\u00e9<é>\"], \"pad\":%q }", n, text(40_000))
		items, payloads = append(items, batchItem("acme", fmt.Sprintf("%02d", n), payload)), append(payloads, payload)
	}
	first := app.Expect(200, "POST", "/v1/events/batch", batchOf(items...)).List("results")
	for i, arrival := range receiver.Await(len(items)) {
		kit.Equal(t, fmt.Sprint("arrival ", i, " is as sent"), string(arrival.Body) == payloads[i], true)
	}
	again := app.Expect(200, "POST", "/v1/events/batch", batchOf(items...)).List("results")
	kit.Equal(t, "ids the second time", column(again, "id"), column(first, "id"))
	kit.Equal(t, "deliveries", app.Count(`SELECT count(*) FROM postrider.deliveries`), len(items))
}

func TestABatchAsAWhole(t *testing.T) {
	t.Parallel()
	app := start(t)
	post := func(body string) kit.Answer { return untidy(app.Client).Do("POST", "/v1/events/batch", body) }
	var items []string
	for n := range 1001 {
		items = append(items, batchItem("acme", fmt.Sprint(n), `{}`))
	}
	refused(t, post(batchOf(items...)), 413, "too_large", "1000")
	refused(t, app.Do("POST", "/v1/events/batch", zipped(t, strings.Repeat(" ", 32<<20+1)), "Content-Encoding", "gzip"), 413, "too_large", "32 MiB")
	refused(t, post(`{}`), 400, "missing_field", "events")
	refused(t, post(`{"events":{}}`), 422, "invalid_value", "list")
	refused(t, post(`{"events":[],"events":[]}`), 422, "invalid_value", "twice")
	refused(t, post(`{"event":[]}`), 422, "unknown_field", "event")
	refused(t, post(`{"events":[`+items[0]), 400, "malformed_json")
	refused(t, post(``), 400, "malformed_json")
	kit.Equal(t, "stored so far", listed(app.Client, "/v1/events"), nil)

	kit.Equal(t, "no events", post(batchOf()).JSON, kit.Object{"failed": 0.0, "results": []any{}})
	kit.Equal(t, "results at the limit", len(post("\ufeff"+batchOf(items[:1000]...)).JSON.List("results")), 1000)
	kit.Equal(t, "stored", app.Count(`SELECT count(*) FROM postrider.events`), 1000)
}

func TestABacklogRefusesItsOwnItems(t *testing.T) {
	t.Parallel()
	app := start(t, func(c *node.Config) { c.Backlog.Tenant = 1 })
	app.Endpoint("acme", nowhere, nil)
	app.Endpoint("acme", nowhere, nil)
	app.Expect(202, "POST", "/v1/events", batchItem("acme", "early", `{}`))
	kit.Eventually(t, "a refusal", func() bool { return app.Do("POST", "/v1/events", event(nil)).Status == 429 })

	answer := app.Expect(200, "POST", "/v1/events/batch",
		batchOf(batchItem("acme", "late", `{}`), batchItem("globex", "late", `{}`), batchItem("acme", "early", `{}`)))
	kit.Equal(t, "fates", fates(answer), []string{"429 tenant_backlog_full", "202", "200"})
	kit.Equal(t, "it says how long to wait", answer.List("results")[0].Int("retry_after") > 0, true)
}
