package api_test

import (
	"bytes"
	"compress/gzip"
	"net/url"
	"strings"
	"testing"

	kit "example.com/postrider/internal/test/testkit"
)

func zipped(t *testing.T, text string) []byte {
	var body bytes.Buffer
	writer := gzip.NewWriter(&body)
	_, err := writer.Write([]byte(text))
	kit.Must(t, err)
	kit.Must(t, writer.Close())
	return body.Bytes()
}

func TestBadInputNamesItsCause(t *testing.T) {
	t.Parallel()
	app := start(t)
	type rows []struct {
		body       any
		status     int
		code, word string
	}
	for path, rows := range map[string]rows{
		"/v1/events": {
			{``, 400, "malformed_json", "empty"},
			{"{\n \"tenant\":\"ac", 400, "malformed_json", "line 2, column 14"},
			{`{"tenant":"acme",}`, 400, "malformed_json", "line 1, column 17"},
			{`{"payload":{"a":NaN}}`, 400, "malformed_json", "column 17"},
			{`{} {}`, 400, "malformed_json", "column 4"},
			{"{\"payload\":\"caf\xe9\"}", 400, "malformed_json", "UTF-8"},
			{"\xff\xfe{\x00}\x00", 400, "malformed_json", "UTF-16"},
			{zipped(t, `{}`), 400, "malformed_json", "Content-Encoding: gzip"},
			{`[]`, 400, "malformed_json", "object"},
			{`null`, 400, "malformed_json", "object"},
			{`{"tenant":"a","tenant":"b"}`, 422, "invalid_value", "tenant is given twice"},
			{`{"payload":1,"payload":2}`, 422, "invalid_value", "payload is given twice"},
			{`{"payload":{"a":1,"a":2},"tenant":"a","tenant":"b"}`, 422, "invalid_value", "tenant is given twice"},
			{`{"payload":"\ud800","idempotency_key":"\ud801"}`, 400, "malformed_json", "column 40"},
			{event(kit.Object{"data": 1}), 422, "unknown_field", "data is not a known field"},
			{event(kit.Object{"tenant": nil}), 400, "missing_field", "tenant"},
			{event(kit.Object{"type": " "}), 400, "missing_field", "type"},
			{event(kit.Object{"payload": nil}), 400, "missing_field", "payload"},
			{`{"tenant":"a","type":"b","payload":null}`, 400, "missing_field", "payload"},
			{event(kit.Object{"idempotency_key": nil}), 400, "idempotency_key_required", "Idempotency-Key"},
			{event(kit.Object{"tenant": "a\x00b"}), 422, "invalid_value", "tenant holds"},
			{event(kit.Object{"tenant": "a\nb"}), 422, "invalid_value", "tenant holds"},
			{event(kit.Object{"type": "a\r\nX-B: c"}), 422, "invalid_value", "type holds"},
			{event(kit.Object{"type": "a\x00"}), 422, "invalid_value", "type holds"},
			{event(kit.Object{"idempotency_key": "a\x00"}), 422, "invalid_value", "idempotency_key holds"},
			{event(kit.Object{"idempotency_key": "a\n"}), 422, "invalid_value", "idempotency_key holds"},
			{event(kit.Object{"correlation_id": "a\nb"}), 422, "invalid_value", "correlation_id holds"},
			{event(kit.Object{"tags": []string{"a", "b\nc"}}), 422, "invalid_value", "tags[1] holds"},
			{event(kit.Object{"tags": "a"}), 422, "invalid_value", "tags must be a list"},
			{event(kit.Object{"tenant": 42}), 422, "invalid_value", "tenant must be a string"},
			{event(kit.Object{"tenant": "_system"}), 422, "invalid_value", "reserved"},
		},
		"/v1/endpoints": {
			{endpoint(kit.Object{"tenant": nil}), 400, "missing_field", "tenant"},
			{endpoint(kit.Object{"url": nil}), 400, "missing_field", "url"},
			{endpoint(kit.Object{"url": 1}), 422, "invalid_value", "url must be a string"},
			{endpoint(kit.Object{"name": "a\x00"}), 422, "invalid_value", "name holds"},
			{endpoint(kit.Object{"description": "a\x00"}), 422, "invalid_value", "description holds"},
			{endpoint(kit.Object{"state": "deleted"}), 422, "invalid_value", "active, paused, disabled"},
			{endpoint(kit.Object{"timeout": 15}), 422, "invalid_value", "timeout must be a duration with a unit"},
			{endpoint(kit.Object{"timeout": "15"}), 422, "invalid_value", "timeout must be a duration with a unit"},
			{endpoint(kit.Object{"timeout": kit.Object{}}), 422, "invalid_value", "timeout must be a duration with a unit"},
			{endpoint(kit.Object{"max_concurrency": 1.5}), 422, "invalid_value", "max_concurrency must be a whole number"},
			{endpoint(kit.Object{"ordered": "yes"}), 422, "invalid_value", "ordered must be true or false"},
			{endpoint(kit.Object{"retry": 3}), 422, "invalid_value", "retry must be an object"},
			{endpoint(kit.Object{"retry": kit.Object{"tries": 3}}), 422, "unknown_field", "retry.tries is not a known field: use factor,"},
			{endpoint(kit.Object{"retry": kit.Object{"max_age": "soon"}}), 422, "invalid_value", "retry.max_age must be a duration"},
			{endpoint(kit.Object{"retry_statuses": []int{200}}), 422, "invalid_value", "retry_statuses is 200"},
			{endpoint(kit.Object{"event_types": "a.b"}), 422, "invalid_value", "event_types must be a list"},
			{endpoint(kit.Object{"event_types": []string{"a", "*.paid"}}), 422, "invalid_value", "event_types[1]"},
			{endpoint(kit.Object{"headers": kit.Object{"X-A": 1}}), 422, "invalid_value", "headers.X-A must be a string"},
		},
		"/v1/keys": {
			{`{"scopes":["read"]}`, 400, "missing_field", "name"},
			{`{"name":"a"}`, 400, "missing_field", "scopes"},
			{`{"name":"a","scopes":["write"]}`, 422, "invalid_value", "publish, read, metrics, portal, admin"},
			{`{"name":"a","scopes":["read"],"tenant":""}`, 422, "invalid_value", "tenant is blank"},
		},
	} {
		for _, row := range rows {
			refused(t, app.Do("POST", path, row.body), row.status, row.code, row.word)
		}
		kit.Equal(t, "stored in "+path, listed(app.Client, path), nil)
	}

	for path, word := range map[string]string{
		"/v1/events?tenant=a%00": "tenant holds", "/v1/events?tag=%ff": "tag is not valid UTF-8", "/v1/events?type=a&type=b": "type is given twice",
		"/v1/events?cursor=null": "cursor", "/v1/events?since=03/04/2026": "ambiguous", "/v1/keys?until=soon": "until",
		"/v1/endpoints?since=2026-03-05&until=2026-03-04": "until is before since", "/v1/endpoints?state=off": "state",
		"/v1/deliveries?status=failed": "pending, delivered, dead", "/v1/deliveries?reason=x": "reason",
		"/v1/deliveries?suspect=maybe": "suspect", "/v1/deliveries?endpoint=42": "ep_", "/v1/deliveries?event=ep_1": "evt_",
	} {
		refused(t, app.Do("GET", path, nil), 422, "invalid_value", word)
	}
	refused(t, app.Do("GET", "/v1/events?q=100%", nil), 400, "malformed_query")
	refused(t, app.Do("GET", "/v1/events?q=text", nil), 400, "missing_field", "tenant")
	refused(t, app.Do("PUT", "/v1/tenants/a%00/endpoints/b", endpoint(nil)), 422, "invalid_value", "tenant holds")
	refused(t, app.Do("POST", "/v1/events", `{}`, "Content-Encoding", "br"), 415, "unsupported_encoding", "gzip")
	refused(t, app.Do("POST", "/v1/events", `{}`, "Content-Encoding", "gzip"), 400, "unreadable_body", "Content-Encoding")
	refused(t, untidy(app.Client).Do("GET", "/v1/events/ep_1", nil), 404, "not_found", "evt_")
	refused(t, app.Do("GET", "/v1/nothing", nil), 404, "not_found", "/openapi.yaml")
	wrongMethod := app.Do("DELETE", "/v1/events", nil)
	refused(t, wrongMethod, 405, "method_not_allowed")
	kit.Equal(t, "Allow has POST", strings.Contains(wrongMethod.Header.Get("Allow"), "POST"), true)
}

func TestInputAsPeopleSendIt(t *testing.T) {
	t.Parallel()
	app := start(t)
	app.Endpoint("acme", nowhere, nil)
	const body = `{"tenant":"acme","type":"invoice.paid","idempotency_key":"k","payload":{"id": 1}}`
	id, person := app.Expect(202, "POST", "/v1/events", body).Text("id"), untidy(app.Client)

	// Being a duplicate shows that tenant, key, type and payload were all read alike.
	for name, answer := range map[string]kit.Answer{
		"a byte-order mark":   person.Do("POST", "/v1/events", "\xef\xbb\xbf"+body+"\r\n"),
		"curl's content type": person.Do("POST", "/v1/events", body, "Content-Type", "application/x-www-form-urlencoded"),
		"a charset":           app.Do("POST", "/v1/events", body, "Content-Type", "application/json; charset=utf-8"),
		"gzip":                person.Do("POST", "/v1/events", zipped(t, body), "Content-Encoding", "GZIP"),
		"bearer":              app.Do("POST", "/v1/events", body, "Authorization", "bearer  "+kit.AdminKey),
		"a trailing slash":    app.Do("POST", "/v1/events/", body),
		"a doubled slash":     app.Do("POST", "//v1/events", body),
		"spaces around names": app.Do("POST", "/v1/events", strings.Replace(body, `"acme"`, `" acme "`, 1)),
	} {
		kit.Equal(t, "with "+name, answer.JSON, kit.Object{"id": id, "deliveries": 1.0, "duplicate": true})
	}

	pasted := url.PathEscape(" " + strings.ToUpper(id) + " \n")
	kit.Equal(t, "a pasted id", person.Get("/v1/events/"+pasted).Text("id"), id)
	delivery := []string{app.Delivery(id).Text("id")}
	for query, want := range map[string][]string{
		"status=PENDING": delivery, "status=DEAD": nil, "status=dead,%20Pending": delivery, "status=dead&status=pending": delivery,
		"event=" + pasted: delivery, "suspect=No": delivery, "status=&tenant=&since=&limit=&cursor=": delivery,
		"since=2020-03-04": delivery, "until=2020-03-04": nil, "since=2020-03-04%2010:00": delivery, "since=2020-03-04T10:00:00+02:00": delivery,
	} {
		kit.Equal(t, query, listed(person, "/v1/deliveries?"+query), want)
	}
}
