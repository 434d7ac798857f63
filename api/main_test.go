package api_test

import (
	"crypto/rand"
	"maps"
	"net/http"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3filter"

	"example.com/postrider/internal/node"
	kit "example.com/postrider/internal/test/testkit"
)

func TestMain(m *testing.M) {
	openapi3filter.RegisterBodyDecoder("application/jsonl", openapi3filter.PlainBodyDecoder)
	kit.Main(m)
}

// nowhere is a URL for endpoints that nothing is sent to.
const nowhere = "http://127.0.0.1:1/hook"

// start runs a node without a worker, so deliveries stay as the API left them
// and no URL is ever dialled.
func start(t *testing.T, options ...kit.Option) *kit.App {
	t.Helper()
	return startSending(t, append(options, func(c *node.Config) { c.Roles.Worker = false })...)
}

// startSending runs a whole node. Its client checks all traffic against openapi.yaml.
func startSending(t *testing.T, options ...kit.Option) *kit.App {
	t.Helper()
	app := kit.Start(t, options...)
	app.HTTP.Transport = conforming{t: t, next: app.HTTP.Transport}
	return app
}

// event is a valid publish body under a new key, with the changes made. Nil removes a field.
func event(changes kit.Object) kit.Object {
	return with(kit.Object{"tenant": "acme", "type": "invoice.paid", "payload": kit.Object{"id": 1}, "idempotency_key": rand.Text()}, changes)
}

// endpoint is a valid body to create an endpoint, with the changes made.
func endpoint(changes kit.Object) kit.Object {
	return with(kit.Object{"tenant": "acme", "url": nowhere}, changes)
}

func with(body, changes kit.Object) kit.Object {
	maps.Copy(body, changes)
	maps.DeleteFunc(body, func(_ string, value any) bool { return value == nil })
	return body
}

func newKey(c *kit.Client, request kit.Object) *kit.Client {
	c.T.Helper()
	return c.As(c.Expect(http.StatusCreated, "POST", "/v1/keys", request).Text("key"))
}

// refused checks that an answer is the problem, and that its detail has each of the words.
func refused(t *testing.T, answer kit.Answer, status int, code string, words ...string) {
	t.Helper()
	if answer.Status != status || answer.JSON.Text("code") != code {
		t.Errorf("answered %d %.300s, want %d %s about %q", answer.Status, answer.Body, status, code, words)
		return
	}
	for _, word := range words {
		if detail := answer.JSON.Text("detail"); !strings.Contains(detail, word) {
			t.Errorf("the detail %q does not mention %q", detail, word)
		}
	}
}

// column picks one text field from each row.
func column(rows []kit.Object, field string) (values []string) {
	for _, row := range rows {
		values = append(values, row.Text(field))
	}
	return values
}

// listed returns the ids on a list's first page.
func listed(c *kit.Client, path string) []string {
	c.T.Helper()
	return column(c.Get(path).List("data"), "id")
}
