package api_test

import (
	"slices"
	"sync"
	"testing"

	"example.com/postrider/internal/node"
	kit "example.com/postrider/internal/test/testkit"
)

func TestOneKeyOneEvent(t *testing.T) {
	t.Parallel()
	app := start(t)
	app.Endpoint("acme", nowhere, nil)
	const body = `{"tenant":"acme","type":"invoice.paid","payload":{"id":1042}}`
	publish := func(body string) kit.Answer {
		return app.Do("POST", "/v1/events", body, "Idempotency-Key", "order-1042")
	}

	answers := make([]kit.Answer, 50)
	var publishers sync.WaitGroup
	for i := range answers {
		publishers.Go(func() { answers[i] = publish(body) })
	}
	publishers.Wait()
	id, statuses := answers[0].JSON.Text("id"), map[int]int{}
	for _, answer := range answers {
		statuses[answer.Status]++
		kit.Equal(t, "receipt", answer.JSON, kit.Object{"id": id, "deliveries": 1.0, "duplicate": answer.Status == 200})
	}
	kit.Equal(t, "statuses", statuses, map[int]int{202: 1, 200: 49})

	for _, other := range []string{
		`{"tenant":"acme","type":"invoice.paid","payload":{"id":1043}}`,
		`{"tenant":"acme","type":"invoice.paid","payload":{"id": 1042}}`,
		`{"tenant":"acme","type":"invoice.void","payload":{"id":1042}}`,
	} {
		answer := publish(other)
		refused(t, answer, 422, "idempotency_key_reused", "order-1042", id)
		kit.Equal(t, "event_id", answer.JSON.Text("event_id"), id)
	}

	const keyInBody = `{"payload":{"id":1042}, "idempotency_key":"order-1042", "type":"invoice.paid", "tenant":"acme"}`
	kit.Equal(t, "id with the key in the body", app.Expect(200, "POST", "/v1/events", keyInBody).Text("id"), id)
	kit.Equal(t, "id with the key in both", publish(keyInBody).JSON.Text("id"), id)
	refused(t, app.Do("POST", "/v1/events", keyInBody, "Idempotency-Key", "another"), 422, "invalid_value", "Idempotency-Key")
	kit.Equal(t, "events", listed(app.Client, "/v1/events"), []string{id})
	kit.Equal(t, "deliveries", len(listed(app.Client, "/v1/deliveries")), 1)

	separate := publish(`{"tenant":"globex","type":"invoice.paid","payload":{"id":1042}}`)
	kit.Equal(t, "status for another tenant", separate.Status, 202)
	kit.Equal(t, "events", listed(app.Client, "/v1/events"), []string{separate.JSON.Text("id"), id})
}

func TestFanOut(t *testing.T) {
	t.Parallel()
	app := start(t)
	names := map[string]string{}
	for name, settings := range map[string]kit.Object{
		"all":      {},
		"star":     {"event_types": []string{"*"}},
		"exact":    {"event_types": []string{"invoice.paid", "user.created"}},
		"prefix":   {"event_types": []string{"invoice.*"}},
		"paused":   {"event_types": []string{"user.*"}, "state": "paused"},
		"disabled": {"event_types": []string{"user.*"}, "state": "disabled"},
	} {
		names[app.Endpoint("acme", nowhere, settings).Text("id")] = name
	}
	app.Endpoint("globex", nowhere, nil)
	app.Expect(204, "DELETE", "/v1/endpoints/"+app.Endpoint("acme", nowhere, nil).Text("id"), nil)

	for eventType, want := range map[string][]string{
		"invoice.paid":       {"all", "exact", "prefix", "star"},
		"invoice.line.added": {"all", "prefix", "star"},
		"invoice.paid.late":  {"all", "prefix", "star"},
		"invoice":            {"all", "star"},
		"invoices.paid":      {"all", "star"},
		"Invoice.Paid":       {"all", "star"},
		"user.created":       {"all", "disabled", "exact", "paused", "star"},
	} {
		receipt := app.Expect(202, "POST", "/v1/events", event(kit.Object{"type": eventType}))
		detail := app.Get("/v1/events/" + receipt.Text("id"))
		var got []string
		for _, delivery := range detail.List("deliveries") {
			name, fate := names[delivery.Text("endpoint_id")], "pending "
			if got = append(got, name); name == "disabled" {
				fate = "skipped endpoint_disabled"
			}
			kit.Equal(t, "the fate of "+name, delivery.Text("status")+" "+delivery.Text("reason"), fate)
		}
		slices.Sort(got)
		kit.Equal(t, eventType+" goes to", got, want)
		kit.Equal(t, eventType+" deliveries", receipt.Int("deliveries"), len(want))
		kit.Equal(t, eventType+" passes over", len(detail.List("passed_over")), len(names)-len(want))
	}
}

func TestAnEventThatMatchesNothingSaysWhy(t *testing.T) {
	t.Parallel()
	app := start(t)
	id := app.Endpoint("acme", "http://user:hunter2@127.0.0.1:1/", kit.Object{"event_types": []string{"user.*"}}).Text("id")
	receipt := app.Expect(202, "POST", "/v1/events", event(nil))
	kit.Equal(t, "deliveries", receipt.Int("deliveries"), 0)

	app.Edit(id, kit.Object{"event_types": nil})
	kit.Equal(t, "passed over, whatever came after", app.Get("/v1/events/"+receipt.Text("id")).List("passed_over"), []kit.Object{{
		"endpoint_id": id, "endpoint_url": "http://user:****@127.0.0.1:1/", "reason": "event_type",
		"detail": `its event_types did not include "invoice.paid" when the event was published`,
	}})
	kit.Equal(t, "deliveries straight after the edit", app.Expect(202, "POST", "/v1/events", event(nil)).Int("deliveries"), 1)
	kit.Equal(t, "deliveries of a new tenant", app.Expect(202, "POST", "/v1/events", event(kit.Object{"tenant": "new"})).Int("deliveries"), 0)
}

func TestThePayloadRouteGivesTheExactBytes(t *testing.T) {
	t.Parallel()
	app := start(t)
	for _, payload := range []string{
		`{"zz":1, "a":{"y":2,"b":3},"n":1.10}`, `{"id":9007199254740993,"x":1.5e308}`, `{"t":"A & B <i>","e":"\u0026"}`,
		`{"s":"a\u0000b"}`, `[]`, `"hi"`, `42`, `false`, "{\r\n\t\"é\": \"😀\"\r\n}", `{"half":"\ud83d"}`,
	} {
		id := app.Publish("acme", "note", payload)
		kit.Equal(t, "payload", string(app.Do("GET", "/v1/events/"+id+"/payload", nil).Body), payload)
		kit.Equal(t, "payload_size", app.Get("/v1/events/"+id).Int("payload_size"), len(payload))
	}
}

func TestAFullBacklogRefusesOnlyNewEvents(t *testing.T) {
	t.Parallel()
	app := start(t, func(c *node.Config) { c.Backlog.Tenant, c.Backlog.Total = 3, 2 })
	// fill passes the limit with one event, then waits for the node to notice.
	fill := func(tenant string, settings kit.Object, probeTenant string) (first kit.Object, refusal kit.Answer) {
		for range 4 {
			app.Endpoint(tenant, nowhere, with(kit.Object{"event_types": []string{"invoice.*"}}, settings))
		}
		first = event(kit.Object{"tenant": tenant})
		app.Expect(202, "POST", "/v1/events", first)
		kit.Eventually(t, "a refusal", func() bool {
			refusal = app.Do("POST", "/v1/events", event(kit.Object{"tenant": probeTenant, "type": "probe"}))
			return refusal.Status != 202
		})
		return first, refusal
	}

	first, refusal := fill("acme", kit.Object{"state": "paused"}, "acme")
	refused(t, refusal, 429, "tenant_backlog_full", `"acme"`, "endpoint ep_")
	app.Expect(200, "POST", "/v1/events", first)
	refused(t, app.Do("POST", "/v1/events", event(kit.Object{"idempotency_key": "late"})), 429, "tenant_backlog_full")
	kit.Equal(t, "refused events stored", listed(app.Client, "/v1/events?idempotency_key=late"), nil)
	app.Publish("globex", "invoice.paid", `{}`) // paused work counts only against its tenant

	_, refusal = fill("initech", nil, "globex")
	refused(t, refusal, 429, "backlog_full")
}

func TestCorrelationIDs(t *testing.T) {
	t.Parallel()
	app := start(t)
	const header = "X-Correlation-Id"
	for _, row := range []struct{ inHeader, inBody, want string }{
		{"from-header", "", "from-header"}, {"", "from-body", "from-body"}, {"from-header", "from-body", "from-body"}, {"", "", ""}, {"", " ", ""},
	} {
		body, headers := event(nil), []string{header, row.inHeader}
		if row.inBody != "" {
			body["correlation_id"] = row.inBody
		}
		if row.inHeader == "" {
			headers = nil
		}
		answer := app.Do("POST", "/v1/events", body, headers...)
		got := answer.Header.Get(header)
		kit.Equal(t, "the stored id", app.Get("/v1/events/"+answer.JSON.Text("id")).Text("correlation_id"), got)
		if row.want != "" {
			kit.Equal(t, "the answer's id", got, row.want)
		}
	}
	for _, path := range []string{"/healthz", "/v1/events", "/v1/nothing"} {
		kit.Equal(t, "the id from "+path, app.As("").Do("GET", path, nil, header, "mine").Header.Get(header), "mine")
	}
	made := func() string { return app.Do("GET", "/healthz", nil).Header.Get(header) }
	first, second := made(), made()
	kit.Equal(t, "two new ids are the same", first == second, false)
}
