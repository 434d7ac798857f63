package client_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"example.com/postrider/client"
	"example.com/postrider/internal/node"
	"example.com/postrider/internal/test/testkit"
)

const publishSQL = `SELECT postrider.publish(tenant => $1, type => $2, payload => $3, idempotency_key => $4,
	expires_at => $7, deliver_at => $6, ordering_key => $5)`

func publishBySQL(t *testing.T, app *testkit.App, e client.Event) error {
	orNull := func(at time.Time) *time.Time {
		if at.IsZero() {
			return nil
		}
		return &at
	}
	_, err := app.DB.Exec(t.Context(), publishSQL, e.Tenant, e.Type, string(e.Payload), e.IdempotencyKey, e.OrderingKey, orNull(e.DeliverAt), orNull(e.ExpiresAt))
	return err
}

func awaitOutbox(t *testing.T, app *testkit.App) {
	t.Helper()
	testkit.Eventually(t, "an empty outbox", func() bool { return app.Count(`SELECT count(*) FROM postrider.outbox`) == 0 })
	testkit.Equal(t, "refusals", app.Get("/v1/refusals").List("data"), nil)
}

// fieldAtFault is the field that a refusal of a value names, by HTTP or by SQL.
func fieldAtFault(err error) string {
	if refusal, ok := errors.AsType[*client.Error](err); ok && refusal.Status == 422 {
		return refusal.Field
	}
	if fault, ok := errors.AsType[*pgconn.PgError](err); ok && fault.Code == "22023" {
		return strings.Fields(fault.Message)[0]
	}
	return fmt.Sprintf("none, in the error %v", err)
}

func TestEveryWayInHasTheSameRulesForKeysAndTimes(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	c := connect(t, app.BaseURL, testkit.AdminKey)
	now := time.Now().In(time.FixedZone("", 5*3600+1800)).Truncate(time.Microsecond)
	days := func(n int) time.Time { return now.AddDate(0, 0, n) }
	for way, publish := range map[string]func(client.Event) error{
		"single": func(e client.Event) error {
			_, err := c.Publish(t.Context(), e)
			return err
		},
		"batch": func(e client.Event) error {
			results, _ := c.PublishBatch(t.Context(), []client.Event{e})
			return results[0].Err
		},
		"SQL": func(e client.Event) error { return publishBySQL(t, app, e) },
	} {
		t.Run(way, func(t *testing.T) {
			send := func(key string, e client.Event) error {
				e.Tenant, e.Type, e.IdempotencyKey, e.Payload = way, "a", key, []byte("{}")
				return publish(e)
			}
			for name, bad := range map[string]struct {
				field string
				event client.Event
			}{
				"over a year ahead":         {"deliver_at", client.Event{DeliverAt: days(368)}},
				"never set":                 {"deliver_at", client.Event{DeliverAt: time.Unix(0, 0)}},
				"milliseconds as seconds":   {"deliver_at", client.Event{DeliverAt: time.Unix(now.UnixMilli(), 0)}},
				"expired":                   {"expires_at", client.Event{ExpiresAt: days(-1)}},
				"expired before it is due":  {"expires_at", client.Event{DeliverAt: days(2), ExpiresAt: days(1)}},
				"expired as it falls due":   {"expires_at", client.Event{DeliverAt: days(2), ExpiresAt: days(2)}},
				"over a year until expiry":  {"expires_at", client.Event{DeliverAt: days(2), ExpiresAt: days(370)}},
				"a key that is too long":    {"ordering_key", client.Event{OrderingKey: strings.Repeat("k", 256)}},
				"a key that is a paragraph": {"ordering_key", client.Event{OrderingKey: "a\nb"}},
			} {
				testkit.Equal(t, "the field at fault for "+name, fieldAtFault(send(name, bad.event)), bad.field)
			}

			first := client.Event{OrderingKey: "account-7", DeliverAt: days(360), ExpiresAt: days(720)}
			testkit.Must(t, send("key", first))
			for _, repeat := range []client.Event{{}, {OrderingKey: "other", DeliverAt: days(1)}, {ExpiresAt: days(-1)}} {
				testkit.Must(t, send("key", repeat))
			}
			awaitOutbox(t, app)
			var stored []any
			for _, e := range collect(t, c.Events(t.Context(), client.EventFilter{Tenant: way})) {
				stored = append(stored, e.OrderingKey, e.DeliverAt.UnixMicro(), e.ExpiresAt.UnixMicro())
			}
			testkit.Equal(t, "what is stored", stored, []any{first.OrderingKey, first.DeliverAt.UnixMicro(), first.ExpiresAt.UnixMicro()})
			testkit.Must(t, send("key", client.Event{ExpiresAt: days(-1)}))
			awaitOutbox(t, app)
		})
	}

	// These the client cannot write.
	for _, field := range []string{"deliver_at", "expires_at"} {
		zoneless := testkit.Object{"tenant": "a", "type": "a", "idempotency_key": "k", "payload": 1, field: days(2).Format(time.DateTime)}
		testkit.Equal(t, "at fault with no zone", app.Expect(422, "POST", "/v1/events", zoneless).Text("field"), field)
		result := app.Expect(200, "POST", "/v1/events/batch", testkit.Object{"events": []any{zoneless}}).List("results")[0]
		testkit.Equal(t, "at fault in a batch", []any{result.Int("status"), result.Object("error").Text("field")}, []any{422, field})
		for _, unreal := range []string{"infinity", "-infinity", "0001-01-01Z"} {
			_, err := app.DB.Exec(t.Context(), `SELECT postrider.publish('a', 'a', '1', 'k', `+field+` => '`+unreal+`')`)
			testkit.Equal(t, "at fault for "+unreal, fieldAtFault(err), field)
		}
	}
}

func TestAnEventThatExpiresInTheOutboxIsNoRefusal(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t, func(c *node.Config) { c.Roles.Worker = false })
	receiver := testkit.NewReceiver(t, testkit.Statuses(200))
	app.Endpoint("acme", receiver.URL, nil)
	// The function judges by the start of its transaction, so this is accepted however slow the machine is.
	app.Exec(`SELECT postrider.publish('acme', 'invoice.paid', '{}', 'brief', expires_at => now() + interval '1 microsecond')`)
	repeat := event("brief", "{}")
	repeat.ExpiresAt = time.Now().Add(-time.Hour)
	testkit.Must(t, publishBySQL(t, app, repeat))

	testkit.Start(t, testkit.OnDatabase(app.DatabaseURL))
	awaitOutbox(t, app)
	receipt, err := connect(t, app.BaseURL, testkit.AdminKey).Publish(t.Context(), repeat)
	testkit.Must(t, err)
	testkit.Equal(t, "the repeat is a duplicate", receipt.Duplicate, true)
	testkit.Equal(t, "the reason", app.Await(receipt.ID, "discarded").Text("reason"), "expired")
	testkit.Equal(t, "requests", len(receiver.Arrivals()), 0)
}
