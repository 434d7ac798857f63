package delivery_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/node"
	"example.com/postrider/internal/pg/db"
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

// counted counts queries.
type counted struct {
	db.Querier
	queries int
}

func (c *counted) Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error) {
	c.queries++
	return c.Querier.Query(ctx, sql, args...)
}

func TestALongListOfTypesIsReadAgainOnlyWhenItChanges(t *testing.T) {
	t.Parallel()
	app := kit.Start(t, apiOnly)
	long := func(lead string) kit.Object {
		types := make([]string, 500)
		for i := range types {
			types[i] = fmt.Sprintf("%s.%0100d", lead, i)
		}
		return kit.Object{"event_types": append(types[1:], lead+".paid")}
	}
	s := subscribe(app, kit.Statuses(200), long("invoice"))
	var reader endpoints.RouteReader
	expect := func(when string, queries int, wanted, unwanted string) {
		t.Helper()
		from := &counted{Querier: app.DB}
		routes, err := reader.Read(t.Context(), from, []string{s.tenant})
		kit.Must(t, err)
		at := slices.IndexFunc(routes.ByTenant[s.tenant], func(r endpoints.Route) bool { return r.ID.String() == s.id })
		route := routes.ByTenant[s.tenant][at]
		kit.Equal(t, "queries "+when, from.queries, queries)
		kit.Equal(t, "what it subscribes to "+when, []bool{route.Subscribes(wanted), route.Subscribes(unwanted)}, []bool{true, false})
		kit.Equal(t, "its patterns are counted "+when, route.Bytes() > 50_000, true)
	}
	expect("at first", 2, "invoice.paid", "order.paid")
	app.Endpoint(s.tenant, s.URL, nil)
	expect("beside a new endpoint", 1, "invoice.paid", "order.paid")
	app.Edit(s.id, long("order"))
	expect("after an edit", 2, "order.paid", "invoice.paid")
}
