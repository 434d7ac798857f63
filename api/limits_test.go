package api_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"example.com/postrider/internal/node"
	kit "example.com/postrider/internal/test/testkit"
)

func text(size int) string { return strings.Repeat("a", size) }

func nested(depth int) string {
	return fmt.Sprintf(`{"tenant":"a","type":"b","idempotency_key":"nested","payload":%s%s}`, strings.Repeat("[", depth), strings.Repeat("]", depth))
}

func numbered(count int) (names []string, headers kit.Object) {
	headers = kit.Object{}
	for i := range count {
		names = append(names, fmt.Sprint("X-", i))
		headers[names[i]] = "value"
	}
	return names, headers
}

func TestEachLimitIsMetAndNotPassed(t *testing.T) {
	t.Parallel()
	app := start(t)
	const events, endpoints = "/v1/events", "/v1/endpoints"
	for _, row := range []struct {
		path, field string
		limit       int
		value       func(int) any
		word        string
	}{
		{events, "tenant", 255, func(n int) any { return text(n) }, "255"},
		{events, "type", 255, func(n int) any { return "é" + text(n-2) }, "255"},
		{events, "idempotency_key", 255, func(n int) any { return text(n) }, "255"},
		{events, "correlation_id", 255, func(n int) any { return text(n) }, "255"},
		{events, "tags", 255, func(n int) any { return []string{text(n)} }, "255"},
		{events, "tags", 20, func(n int) any { tags, _ := numbered(n); return tags }, "20"},
		{endpoints, "url", 4096, func(n int) any { return nowhere + text(n-len(nowhere)) }, "4096"},
		{endpoints, "headers", 30, func(n int) any { _, headers := numbered(n); return headers }, "30"},
		{endpoints, "headers", 16 << 10, func(n int) any { return kit.Object{"A": text(8000), "B": text(n - 8002)} }, "16 KiB"},
		{endpoints, "timeout", 60_000, func(n int) any { return fmt.Sprint(n, "ms") }, "100ms to 1m"},
		{endpoints, "timeout", -100, func(n int) any { return fmt.Sprint(-n, "ms") }, "100ms to 1m"},
		{endpoints, "max_concurrency", 200, func(n int) any { return n }, "1 to 200"},
		{endpoints, "max_concurrency", -1, func(n int) any { return -n }, "1 to 200"},
		{endpoints, "rate_limit", -1, func(n int) any { return -n }, "0.001"},
		{endpoints, "retry", -10, func(n int) any { return kit.Object{"initial_delay": fmt.Sprint(-n, "ms")} }, "10ms"},
		{endpoints, "retry", -1, func(n int) any { return kit.Object{"max_attempts": -n} }, "from 1"},
	} { // a negative limit is a lower one
		body, created := event, 202
		if row.path == endpoints {
			body, created = endpoint, 201
		}
		app.Expect(created, "POST", row.path, body(kit.Object{row.field: row.value(row.limit)}))
		refused(t, app.Do("POST", row.path, body(kit.Object{row.field: row.value(row.limit + 1)})), 422, "invalid_value", row.field, row.word)
	}

	app.Expect(202, "POST", events, event(kit.Object{"payload": text(1<<20 - 2)}))
	refused(t, app.Do("POST", events, event(kit.Object{"payload": text(1<<20 - 1)})), 413, "too_large", "payload", "1 MiB")
	app.Expect(202, "POST", events, nested(256))
	for _, depth := range []int{257, 20_000} {
		refused(t, app.Do("POST", events, nested(depth)), 422, "invalid_value", "payload", "256")
	}
	app.Get(events + "?limit=250")
	for _, limit := range []string{"251", "0", "ten"} {
		refused(t, app.Do("GET", events+"?limit="+limit, nil), 422, "invalid_value", "limit", "1 to 250")
	}
	refused(t, app.Do("GET", events, nil, "X-Correlation-Id", text(256)), 422, "invalid_value", "X-Correlation-Id", "255")
}

func TestLimitsThatAreSettings(t *testing.T) {
	t.Parallel()
	kit.Equal(t, "endpoints a tenant by default", node.Defaults().Endpoints.MaxPerTenant, 100)
	app := start(t, func(c *node.Config) {
		c.Endpoints.MaxPerTenant, c.Endpoints.AllowHTTP, c.MaxPayload = 2, false, 1024
	})
	const secure = "https://127.0.0.1:1/"

	first := app.Endpoint("acme", secure, nil).Text("id")
	app.Endpoint("acme", secure, kit.Object{"name": "second"})
	refused(t, app.Do("POST", "/v1/endpoints", endpoint(kit.Object{"url": secure})), 422, "too_many_endpoints", "limit of 2")
	refused(t, app.Do("PUT", "/v1/tenants/acme/endpoints/third", kit.Object{"url": secure}), 422, "too_many_endpoints")
	app.Expect(200, "PUT", "/v1/tenants/acme/endpoints/second", kit.Object{"url": secure})
	app.Endpoint("globex", secure, nil)

	refused(t, app.Do("PATCH", "/v1/endpoints/"+first, kit.Object{"url": nowhere}), 422, "invalid_value", "POSTRIDER_ALLOW_HTTP")
	refused(t, app.Do("POST", "/v1/events", event(kit.Object{"payload": text(1024)})), 413, "too_large", "1 KiB")
	refused(t, app.Do("POST", "/v1/endpoints/"+first+"/test", kit.Object{"payload": text(1024)}), 413, "too_large", "1 KiB")

	app.Expect(204, "DELETE", "/v1/endpoints/"+first, nil)
	app.Endpoint("acme", secure, nil)
}

// No body here is ever finished, so a node that read on would never answer.
func TestInputPastALimitIsNotReadWhole(t *testing.T) {
	t.Parallel()
	app := start(t)
	chunk := func(data string) string {
		return fmt.Sprintf("Transfer-Encoding: chunked\r\n\r\n%x\r\n%s", 1<<30, data)
	}
	const mostRead = 1<<20 + 256<<10 + 1
	cutShort := zipped(t, text(4<<20)) // a node that inflated on would call it unreadable
	cutShort = cutShort[:len(cutShort)-20]
	for name, row := range map[string]struct{ path, rest, word string }{
		"a stated length": {"/v1/events", "Content-Length: 1000000000\r\n\r\n", "1 MiB"},
		"no payload":      {"/v1/endpoints", "Content-Length: 300000\r\n\r\n", "256 KiB"},
		"no length":       {"/v1/events", chunk(text(mostRead)), "1 MiB"},
		"gzip":            {"/v1/events", fmt.Sprintf("Content-Encoding: gzip\r\nContent-Length: %d\r\n\r\n%s", len(cutShort), cutShort), "1 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			conn, err := net.Dial("tcp", app.Node.Addr().String())
			kit.Must(t, err)
			defer conn.Close()
			_, err = fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: node\r\nAuthorization: Bearer %s\r\n%s", row.path, kit.AdminKey, row.rest)
			kit.Must(t, err)
			response, err := http.ReadResponse(bufio.NewReader(conn), nil)
			kit.Must(t, err)
			defer response.Body.Close()
			body, err := io.ReadAll(response.Body)
			kit.Must(t, err)
			kit.Must(t, matches("Problem", body))
			kit.Equal(t, "status", response.StatusCode, 413)
			kit.Equal(t, "the limit is named", strings.Contains(string(body), row.word), true)
		})
	}
}
