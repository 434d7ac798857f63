package node_test

import (
	"errors"
	"testing"
	"time"

	"example.com/postrider/delivery/outbox"
	"example.com/postrider/delivery/publish"
	"example.com/postrider/delivery/resend"
	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/auth/users"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/node"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/retention"
	kit "example.com/postrider/internal/test/testkit"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/problem"
)

// startWithResends also returns the service as the pages call it, for the actors and options that the API has no way to give.
func startWithResends(t *testing.T) (*kit.App, *resend.Service) {
	var config *node.Config
	app := kit.Start(t, func(c *node.Config) { config = c })
	pools, err := db.Open(t.Context(), config.Database)
	kit.Must(t, err)
	t.Cleanup(pools.Close)
	lanes, err := queue.NewStore(pools, config.Log)
	kit.Must(t, err)
	store := endpoints.NewStore(pools, lanes, config.Vault, config.Endpoints)
	return app, resend.New(pools, lanes, store, outbox.NewMover(pools, nil, nil, config.Log), nil, config.Backlog, 1)
}

func idOf[K ids.Kind](t *testing.T, into *ids.ID[K], text string) ids.ID[K] {
	kit.Must(t, into.UnmarshalText([]byte(text)))
	return *into
}

func codeOf[T any](_ T, err error) string {
	if refusal, ok := errors.AsType[*problem.Error](err); ok {
		return refusal.Code
	}
	if err != nil {
		return err.Error()
	}
	return ""
}

func TestRecallsAndRecoveriesFromThePages(t *testing.T) {
	t.Parallel()
	app, resends := startWithResends(t)
	ctx := t.Context()
	admin, support := users.User{Name: "ann", Role: users.Admin}.Actor(), users.User{Name: "sam", Role: users.Support}.Actor()
	customer := access.Actor{Name: "portal:", Reach: access.Customer("acme").WithURLTokens(), Subscriber: true}
	endpoint := idOf(t, new(ids.Endpoint), app.Endpoint("acme", kit.NewReceiver(t, kit.Statuses(200, 400)).URL, nil).Text("id"))
	event := app.Publish("acme", "a", "1")
	arrived := idOf(t, new(ids.Delivery), app.Await(event, "delivered").Text("id"))
	dead := idOf(t, new(ids.Delivery), app.Await(app.Publish("acme", "a", "2"), "dead").Text("id"))

	acme := resend.EventSelection{Tenant: "acme"}
	preview, err := resends.Recall(ctx, admin, acme, resend.Options{DryRun: true})
	kit.Must(t, err)
	for range 3 {
		app.Await(app.Publish("acme", "later", "3"), "dead")
	}
	stale := resend.Options{Shown: &resend.Shown{At: time.Now(), Total: preview.Total}}
	kit.Equal(t, "confirming fewer than match", codeOf(resends.Recall(ctx, admin, acme, stale)), "selection_changed")
	recall, err := resends.Recall(ctx, admin, acme, resend.Options{Shown: &resend.Shown{At: preview.CreatedAt, Total: preview.Total}})
	kit.Must(t, err)
	kit.Equal(t, "events recalled", recall.Events, 2)

	kit.Equal(t, "a customer's resend of a dead letter", codeOf(resends.Resend(ctx, customer, dead, "")), "not_found")
	kit.Equal(t, "support's resend of a dead letter", codeOf(resends.Resend(ctx, support, dead, "")), "forbidden")
	picked := resend.Selection{IDs: []ids.Delivery{arrived, dead}}
	for by, want := range map[*access.Actor]resend.Matched{&customer: {}, &support: {Unsendable: 2}} {
		kit.Equal(t, "a resend of what arrived", codeOf(resends.Resend(ctx, *by, arrived, "")), "forbidden")
		kit.Equal(t, "a try", codeOf(resends.Try(ctx, *by, arrived, "")), "forbidden")
		run, err := resends.ResendAll(ctx, *by, picked, resend.Options{})
		kit.Must(t, err)
		kit.Equal(t, by.Name+"'s matches", run.Matched, want)
	}
	kit.Must(t, publish.CheckRecall(ctx, app.DB, support, idOf(t, new(ids.Event), event), []byte(`"corrected"`)))
	kit.Equal(t, "an admin's resend", codeOf(resends.Resend(ctx, admin, dead, "")), "")

	// Two pages differ in their time, and still start one recovery.
	runs := make(chan resend.Run)
	for _, since := range []string{"2020-01-01T00:00:00Z", "2021-01-01T00:00:00Z"} {
		go func() {
			run, _ := resends.Recover(ctx, support, endpoint, resend.Recovery{Since: since, Alone: true}, resend.Options{Rate: new(0.01)})
			runs <- run
		}()
	}
	one, other := <-runs, <-runs
	kit.Equal(t, "the other page's run", other.ID, one.ID)
	kit.Equal(t, "only one was started", one.AlreadyRunning, !other.AlreadyRunning)

	// A recall's row goes with its event, and a pause long after its end.
	for _, days := range []int{399, 401} {
		app.Exec(`INSERT INTO postrider.pauses (id, type, created_by, created_at, ended_at)
			VALUES (gen_random_uuid(), '*', 'ann', '2000-01-01', now() - make_interval(days => $1))`, days)
	}
	cleaner := retention.NewCleaner(app.DB, retention.Policy{History: time.Millisecond})
	kit.Eventually(t, "retention to take the event that arrived", func() bool {
		kit.Must(t, cleaner.Run(ctx))
		return app.Do("GET", "/v1/events/"+event, nil).Status == 404
	})
	kit.Equal(t, "recalled events", app.Count(`SELECT count(*) FROM postrider.recalled_events`), 1)
	kit.Equal(t, "pauses", app.Count(`SELECT count(*) FROM postrider.pauses`), 1)
}
