package delivery_test

import (
	"testing"

	kit "example.com/postrider/internal/test/testkit"
)

func TestARecallWinsOverAnAdminsRunThatBeganBeforeItsAnswer(t *testing.T) {
	t.Parallel()
	api := kit.Start(t, apiOnly)
	resendByID := func(s *subscriber, event string) kit.Object {
		return s.startRun("/v1/resends", kit.Object{"ids": []string{api.Delivery(event).Text("id")}})
	}

	// The second recall is the same request as the first, which is still running.
	repeated := subscribe(api, kit.Statuses(200), nil)
	event := repeated.publish()
	repeated.startRun("/v1/recalls", nil)
	runs := map[*subscriber]kit.Object{repeated: resendByID(repeated, event)}
	repeated.startRun("/v1/recalls", nil)

	// This recall has listed its event, and waits for the lane's row.
	slow := subscribe(api, kit.Statuses(200), nil)
	event = slow.publish()
	lock, err := kit.Connect(t, api.DatabaseURL).Begin(t.Context())
	kit.Must(t, err)
	_, err = lock.Exec(t.Context(), `SELECT FROM postrider.lanes FOR UPDATE`)
	kit.Must(t, err)
	answered := make(chan struct{})
	go func() {
		defer close(answered)
		slow.startRun("/v1/recalls", nil)
	}()
	kit.Eventually(t, "the recall to wait", func() bool {
		return api.Count(`SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`) > 0
	})
	runs[slow] = resendByID(slow, event)
	kit.Must(t, lock.Rollback(t.Context()))
	<-answered

	kit.Start(t, workerOnly, kit.OnDatabase(api.DatabaseURL))
	for s, run := range runs {
		kit.Equal(t, "the resend", counts(awaitDone(api, run), "total", "changed"), []int{1, 0})
		s.awaitCount("discarded", 1)
		kit.Equal(t, "arrivals", len(s.Arrivals()), 0)
	}
}
