package delivery_test

import (
	"slices"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"example.com/postrider/internal/node"
	kit "example.com/postrider/internal/test/testkit"
)

func TestAStopWaitsForASlowLastAttempt(t *testing.T) {
	t.Parallel()
	app := kit.Start(t)
	s := subscribe(app, slowly(300*time.Millisecond, kit.Statuses(200)), kit.Object{"retry": quickRetries(1), "max_concurrency": 1})
	events := s.publishMany(2)
	s.Await(1)
	app.Stop()
	kit.Equal(t, "deliveries stored by the stop", s.count("delivered"), len(s.Arrivals()))
	kit.Equal(t, "leases left", app.Count(`SELECT count(*) FROM postrider.nodes`), 0)

	kit.Start(t, kit.OnDatabase(app.DatabaseURL))
	s.awaitCount("delivered", 2)
	kit.Equal(t, "arrivals", s.arrived(), events)
}

func TestAnAttemptThatWeCutShortCostsNothing(t *testing.T) {
	t.Parallel()
	for name, stop := range map[string]bool{"by a stop": true, "by a lost lease": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app := kit.Start(t, func(c *node.Config) { c.Delivery.StopTimeout = 50 * time.Millisecond })
			s := subscribe(app, inTurn(kit.Hang, kit.Statuses(409)), kit.Object{"retry": quickRetries(1), "timeout": "60s"})
			event := s.publish()
			s.Await(1)
			if stop {
				app.Stop()
				app = kit.Start(t, kit.OnDatabase(app.DatabaseURL))
			} else {
				app.Exec(`UPDATE postrider.nodes SET expires_at = now() - interval '1 minute'`)
			}
			kit.Equal(t, "suspect", app.Await(event, "delivered")["suspect"], any(false))
			kit.Eventually(t, "the interrupted attempt to show", func() bool {
				return slices.ContainsFunc(app.Delivery(event).List("attempts"), func(a kit.Object) bool { return a["cause"] == "interrupted" })
			})
		})
	}
}

func TestTwoWorkersStartAtOnceOverABacklog(t *testing.T) {
	t.Parallel()
	api := kit.Start(t, apiOnly)
	s := subscribe(api, kit.Statuses(200), nil)
	for range 9 {
		api.Endpoint(s.tenant, s.URL, nil)
	}
	s.publishMany(20)
	kit.Equal(t, "requests from an API node", len(s.Arrivals()), 0)

	var workers [2]*kit.App
	var starting sync.WaitGroup
	for i := range workers {
		starting.Go(func() { workers[i] = kit.Start(t, workerOnly, kit.OnDatabase(api.DatabaseURL)) })
	}
	starting.Wait()
	kit.Eventually(t, "every delivery", func() bool {
		return api.Count(`SELECT count(*) FROM postrider.deliveries WHERE status = 'delivered'`) == 200
	})
	for _, worker := range workers {
		worker.Get("/readyz")
		worker.Expect(404, "GET", "/v1/events", nil)
		worker.Stop()
	}
	kit.Equal(t, "requests", len(s.Arrivals()), 200)
}

func TestConcurrencyHoldsWhileALaneChangesNodes(t *testing.T) {
	t.Parallel()
	first := kit.Start(t)
	gate := newTurnstile()
	s := subscribe(first, slowly(20*time.Millisecond, gate.handle), kit.Object{"max_concurrency": 3, "timeout": "60s"})
	events := s.publishMany(15)
	s.awaitOpen(3)
	s = s.through(kit.Start(t, kit.OnDatabase(first.DatabaseURL)))
	events = append(events, s.publishMany(15)...)

	close(gate)
	first.Stop()
	s.awaitCount("delivered", 30)
	kit.Equal(t, "most open", s.mostOpen(), 3)
	kit.Equal(t, "arrivals", slices.Sorted(slices.Values(s.arrived())), slices.Sorted(slices.Values(events)))
}

func TestWorkReachesALaneOnAnotherNode(t *testing.T) {
	t.Parallel()
	for name, pollOnly := range map[string]bool{"listening": false, "poll only": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			mode := func(c *node.Config) { c.Database.PollOnly = pollOnly }
			api := kit.Start(t, apiOnly, mode)
			kit.Start(t, workerOnly, mode, kit.OnDatabase(api.DatabaseURL))
			// The open request keeps the lane running, so only a nudge can tell it of the rest.
			s := subscribe(api, inTurn(kit.Hang, kit.Statuses(500, 200)), kit.Object{"retry": quickRetries(2), "timeout": "60s"})
			open := s.publish()
			s.Await(1)
			api.Await(s.publish(), "delivered")
			api.Edit(s.id, kit.Object{"url": s.URL + "/new"})
			api.Await(s.publish(), "delivered")
			kit.Equal(t, "target", s.Arrivals()[3].Target, "/new")
			kit.Equal(t, "finished attempts of the first", api.Delivery(open).Int("attempt_count"), 0)

			kit.Eventually(t, "connections to listen, or none", func() bool {
				listening := api.Count(`SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND query ILIKE 'LISTEN %'`)
				return (listening == 0) == pollOnly
			})
		})
	}
}

func TestTheSweepRescuesLanes(t *testing.T) {
	t.Parallel()
	app := kit.Start(t, apiOnly)
	lost, orphaned := subscribe(app, kit.Statuses(409), nil), subscribe(app, kit.Statuses(409), nil)
	neverSent, maybeSent := lost.publish(), orphaned.publish()
	app.Exec(`DELETE FROM postrider.river_job`)
	app.Exec(`UPDATE postrider.lanes SET state = 'running', node_id = gen_random_uuid() WHERE endpoint_id = $1`, orphaned.uuid())

	kit.Start(t, workerOnly, kit.OnDatabase(app.DatabaseURL))
	kit.Equal(t, "suspect after a lost job", app.Await(neverSent, "delivered")["suspect"], any(true))
	kit.Equal(t, "suspect after a node died", app.Await(maybeSent, "delivered")["suspect"], any(false))
	kit.Equal(t, "suspect if published later", app.Await(orphaned.publish(), "delivered")["suspect"], any(true))
}

func TestASleepingLaneIsWoken(t *testing.T) {
	t.Parallel()
	together(t, kit.Start(t), map[string]story{
		"by an event": func(_ *testing.T, app *kit.App) {
			s := subscribe(app, kit.Statuses(200), nil)
			s.publish()
			s.awaitSleep()
			app.Await(s.publish(), "delivered")
		},
		"by its retry": func(_ *testing.T, app *kit.App) {
			s := subscribe(app, inTurn(retryAfter(429, "4"), kit.Statuses(200)), nil)
			event := s.publish()
			s.awaitSleep()
			app.Await(event, "delivered")
		},
	})
}

// Not parallel, as it looks at the whole process.
func TestAStoppedNodeLeavesNoGoroutine(t *testing.T) {
	database := kit.Database(t)
	before := goleak.IgnoreCurrent()
	t.Run("node", func(t *testing.T) {
		app := kit.Start(t, kit.OnDatabase(database))
		s := subscribe(app, kit.Statuses(500, 200), kit.Object{"retry": quickRetries(2)})
		s.publishMany(5)
		s.awaitCount("delivered", 5)
	})
	defer goleak.VerifyNone(t, before) // to name them, if the wait fails
	kit.Eventually(t, "the goroutines to end", func() bool { return goleak.Find(before) == nil })
}
