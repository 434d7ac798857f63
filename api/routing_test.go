package api_test

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/postrider/internal/node"
	kit "example.com/postrider/internal/test/testkit"
)

// routed says, for each of the endpoints, that it was given the event or why not.
func routed(c *kit.Client, event string, endpoints ...string) (fates []string) {
	c.T.Helper()
	detail, found := c.Get("/v1/events/"+event), map[string]string{}
	for _, d := range detail.List("deliveries") {
		found[d.Text("endpoint_id")] = "given"
	}
	for _, passed := range detail.List("passed_over") {
		found[passed.Text("endpoint_id")] = passed.Text("reason")
	}
	for _, id := range endpoints {
		fates = append(fates, found[id])
	}
	return fates
}

func publishedWith(c *kit.Client, changes kit.Object) string {
	c.T.Helper()
	return c.Expect(202, "POST", "/v1/events", event(changes)).Text("id")
}

// publishedBySQL waits until the outbox has moved the event.
func publishedBySQL(app *kit.App, tenant string, channels []string) string {
	key := rand.Text()
	app.Exec(`SELECT postrider.publish($1, 'invoice.paid', '{}', $2, channels => $3)`, tenant, key, channels)
	kit.Eventually(app.T, "the event", func() bool { return listed(app.Client, "/v1/events?idempotency_key="+key) != nil })
	return listed(app.Client, "/v1/events?idempotency_key="+key)[0]
}

// missing counts the events that a recovery would add.
func missing(c *kit.Client, endpoint string) int {
	c.T.Helper()
	answer := c.Do("POST", "/v1/endpoints/"+endpoint+"/recover", kit.Object{"missing": true, "since": "2020-01-01T00:00:00Z", "dry_run": true})
	return answer.JSON.Object("matched").Int("missing")
}

func TestChannels(t *testing.T) {
	t.Parallel()
	app := startSending(t)
	paused := func(channels ...string) string {
		return app.Endpoint("acme", nowhere, kit.Object{"state": "paused", "channels": channels}).Text("id")
	}
	all := []string{paused(), paused("red", "green"), paused("blue")}
	inRed := []string{"given", "given", "channel"}

	red := publishedWith(app.Client, kit.Object{"channels": []string{" red ", "pink", "red"}, "idempotency_key": "red"})
	kit.Equal(t, "one event", routed(app.Client, red, all...), inRed)
	kit.Equal(t, "its channels", app.Get("/v1/events/" + red)["channels"], any([]any{"red", "pink"}))
	kit.Equal(t, "by SQL", routed(app.Client, publishedBySQL(app, "acme", []string{"green"}), all...), inRed)
	batch := app.Expect(200, "POST", "/v1/events/batch", kit.Object{"events": []kit.Object{event(nil), event(kit.Object{"channels": []string{"blue"}})}}).List("results")
	kit.Equal(t, "with no channel", routed(app.Client, batch[0].Text("id"), all...), []string{"given", "channel", "channel"})
	kit.Equal(t, "its batch-mate", routed(app.Client, batch[1].Text("id"), all...), []string{"given", "channel", "given"})

	app.Expect(200, "POST", "/v1/events", event(kit.Object{"channels": []string{"blue"}, "idempotency_key": "red"}))
	kit.Equal(t, "after a repeat in another channel", routed(app.Client, red, all...), inRed)
	kit.Equal(t, "a copy", routed(app.Client, app.Expect(202, "POST", "/v1/events/"+red+"/copies", nil).Text("id"), all...), inRed)
	refused(t, app.Do("POST", "/v1/events/"+red+"/copies", kit.Object{"endpoint": all[2]}), 422, "invalid_value", "shares no channel")

	kit.Equal(t, "missing before the edit", missing(app.Client, all[2]), 0)
	app.Exec(`UPDATE postrider.endpoints SET subscribed_at = now() - interval '1 day'`)
	app.Edit(all[2], kit.Object{"channels": []string{"pink"}})
	kit.Equal(t, "missing after it", missing(app.Client, all[2]), 2)
	kit.Equal(t, "at once after it", routed(app.Client, publishedWith(app.Client, kit.Object{"channels": []string{"pink"}}), all...), []string{"given", "channel", "given"})
	app.Expect(202, "POST", "/v1/endpoints/"+all[2]+"/test", nil)

	for words, channels := range map[string][]string{
		"the limit is 10": strings.Split("abcdefghijk", ""), "the limit is 255": {strings.Repeat("x", 256)}, "name": {" "}, "entry of its own": {"a,b"},
	} {
		refused(t, app.Do("POST", "/v1/events", event(kit.Object{"channels": channels})), 422, "invalid_value", words)
		refused(t, app.Do("PATCH", "/v1/endpoints/"+all[1], kit.Object{"channels": channels}), 422, "invalid_value", words)
		_, err := app.DB.Exec(t.Context(), `SELECT postrider.publish('acme', 'a', '{}', 'k', channels => $1)`, channels)
		if !strings.Contains(fmt.Sprint(err), words) {
			t.Errorf("by SQL, %q got %v", channels, err)
		}
	}
}

func TestAnEndpointsMetadata(t *testing.T) {
	t.Parallel()
	app := start(t)
	id := app.Endpoint("acme", nowhere, kit.Object{"metadata": kit.Object{"plan": " gold ", "crm": ""}, "channels": []string{"red"}}).Text("id")
	path := "/v1/endpoints/" + id
	kit.Equal(t, "after another edit", app.Edit(id, kit.Object{"description": "x"}).Object("metadata"), kit.Object{"plan": "gold", "crm": ""})
	kit.Equal(t, "replaced", app.Edit(id, kit.Object{"metadata": kit.Object{"a": "b"}}).Object("metadata"), kit.Object{"a": "b"})
	customer := newKey(app.Client, kit.Object{"name": "theirs", "scopes": []string{"read"}, "tenant": "acme"})
	kit.Equal(t, "for a customer", customer.Get(path)["metadata"], nil)

	many := kit.Object{}
	for i := range 51 {
		many[fmt.Sprint(i)] = "x"
	}
	for words, labels := range map[string]kit.Object{
		"limit is 50": many, "limit is 64": {strings.Repeat("k", 65): "x"}, "limit is 500": {"k": strings.Repeat("x", 501)},
		"empty key": {" ": "x"}, "twice": {"k": "x", fmt.Sprint("k", " "): "y"}, "control": {"k": "\x00"},
	} {
		refused(t, app.Do("PATCH", path, kit.Object{"metadata": labels}), 422, "invalid_value", "metadata", words)
	}

	app.Expect(204, "DELETE", "/v1/tenants/acme", nil)
	kit.Equal(t, "left after an erasure", app.Count(`SELECT count(*) FROM postrider.endpoints WHERE metadata <> '{}' OR channels <> '{}'`), 0)
}

func TestARestrictedTypeNeedsItsFullName(t *testing.T) {
	t.Parallel()
	const secret = "invoice.audited"
	url := kit.Database(t)
	app, other := start(t, kit.OnDatabase(url)), start(t, kit.OnDatabase(url))
	subscribed := func(types ...string) string {
		return app.Endpoint("acme", nowhere, kit.Object{"event_types": types}).Text("id")
	}
	long := []string{secret}
	for range 100 {
		long = append(long, rand.Text())
	}
	all := []string{subscribed(), subscribed("*"), subscribed("invoice.*"), subscribed("order.*"), subscribed("invoice.*", secret), subscribed(long...)}
	open := []string{"given", "given", "given", "event_type", "given", "given"}
	closed := []string{"restricted", "restricted", "restricted", "event_type", "given", "given"}
	publish := func() string { return publishedWith(other.Client, kit.Object{"type": secret}) }

	earlier := publish()
	kit.Equal(t, "before", routed(app.Client, earlier, all...), open)
	app.Expect(201, "PUT", "/v1/event-types/"+secret, kit.Object{"restricted": true})
	kit.Equal(t, "at once, on another node", routed(app.Client, publish(), all...), closed)
	kit.Equal(t, "a copy", routed(app.Client, app.Expect(202, "POST", "/v1/events/"+earlier+"/copies", nil).Text("id"), all...), closed)
	for status, endpoint := range map[int]string{409: all[2], 202: all[4]} {
		app.Expect(status, "POST", "/v1/events/"+earlier+"/copies", kit.Object{"endpoint": endpoint})
		app.Expect(status, "POST", "/v1/endpoints/"+endpoint+"/test", kit.Object{"type": secret})
	}
	kit.Equal(t, "missing with a prefix", missing(app.Client, all[2]), 0)
	kit.Equal(t, "missing with the name", missing(app.Client, subscribed(secret)), 3)

	app.Exec(`UPDATE postrider.endpoints SET subscribed_at = now() - interval '1 day'`)
	app.Expect(200, "PUT", "/v1/event-types/"+secret, kit.Object{"restricted": false})
	kit.Equal(t, "missing once it is lifted", missing(app.Client, all[2]), 2)
	kit.Equal(t, "lifted", routed(app.Client, publish(), all...), open)
}

func TestStrictTypes(t *testing.T) {
	t.Parallel()
	url := kit.Database(t)
	lax := start(t, kit.OnDatabase(url))
	app := startSending(t, kit.OnDatabase(url), func(c *node.Config) { c.StrictTypes = true })
	old := event(kit.Object{"type": "old.type"})
	lax.Expect(202, "POST", "/v1/events", old)
	app.Expect(200, "POST", "/v1/events", old)

	lax.Expect(201, "PUT", "/v1/event-types/invoice.paid", kit.Object{"schema": kit.Object{"type": "object"}})
	refused(t, app.Do("POST", "/v1/events", event(kit.Object{"payload": 1})), 422, "schema_violation")
	lax.Expect(201, "PUT", "/v1/event-types/fraud.flagged", kit.Object{"restricted": true})
	publishedWith(app.Client, kit.Object{"type": "fraud.flagged"})

	refused(t, app.Do("POST", "/v1/events", event(kit.Object{"type": "Invoice.piad"})), 422, "unknown_type", `mean "invoice.paid"`)
	refused(t, app.Do("POST", "/v1/events", event(kit.Object{"type": "fraud.flaged"})), 422, "unknown_type", `mean "fraud.flagged"`)
	bound := newKey(app.Client, kit.Object{"name": "theirs", "scopes": []string{"publish"}, "tenant": "acme"})
	refused(t, bound.Do("POST", "/v1/events", event(kit.Object{"type": "fraud.flaged"})), 422, "unknown_type", "check its spelling")

	batch := app.Expect(200, "POST", "/v1/events/batch", kit.Object{"events": []kit.Object{event(kit.Object{"type": "x", "tenant": "other"}), event(nil)}}).List("results")
	kit.Equal(t, "a batch", []any{batch[0].Object("error").Text("code"), batch[1].Int("status")}, []any{"unknown_type", 202})

	app.Exec(`SELECT postrider.publish('acme', 'invoice.pad', '{}', 'misspelt', channels => '{red}')`)
	app.Exec(`INSERT INTO postrider.outbox (tenant, type, idempotency_key, payload) VALUES ('_system', 'an.alert', 'alert', '{}')`)
	kit.Eventually(t, "an empty outbox", func() bool { return app.Count(`SELECT count(*) FROM postrider.outbox`) == 0 })
	refusals := app.Get("/v1/refusals").List("data")
	kit.Equal(t, "refusals", slices.Concat(column(refusals, "type"), column(refusals, "code")), []string{"invoice.pad", "unknown_type"})
	kit.Equal(t, "its channels", refusals[0]["channels"], any([]any{"red"}))

	app.Expect(202, "POST", "/v1/endpoints/"+app.Endpoint("acme", kit.NewReceiver(t, kit.Statuses(200)).URL, nil).Text("id")+"/test", kit.Object{"type": "not.listed"})
}

func TestARecoveryUnderWayObeysANewRestriction(t *testing.T) {
	t.Parallel()
	url := kit.Database(t)
	app := start(t, kit.OnDatabase(url))
	kept, held := publishedWith(app.Client, nil), publishedWith(app.Client, kit.Object{"type": "fraud.flagged"})
	endpoint := app.Endpoint("acme", kit.NewReceiver(t, kit.Statuses(200)).URL, nil).Text("id")
	run := app.Expect(202, "POST", "/v1/endpoints/"+endpoint+"/recover", kit.Object{"missing": true, "since": "2020-01-01"})
	kit.Equal(t, "on the run's list", run.Object("matched").Int("missing"), 2)
	app.Expect(201, "PUT", "/v1/event-types/fraud.flagged", kit.Object{"restricted": true})

	startSending(t, kit.OnDatabase(url))
	kit.Eventually(t, "the run's end", func() bool { return app.Count(`SELECT count(*) FROM postrider.runs WHERE state = 'done'`) == 1 })
	kit.Equal(t, "the events", slices.Concat(routed(app.Client, kept, endpoint), routed(app.Client, held, endpoint)), []string{"given", ""})
}
