package node_test

import (
	"fmt"
	"net/http"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"example.com/postrider/internal/retention"
	kit "example.com/postrider/internal/test/testkit"
)

func TestAttemptsShareWhatRepeatsAndShowAllOfIt(t *testing.T) {
	t.Parallel()
	app := kit.Start(t)
	var sent atomic.Pointer[kit.Object]
	receiver := kit.NewReceiver(t, func(w http.ResponseWriter, _ *http.Request) {
		for name, value := range *sent.Load() {
			w.Header().Set(name, value.(string))
		}
	})
	endpoint := app.Endpoint("acme", receiver.URL+"/first", nil).Text("id")
	attemptOf := func(event string) kit.Object { return app.Await(event, "delivered").List("attempts")[0] }

	now := time.Now().UTC()
	var events []string
	for i, date := range []string{
		now.Format(http.TimeFormat), now.Add(-time.Hour).Format(http.TimeFormat), now.AddDate(1, 0, 0).Format(http.TimeFormat),
		now.Format(time.RFC850), now.AddDate(0, 0, 1).Format("Mon") + now.Format(http.TimeFormat)[3:], "today",
	} {
		headers := kit.Object{"Date": date, "Server": `a "quoted" <é> \`, "Content-Length": "0", "X-Echo": fmt.Sprint("private-", i)}
		sent.Store(&headers)
		events = append(events, app.Publish("acme", "a", "1"))
		if got := attemptOf(events[i]).Object("response_headers"); !reflect.DeepEqual(got, headers) {
			t.Errorf("the headers are %v, want %v", got, headers)
		}
	}
	kit.Equal(t, "common parts", rows(app, "common_parts"), 1)
	kit.Equal(t, "of them with what may quote a payload", rows(app, "common_parts WHERE headers::text ~ 'private'"), 0)
	kit.Equal(t, "attempts with a copy", rows(app, "attempts WHERE url IS NOT NULL OR response_headers::text ~ 'Server'"), 0)

	app.Edit(endpoint, kit.Object{"url": receiver.URL + "/second"})
	moved := app.Publish("acme", "a", "1")
	kit.Equal(t, "the URL after an edit", attemptOf(moved).Text("url"), receiver.URL+"/second")
	kit.Equal(t, "the URL before it", attemptOf(events[0]).Text("url"), receiver.URL+"/first")

	app.Expect(204, "DELETE", "/v1/events/"+events[0]+"/payload", nil)
	kit.Equal(t, "headers after an erasure", len(attemptOf(events[0]).Object("response_headers")), 0)
	kit.Equal(t, "another's after it", len(attemptOf(events[1]).Object("response_headers")), 4)

	// A week passes, in which the first event has become a dead letter. Then one more goes to a third URL.
	app.Exec(`UPDATE postrider.common_parts SET used_at = used_at - interval '7 days'`)
	app.Exec(`UPDATE postrider.deliveries SET status = 'dead', reason = 'erased' WHERE erased`)
	app.Edit(endpoint, kit.Object{"url": receiver.URL + "/third"})
	attemptOf(app.Publish("acme", "a", "1"))
	clean(app, retention.NewCleaner(app.DB, retention.Policy{}))
	clean(app, retention.NewCleaner(app.DB, retention.Policy{History: 30 * 24 * time.Hour}))
	kit.Equal(t, "an old attempt's URL", attemptOf(moved).Text("url"), receiver.URL+"/second")

	clean(app, retention.NewCleaner(app.DB, retention.Policy{History: time.Nanosecond}))
	kit.Equal(t, "the dead letter's URL", app.Await(events[0], "dead").List("attempts")[0].Text("url"), receiver.URL+"/first")
	kit.Equal(t, "parts that nothing uses", rows(app, "common_parts WHERE url ~ 'second'"), 0)
	kit.Equal(t, "parts that were used lately, or found in use", rows(app, "common_parts WHERE used_at > now() - interval '1 day'"), 2)
}

func TestAnEventIsFoundByTheCorrelationIDThatItWasGiven(t *testing.T) {
	t.Parallel()
	app := kit.Start(t)
	receiver := kit.NewReceiver(t, kit.Statuses(200))
	endpoint := app.Endpoint("acme", receiver.URL, kit.Object{"state": "paused"}).Text("id") // so that it is loaded from its row
	publish := func(key string, headers ...string) kit.Answer {
		return app.Do("POST", "/v1/events", kit.Object{"tenant": "acme", "type": "a", "payload": 1, "idempotency_key": key}, headers...)
	}
	given := publish("first").Header.Get("X-Correlation-Id")
	kit.Equal(t, "events that store an id", rows(app, "events WHERE correlation_id IS NOT NULL"), 0)
	publish("second", "X-Correlation-Id", given)
	publish("third")

	found := app.Get("/v1/events?correlation_id=" + given).List("data")
	kit.Equal(t, "events", len(found), 2)
	kit.Equal(t, "the first's id", found[1].Text("correlation_id"), given)
	kit.Equal(t, "deliveries", len(app.Get("/v1/deliveries?correlation_id="+given).List("data")), 2)
	kit.Equal(t, "in capitals", len(app.Get("/v1/events?correlation_id="+strings.ToUpper(given)).List("data")), 0)
	unused := strings.TrimPrefix(found[0].Text("id"), "evt_")
	unused = strings.Join([]string{unused[:8], unused[8:12], unused[12:16], unused[16:20], unused[20:]}, "-")
	kit.Equal(t, "by the id of an event that was given another", len(app.Get("/v1/events?correlation_id="+unused).List("data")), 0)

	app.Edit(endpoint, kit.Object{"state": "active"})
	carried := 0
	for _, arrival := range receiver.Await(3) {
		if arrival.Header.Get("X-Correlation-Id") == given {
			carried++
		}
	}
	kit.Equal(t, "webhooks that carry it", carried, 2)
	kit.Equal(t, "events that a recall would take", app.Expect(200, "POST", "/v1/recalls", kit.Object{"correlation_id": given, "dry_run": true}).Int("events"), 2)

	app.Exec(`SELECT postrider.publish('acme', 'a', '2', 'third', correlation_id => $1)`, given) // which reuses a key
	awaitRows(app, 1, "refusals")
	app.Expect(202, "POST", "/v1/erasures", kit.Object{"correlation_id": given})
	awaitRows(app, 1, "events")
	kit.Equal(t, "refusals after an erasure", rows(app, "refusals"), 0)
}

func TestARepeatIsKnownWhetherOrNotItsHashIsStored(t *testing.T) {
	t.Parallel()
	app := kit.Start(t)
	for _, size := range []int{10, 5000} {
		publish := func(status int, filler string) {
			app.Expect(status, "POST", "/v1/events", kit.Object{"tenant": "acme", "type": "a", "payload": strings.Repeat(filler, size), "idempotency_key": fmt.Sprint(size)})
		}
		publish(202, "a")
		publish(200, "a")
		publish(422, "b")
	}
	kit.Equal(t, "stored hashes", rows(app, "events WHERE payload_sha256 IS NOT NULL"), 1)
}

func TestALinesIndexStaysSmallWithoutAVacuum(t *testing.T) {
	t.Parallel()
	app := kit.Start(t)
	app.Exec(`ALTER TABLE postrider.deliveries SET (autovacuum_enabled = false)`)
	subscribe(app, "acme", nil, 200)
	const rounds, each = 30, 100 // which would fill 15 pages
	for round := range rounds {
		events := make([]kit.Object, each)
		for i := range events {
			events[i] = kit.Object{"tenant": "acme", "type": "a", "payload": 1, "idempotency_key": fmt.Sprint(round, "-", i)}
		}
		app.Expect(200, "POST", "/v1/events/batch", kit.Object{"events": events})
		awaitRows(app, (round+1)*each, "attempts")
	}
	if pages := app.Count(`SELECT pg_relation_size('postrider.in_line_by_seq') / 8192`); pages > 10 {
		t.Errorf("the index has %d pages", pages)
	}
}
