package delivery_test

import (
	"net/http"
	"testing"
	"time"

	"example.com/postrider/internal/node"
	kit "example.com/postrider/internal/test/testkit"
)

// startWithoutLingering returns a node whose lanes sleep as soon as they have
// sent one event, because a hung lane takes a quarter of its places.
func startWithoutLingering(t *testing.T) *kit.App {
	app := kit.Start(t, func(c *node.Config) { c.Delivery.Lanes = 6 })
	hung := subscribe(app, kit.Hang, kit.Object{"timeout": "60s"})
	hung.publish()
	hung.awaitOpen(1)
	return app
}

// servedBySpares wants fewer new jobs than half of the wake-ups. Without spares each
// gets one. With them the first does, and any that the sweep happens to see first.
func servedBySpares(t *testing.T, app *kit.App, wakeUps int) {
	t.Helper()
	if jobs := app.Count(`SELECT count(*) - 1 FROM postrider.river_job WHERE kind = 'lane'`); jobs >= wakeUps/2 {
		t.Errorf("%d wake-ups took %d jobs", wakeUps, jobs)
	}
}

func TestASpareJobServesOtherLanes(t *testing.T) {
	t.Parallel()
	const lanes = 20
	app := startWithoutLingering(t)
	for range lanes {
		s := subscribe(app, kit.Statuses(200), nil)
		event := s.publish()
		app.Await(event, "delivered")
		s.awaitSleep()
		kit.Equal(t, "arrivals", s.arrived(), []string{event})
	}
	servedBySpares(t, app, lanes)
}

func TestASpareJobKeepsAWaitingRetry(t *testing.T) {
	t.Parallel()
	const lanes = 10
	app := startWithoutLingering(t)
	for range lanes {
		s := subscribe(app, kit.Statuses(500, 200), kit.Object{"retry": distantRetries})
		app.AwaitAttempts(s.publish(), 1)
		s.awaitSleep()
		app.Await(s.publish(), "delivered")
		s.awaitSleep()
	}
	kit.Equal(t, "lanes that will wake for the retry", app.Count(`SELECT count(wake_at) FROM postrider.lanes`), lanes)
	servedBySpares(t, app, 2*lanes)
}

func TestSpareJobsLeaveRoomForLanesWokenElsewhere(t *testing.T) {
	t.Parallel()
	worker := kit.Start(t, func(c *node.Config) { c.Delivery.Lanes = 2 })
	api := kit.Start(t, apiOnly, kit.OnDatabase(worker.DatabaseURL))
	var near []*subscriber
	for range 6 {
		near = append(near, subscribe(worker, kit.Statuses(200), nil))
	}
	keepBusy := func() {
		for _, s := range near {
			s.publish()
		}
	}
	keepBusy()
	far := subscribe(api, kit.Statuses(200), nil)
	far.publish()
	kit.Eventually(t, "the other node's event", func() bool {
		keepBusy()
		return len(far.Arrivals()) == 1
	})
}

func TestASpareJobDoesNotCrowdOutALane(t *testing.T) {
	t.Parallel()
	api := kit.Start(t, apiOnly)
	kit.Start(t, workerOnly, kit.OnDatabase(api.DatabaseURL), func(c *node.Config) { c.Delivery.Lanes = 4 })
	hang := func(handler http.HandlerFunc) *subscriber {
		s := subscribe(api, handler, kit.Object{"timeout": "60s"})
		s.publish()
		s.awaitOpen(1)
		return s
	}
	first := hang(inTurn(kit.Hang, kit.Statuses(200)))
	spare := subscribe(api, slowly(1200*time.Millisecond, kit.Statuses(200)), nil) // until the first is past its shortest turn
	api.Await(spare.publish(), "delivered")
	spare.awaitSleep()
	hang(kit.Hang)
	hang(kit.Hang)
	// A lane that was made to hand over would send nothing until its open request had ended.
	api.Await(first.publish(), "delivered")
	kit.Equal(t, "attempts that have ended", api.Count(`SELECT count(*) FROM postrider.attempts`), 2)
}
