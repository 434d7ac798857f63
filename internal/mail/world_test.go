package mail_test

import (
	"log/slog"
	"net/http"
	"sync"
	"testing"

	"example.com/postrider/internal/mail"
	"example.com/postrider/internal/node"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/test/testkit"
)

// world is a node, and a way to check for mail without waiting for the chore.
type world struct {
	*testkit.App
	service *mail.Service
}

func startWorld(t *testing.T, options ...testkit.Option) world {
	var config mail.Config
	app := testkit.Start(t, append(options, func(c *node.Config) { config = c.Mail })...)
	pools, err := db.Open(t.Context(), db.Config{URL: app.DatabaseURL})
	testkit.Must(t, err)
	t.Cleanup(pools.Close)
	quiet := slog.New(slog.DiscardHandler)
	store, err := queue.NewStore(pools, quiet)
	testkit.Must(t, err)
	w := world{app, mail.New(config, mail.Sender{}, pools, store.Jobs(), quiet)}
	w.check(t)
	return w
}

// check runs several checks at once, as nodes may, and returns once one has seen all that is committed.
func (w world) check(t *testing.T) {
	t.Helper()
	began := w.Count(`SELECT (extract(epoch FROM now()) * 1e6)::bigint`)
	testkit.Eventually(t, "a look for news", func() bool {
		var checks sync.WaitGroup
		for range 2 {
			checks.Go(func() {
				if err := w.service.Check(t.Context()); err != nil {
					t.Error(err)
				}
			})
		}
		checks.Wait()
		return !w.service.Enabled() || w.Count(`SELECT count(*) FROM postrider.mail_watch WHERE extract(epoch FROM seen_until) * 1e6 > $1::bigint`, began) > 0
	})
}

// customer is a tenant with one endpoint.
type customer struct {
	world
	t                *testing.T
	api              *testkit.Client
	receiver         *testkit.Receiver
	tenant, endpoint string
}

func (w world) customer(t *testing.T, tenant string, contacts ...string) customer {
	c := customer{world: w, t: t, api: w.For(t), receiver: testkit.NewReceiver(t, testkit.Statuses(http.StatusOK)), tenant: tenant}
	c.endpoint = c.api.Endpoint(tenant, c.receiver.URL+"/hooks", nil).Text("id")
	c.setContacts(contacts...)
	return c
}

func (c customer) setContacts(contacts ...string) {
	c.Exec(`INSERT INTO postrider.tenants (id, contacts) VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET contacts = $2`, c.tenant, append([]string{}, contacts...))
}

// settle has an event answered with a code, and waits for its delivery's status.
func (c customer) settle(code int, status string) (event string) {
	c.t.Helper()
	c.receiver.Handle(testkit.Statuses(code))
	event = c.api.Publish(c.tenant, "order.paid", `{"card": "payload-marker"}`)
	c.api.Await(event, status)
	return event
}

func (c customer) setState(state string) { c.api.Edit(c.endpoint, object{"state": state}) }

// written checks, and counts the messages that the tenant has had or is yet to get.
func (c customer) written() int {
	c.t.Helper()
	c.check(c.t)
	return c.Count(`SELECT count(*) FROM postrider.mail_messages WHERE tenant = $1`, c.tenant)
}

// awaitWritten waits until exactly n messages are written, and none of them waits.
func (c customer) awaitWritten(n int) {
	c.t.Helper()
	testkit.Eventually(c.t, "the messages", func() bool {
		return c.written() >= n && c.Count(`SELECT count(*) FROM postrider.mail_messages WHERE tenant = $1 AND waiting`, c.tenant) == 0
	})
	testkit.Equal(c.t, "the messages written", c.written(), n)
}

// pass makes time go by for the tenant's limits.
func (c customer) pass(span string) {
	c.Exec(`
		WITH topics AS (
			UPDATE postrider.mail_topics SET spent_until = spent_until - $2::interval, dead_next_at = dead_next_at - $2::interval WHERE tenant = $1)
		UPDATE postrider.mail_recipients SET next_at = next_at - $2::interval WHERE tenant = $1`, c.tenant, span)
}

// retryNow ends the wait of every message that is to be tried again.
func (w world) retryNow() {
	w.Exec(`
		WITH due AS (UPDATE postrider.river_job SET scheduled_at = now() WHERE kind = 'mail' AND state = 'available')
		SELECT pg_notify('postrider.river_insert', '{"queue": "mail"}')`)
}
