package svix_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	kit "example.com/postrider/internal/test/testkit"
)

func TestMain(m *testing.M) { kit.Main(m) }

const (
	apps  = "/api/v1/app"
	types = "/api/v1/event-type"
	// nowhere is a URL for endpoints that nothing is sent to.
	nowhere = "http://127.0.0.1:1/hook"
)

// runOn runs the cases side by side on one node.
func runOn(t *testing.T, app *kit.App, cases map[string]func(*testing.T, *kit.Client)) {
	for name, run := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			run(t, app.For(t))
		})
	}
}

// newApp returns the path of a new application.
func newApp(c *kit.Client, uid string) string {
	c.T.Helper()
	c.Expect(201, "POST", apps, kit.Object{"name": uid, "uid": uid})
	return apps + "/" + uid
}

// keyFor returns a client with a new key, which is bound to the tenant unless that is empty.
func keyFor(c *kit.Client, tenant string, scopes ...string) *kit.Client {
	c.T.Helper()
	request := kit.Object{"name": "test", "scopes": scopes}
	if tenant != "" {
		request["tenant"] = tenant
	}
	return c.As(c.Expect(201, "POST", "/v1/keys", request).Text("key"))
}

// has checks some of an object's fields, as fmt prints them.
func has(t *testing.T, object kit.Object, want map[string]string) {
	t.Helper()
	for field, text := range want {
		kit.Equal(t, field, fmt.Sprint(object[field]), text)
	}
}

// invalidAt checks that a request gets Svix's 422, about the place and with the words.
func invalidAt(c *kit.Client, method, path string, body any, place, words string) {
	c.T.Helper()
	faults := c.Expect(422, method, path, body).List("detail")
	if len(faults) != 1 || fmt.Sprint(faults[0]["loc"]) != "["+place+"]" || !strings.Contains(faults[0].Text("msg"), words) || faults[0].Text("type") == "" {
		c.T.Errorf("%s %s %v was refused with %v, want one fault at %s about %q", method, path, body, faults, place, words)
	}
}

// atOnce sends n requests together, and returns their answers with a count of each status.
func atOnce(n int, send func(i int) kit.Answer) ([]kit.Answer, map[int]int) {
	answers, statuses := make([]kit.Answer, n), map[int]int{}
	var all sync.WaitGroup
	for i := range n {
		all.Go(func() { answers[i] = send(i) })
	}
	all.Wait()
	for _, answer := range answers {
		statuses[answer.Status]++
	}
	return answers, statuses
}
