package cli_test

import (
	"regexp"
	"strings"
	"testing"

	"example.com/postrider/internal/test/testkit"
)

func TestRecallAndEraseShowWhatMatchesAndAsk(t *testing.T) {
	t.Parallel()
	app, sh := start(t)
	app.Endpoint("acme", testkit.NewReceiver(t, testkit.Statuses(200)).URL, nil)
	publish := func(key, tag string) string {
		event := testkit.Object{"tenant": "acme", "type": "a", "idempotency_key": key, "tags": []string{tag}, "payload": key}
		return app.Expect(202, "POST", "/v1/events", event).Text("id")
	}
	early := publish("early", "bad")
	app.Await(early, "delivered")
	sh.run(0, "pause")
	late, good := publish("late", "bad"), publish("ada", "good")

	const preview = "2 events would be recalled, with 1 delivery to discard and 1 already delivered."
	mentions(t, sh.run(0, "recall", "--tag", "bad", "--dry-run", "--yes").out, preview)
	mentions(t, sh.answer(1, "\n", "recall", "--tag", "bad").err, preview, "nothing was changed")
	mentions(t, sh.answer(0, "y\n", "recall", "--tag", "bda").out, "No event matches")
	mentions(t, sh.answer(1, "", "erase", "--tenant", "acme", "--since", "2020-03-04").err, "From 2020-03-04T00:00:00Z", "3 events would be erased")
	sh.run(1, "erase", good, "evt_mistyped", "--yes")
	testkit.Equal(t, "runs so far", len(sh.json("runs")), 0)

	recalled := sh.answer(0, "Y\r\n", "recall", "--tag", "bad")
	mentions(t, recalled.out, "done", "1 discarded", "1 already delivered")
	testkit.Equal(t, "the reason", app.Delivery(late).Text("reason"), "recalled")
	export := strings.Fields(regexp.MustCompile(`deliveries --recall .*`).FindString(recalled.err))
	received := sh.objects(sh.run(0, export...))
	if len(received) != 1 || received[0].Text("event_id") != early {
		t.Errorf("%q exported %v, want the delivery of %s", export, received, early)
	}
	sh.run(0, "resume")
	app.Await(good, "delivered")

	mentions(t, sh.run(0, "erase", "--tenant", "acme", "--search", "ada", "--yes").out, "done", "1 erased")
	mentions(t, sh.run(0, "erase", late, good, "--yes").err, "Only 1 of the 2 events")
	for event, status := range map[string]int{early: 200, late: 404, good: 404} {
		app.Expect(status, "GET", "/v1/events/"+event, nil)
	}
}
