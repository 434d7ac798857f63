package delivery_test

import (
	"crypto/rand"
	"testing"

	"example.com/postrider/internal/node"
	kit "example.com/postrider/internal/test/testkit"
)

func TestAPublishObeysAnEditMadeOnAnotherNode(t *testing.T) {
	t.Parallel()
	for name, pollOnly := range map[string]bool{"direct": false, "as behind a pooler": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			publisher := kit.Start(t, apiOnly, func(c *node.Config) { c.Database.PollOnly = pollOnly })
			editor := kit.Start(t, apiOnly, kit.OnDatabase(publisher.DatabaseURL))
			s := subscribe(editor, kit.Statuses(200), nil)
			expect := func(after string, pending, skipped int) {
				t.Helper()
				for range 2 { // the first meets routes that are out of date, the second remembered ones
					answer := publisher.Expect(202, "POST", "/v1/events",
						kit.Object{"tenant": s.tenant, "type": "invoice.paid", "payload": kit.Object{}, "idempotency_key": rand.Text()})
					const count = `SELECT count(*) FROM postrider.deliveries WHERE event_id = substr($1, 5)::uuid AND status = $2`
					kit.Equal(t, "deliveries answered after "+after, answer.Int("deliveries"), pending+skipped)
					kit.Equal(t, "pending after "+after, publisher.Count(count, answer.Text("id"), "pending"), pending)
					kit.Equal(t, "skipped after "+after, publisher.Count(count, answer.Text("id"), "skipped"), skipped)
				}
			}
			expect("creation", 1, 0)
			editor.Edit(s.id, kit.Object{"event_types": []string{"order.*"}})
			expect("new event types", 0, 0)
			editor.Edit(s.id, kit.Object{"event_types": []string{}})
			expect("all event types", 1, 0)
			editor.Edit(s.id, kit.Object{"filter": "false"})
			expect("a filter", 0, 0)
			editor.Edit(s.id, kit.Object{"filter": "true"})
			expect("another filter", 1, 0)
			s.setState("disabled")
			expect("disabling", 0, 1)
			editor.Endpoint(s.tenant, s.URL, nil)
			expect("a second endpoint", 1, 1)
			s.delete()
			expect("deletion", 1, 0)
		})
	}
}
