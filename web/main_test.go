package web_test

import (
	"fmt"
	"hash/crc32"
	"maps"
	"net/http"
	"strings"
	"testing"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/test/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

type object = testkit.Object

const password = "a long enough password"

// addAccount makes an account that is named after its role.
func addAccount(t *testing.T, app *testkit.App, role string) {
	t.Helper()
	_, err := app.Node.Users().Add(t.Context(), access.Postrider(), role, role, password)
	testkit.Must(t, err)
}

// customer is a tenant with one endpoint, and the receiver behind it.
type customer struct {
	*testkit.Receiver
	t                        *testing.T
	api                      *testkit.Client
	tenant, endpoint, secret string
}

func newCustomer(t *testing.T, app *testkit.App, tenant string, answer http.HandlerFunc, settings object) *customer {
	t.Helper()
	c := &customer{Receiver: testkit.NewReceiver(t, answer), t: t, api: app.For(t), tenant: tenant}
	endpoint := c.api.Endpoint(tenant, c.hookURL(), settings)
	c.endpoint, c.secret = endpoint.Text("id"), endpoint.Text("secret")
	return c
}

// hookURL ends in the tenant, as a port can come round again.
// It is spelt so that it neither names the tenant nor looks like a token.
func (c *customer) hookURL() string {
	return fmt.Sprintf("%s/hooks/%d", c.URL, crc32.ChecksumIEEE([]byte(c.tenant))%1e9)
}

// publish sends an event with a payload of its own, tagged with its key.
func (c *customer) publish(key string) (event string) {
	c.t.Helper()
	return c.publishWith(key, nil)
}

// publishWith is publish with more fields, or other values.
func (c *customer) publishWith(key string, fields object) (event string) {
	c.t.Helper()
	request := object{"tenant": c.tenant, "type": "order.paid", "idempotency_key": key + "-paid", "tags": []string{key}, "payload": object{"order": key}}
	maps.Copy(request, fields)
	return c.api.Expect(http.StatusAccepted, http.MethodPost, "/v1/events", request).Text("id")
}

// settle publishes an event and waits until its delivery has the status.
func (c *customer) settle(key, status string) (event, delivery string) {
	c.t.Helper()
	event = c.publish(key)
	return event, c.api.Await(event, status).Text("id")
}

// settleMany is settle for n events.
func (c *customer) settleMany(n int, status string) (events []string) {
	c.t.Helper()
	for i := range n {
		event, _ := c.settle(fmt.Sprint(c.tenant, "-", status, "-", i), status)
		events = append(events, event)
	}
	return events
}

// refuse writes an event with the SQL function, under the key of one that was
// published with another payload, and returns the id of its refusal.
func (c *customer) refuse(app *testkit.App, key string) (id string) {
	c.t.Helper()
	list := func() []object { return c.api.Get("/v1/refusals?tenant=" + c.tenant).List("data") }
	before := len(list())
	app.Exec(`SELECT postrider.publish($1, 'order.paid', '{"second": "thoughts"}', $2)`, c.tenant, key+"-paid")
	testkit.Eventually(c.t, "the refusal", func() bool { return len(list()) > before })
	return list()[0].Text("id")
}

// link returns the path of a new portal link.
func (c *customer) link() string {
	c.t.Helper()
	return c.linkWith(object{})
}

func (c *customer) linkWith(request object) string {
	c.t.Helper()
	address := c.api.Expect(http.StatusCreated, http.MethodPost, "/v1/tenants/"+c.tenant+"/portal-links", request).Text("url")
	_, token, _ := strings.Cut(address, "/portal/open/")
	return "/portal/open/" + token
}

// pause stops sending to the tenant, and returns the pause's id.
func (c *customer) pause(request object) string {
	c.t.Helper()
	request["tenant"] = c.tenant
	return c.api.Expect(http.StatusCreated, http.MethodPost, "/v1/pauses", request).Text("id")
}

func (c *customer) answer(status int) { c.Handle(testkit.Statuses(status)) }

func retries(attempts int, delay string) object {
	return object{"retry": object{"max_attempts": attempts, "initial_delay": delay}}
}
