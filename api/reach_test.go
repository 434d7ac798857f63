package api_test

import (
	"net/url"
	"strings"
	"testing"

	kit "example.com/postrider/internal/test/testkit"
)

// holdings gives a tenant one of everything, and returns the ids by their kind.
func holdings(app *kit.App, tenant string) map[string]string {
	ids := map[string]string{"endpoint": app.Endpoint(tenant, nowhere, nil).Text("id")}
	ids["event"] = app.Expect(202, "POST", "/v1/events", event(kit.Object{
		"tenant": tenant, "idempotency_key": "shared", "correlation_id": "shared", "tags": []string{"shared"},
	})).Text("id")
	ids["delivery"] = app.Delivery(ids["event"]).Text("id")
	ids["run"] = app.Expect(202, "POST", "/v1/resends", kit.Object{"tenant": tenant, "status": "pending"}).Text("id")
	ids["key"] = app.Expect(201, "POST", "/v1/keys", kit.Object{"name": tenant, "scopes": []string{"read"}, "tenant": tenant}).Text("id")
	ids["refusal"] = "ref_" + strings.TrimPrefix(ids["event"], "evt_")
	app.Exec(`INSERT INTO postrider.refusals VALUES (right($1, 32)::uuid, now(), $2, 'invoice.paid', 'shared', '', '{}', 'schema_violation', '', NULL, '{}')`,
		ids["refusal"], tenant)
	return ids
}

func TestAKeyBoundToATenantReachesNoOther(t *testing.T) {
	t.Parallel()
	app := start(t)
	theirs, ours := holdings(app, "globex"), holdings(app, "acme")
	unboundRun := app.Expect(202, "POST", "/v1/resends", kit.Object{"status": "pending"}).Text("id")
	unboundKey := app.Expect(201, "POST", "/v1/keys", kit.Object{"name": "operator", "scopes": []string{"admin"}}).Text("id")
	app.Expect(201, "PUT", "/v1/event-types/billing", nil)
	acme := newKey(app.Client, kit.Object{"name": "ours", "scopes": []string{"admin"}, "tenant": "acme"})
	theirHistory := func() []kit.Object {
		return []kit.Object{app.Get("/v1/audit?tenant=globex"), app.Get("/v1/events?tenant=globex"), app.Get("/v1/deliveries?tenant=globex")}
	}
	theirPause := app.Expect(201, "POST", "/v1/pauses", kit.Object{"tenant": "globex"}).Text("id")
	generalPause := app.Expect(201, "POST", "/v1/pauses", kit.Object{"note": "because of globex"}).Text("id")
	before := theirHistory()

	var empty kit.Object
	noReceipts := kit.Object{"receipts": []string{}}
	named, ofEvent := kit.Object{"tenant": "globex"}, kit.Object{"event": theirs["event"], "status": "pending"}
	ofEndpoint, ofIDs := kit.Object{"endpoint": theirs["endpoint"]}, kit.Object{"ids": []string{theirs["delivery"]}}
	type attempt struct {
		id     string
		body   kit.Object
		status int // a run that starts must have matched nothing
	}
	absent := func(kind string) []attempt { return []attempt{{theirs[kind], empty, 404}} }
	list, forbidden := []attempt{{"", empty, 200}}, []attempt{{"globex", empty, 403}}
	bulk := []attempt{{"", named, 403}, {"", ofEndpoint, 404}, {"", ofIDs, 202}, {"", ofEvent, 202}}
	byEvent := []attempt{{"", named, 403}, {"", kit.Object{"ids": []string{theirs["event"]}}, 202}}
	table := map[string][]attempt{
		"publishEvent": {{"", event(kit.Object{"tenant": "globex"}), 403}},
		"publishBatch": {{"", kit.Object{"events": []kit.Object{event(kit.Object{"tenant": "globex"})}}, 200}},
		"listEvents":   list, "getEvent": absent("event"), "getEventPayload": absent("event"), "eraseEventPayload": absent("event"),
		"copyEvent":    append(absent("event"), attempt{ours["event"], ofEndpoint, 422}),
		"listRefusals": list, "getRefusedPayload": absent("refusal"), "dismissRefusal": absent("refusal"),
		"exportEventTypes": list, "listEventTypes": list, "getEventType": list, "putEventType": forbidden, "deleteEventType": forbidden,
		"createEndpoint": {{"", endpoint(kit.Object{"tenant": "globex"}), 403}},
		"upsertEndpoint": {{"globex", kit.Object{"url": nowhere}, 403}, {"acme", endpoint(kit.Object{"tenant": "globex"}), 422}},
		"updateEndpoint": {{theirs["endpoint"], kit.Object{}, 404}, {ours["endpoint"], named, 422}},
		"listEndpoints":  list, "getEndpoint": absent("endpoint"), "deleteEndpoint": absent("endpoint"), "testEndpoint": absent("endpoint"),
		"previewEndpoint": append(absent("endpoint"), attempt{ours["endpoint"], kit.Object{"event": theirs["event"]}, 404}, attempt{ours["endpoint"], named, 422}),
		"getPullToken":    absent("endpoint"), "rotatePullToken": absent("endpoint"),
		"pullWebhooks": {{theirs["endpoint"], empty, 401}}, "ackWebhooks": {{theirs["endpoint"], noReceipts, 401}}, "nackWebhooks": {{theirs["endpoint"], noReceipts, 401}},
		"getEndpointSecret": absent("endpoint"), "rotateEndpointSecret": absent("endpoint"),
		"recoverEndpoint": append(absent("endpoint"), attempt{ours["endpoint"], named, 403}, attempt{ours["endpoint"], ofIDs, 202},
			attempt{ours["endpoint"], kit.Object{"event": theirs["event"], "missing": true, "since": "2020-01-01"}, 202}),
		"getTenant": forbidden, "putTenant": {{"globex", kit.Object{}, 403}}, "updateTenant": {{"globex", kit.Object{}, 403}},
		"listTenants": list, "eraseTenant": forbidden, "createPortalLink": forbidden,
		"revokePortalLinks": forbidden, "revokePortalLink": forbidden,
		"listDeliveries": list, "exportDeliveries": list, "getDelivery": absent("delivery"), "getDeliveryAsCurl": absent("delivery"),
		"resendDelivery": absent("delivery"), "discardDelivery": absent("delivery"), "checkDelivery": absent("delivery"),
		"tryDelivery":      {{theirs["delivery"], kit.Object{"url": nowhere}, 404}},
		"resendDeliveries": bulk, "discardDeliveries": bulk,
		"recallEvents": byEvent, "eraseEvents": byEvent,
		"createPause": {{"", named, 403}}, "listPauses": list, "endPause": {{theirPause, empty, 404}, {generalPause, empty, 404}},
		"listRuns":  list,
		"getRun":    append(absent("run"), attempt{unboundRun, empty, 404}),
		"cancelRun": append(absent("run"), attempt{unboundRun, empty, 404}),
		"createKey": {{"", kit.Object{"name": "a", "scopes": []string{"read"}, "tenant": "globex"}, 403}},
		"revokeKey": append(absent("key"), attempt{unboundKey, empty, 404}),
		"getStats":  list,
		"listKeys":  list, "listAudit": list, "getMetrics": forbidden,
	}
	// Each of these matches something of theirs.
	filters := map[string]string{
		"endpoint": theirs["endpoint"], "event": theirs["event"], "run": theirs["run"], "recall": theirs["run"], "subject": theirs["endpoint"], "type": "invoice.*",
		"idempotency_key": "shared", "correlation_id": "shared", "tag": "shared", "q": "h", "status": "pending", "state": "active",
	}
	try := func(method, target string, body kit.Object, status int) {
		var sent any
		if body != nil {
			sent = body
		}
		answer, what := acme.Do(method, target, sent), method+" "+target
		kit.Equal(t, what, answer.Status, status)
		kit.Equal(t, "matched by "+what, answer.JSON.Int("total"), 0)
		if method == "GET" && answer.Status == 200 {
			for _, mark := range []string{"globex", unboundKey, unboundRun} {
				kit.Equal(t, what+" shows "+mark, strings.Contains(string(answer.Body), mark), false)
			}
		}
	}

	// Routes come from the file, so that one added later must be in the table.
	for path, item := range spec().Paths.Map() {
		for method, operation := range item.Operations() {
			if len(*operation.Security) > 0 && table[operation.OperationID] == nil {
				t.Errorf("%s is not in the table", operation.OperationID)
			}
			for _, a := range table[operation.OperationID] {
				try(method, strings.NewReplacer("{id}", a.id, "{name}", "billing", "{link}", "lnk_"+theirs["key"][4:]).Replace(path), a.body, a.status)
			}
			for _, parameter := range operation.Parameters {
				if name := parameter.Value.Name; name == "tenant" {
					try(method, path+"?tenant=globex", empty, 403)
				} else if value, ok := filters[name]; ok {
					if name == "state" && operation.OperationID == "listRuns" {
						value = "running"
					}
					status := 200
					if operation.OperationID == "getStats" {
						status = 404
					}
					try(method, path+"?"+name+"="+url.QueryEscape(value), empty, status)
				}
			}
		}
	}

	has(t, "a run over everything", acme.Expect(202, "POST", "/v1/discards", kit.Object{"status": "pending"}), kit.Object{"total": 1.0, "tenant": "acme"})
	kit.Equal(t, "their history", theirHistory(), before)
	kit.Equal(t, "our tenants", listed(acme, "/v1/tenants"), []string{"acme"})
	for path, kind := range map[string]string{"events": "event", "endpoints": "endpoint", "deliveries": "delivery", "refusals": "refusal"} {
		kit.Equal(t, "our "+path, listed(acme, "/v1/"+path), []string{ours[kind]})
	}
	kit.Equal(t, "our export", column(exportedRows(t, &kit.App{Client: acme}, ""), "event_id"), []string{ours["event"]})
	has(t, "a key made by ours", acme.Expect(201, "POST", "/v1/keys", kit.Object{"name": "child", "scopes": []string{"read"}}), kit.Object{"tenant": "acme"})
	has(t, "an endpoint made by ours", acme.Expect(201, "POST", "/v1/endpoints", endpoint(kit.Object{"tenant": nil})), kit.Object{"tenant": "acme"})
	acme.Expect(202, "POST", "/v1/events", event(kit.Object{"tenant": nil}))
}
