package api_test

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/postrider/internal/node"
	kit "example.com/postrider/internal/test/testkit"
)

// figures are the counts of a report that can be known exactly.
type figures struct{ published, delivered, dead, attempts, failed int }

func figuresOf(row kit.Object) figures {
	return figures{row.Int("published"), row.Int("delivered"), row.Int("dead"), row.Int("attempts"), row.Int("failed_attempts")}
}

func (f *figures) add(more figures) {
	*f = figures{f.published + more.published, f.delivered + more.delivered, f.dead + more.dead, f.attempts + more.attempts, f.failed + more.failed}
}

func TestStatisticsAgreeWithALedgerAfterRetention(t *testing.T) {
	t.Parallel()
	app := startSending(t)
	// An event's type is the answers that its delivery gets, in turn.
	var mu sync.Mutex
	tries := map[string]int{}
	receiver := kit.NewReceiver(t, func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		delivery, answers := r.URL.Path+r.Header.Get("Webhook-Id"), strings.Split(r.Header.Get("X-Event-Type"), ".")
		if status, err := strconv.Atoi(answers[min(tries[delivery], len(answers)-1)]); err == nil {
			w.WriteHeader(status)
		}
		tries[delivery]++
	})
	fates := []struct {
		answers string
		figures
	}{{"200", figures{1, 1, 0, 1, 0}}, {"204", figures{1, 1, 0, 1, 0}}, {"409", figures{1, 1, 0, 1, 0}}, {"400", figures{1, 0, 1, 1, 1}}}
	settings := kit.Object{"retry": kit.Object{"initial_delay": "100ms", "max_attempts": 2}}
	endpoints := map[string][]string{"lonely": nil}
	for i, tenant := range []string{"acme", "acme", "globex"} {
		endpoints[tenant] = append(endpoints[tenant], app.Endpoint(tenant, fmt.Sprint(receiver.URL, "/", i), settings).Text("id"))
	}

	ledger := map[string]*figures{}
	note := func(f figures, queries ...string) {
		for _, query := range queries {
			if ledger[query] == nil {
				ledger[query] = new(figures)
			}
			ledger[query].add(f)
		}
	}
	publish := func(tenant, answers string, each figures) string {
		body := event(kit.Object{"tenant": tenant, "type": answers})
		id := app.Expect(202, "POST", "/v1/events", body).Text("id")
		app.Expect(200, "POST", "/v1/events", body) // A repeat is no event.
		note(figures{published: 1}, "", "tenant="+tenant)
		for _, endpoint := range endpoints[tenant] {
			note(each, "endpoint="+endpoint)
			each := each
			each.published = 0
			note(each, "", "tenant="+tenant)
		}
		return id
	}
	dice := rand.New(rand.NewPCG(1, 2))
	for range 60 {
		fate := fates[dice.IntN(len(fates))]
		publish([]string{"acme", "globex", "lonely"}[dice.IntN(3)], fate.answers, fate.figures)
	}
	app.Await(publish("globex", "500.200", figures{1, 1, 0, 2, 1}), "delivered")
	app.Await(publish("globex", "500", figures{1, 0, 1, 2, 2}), "dead")
	resent := publish("globex", "400.200", figures{1, 1, 1, 2, 1})
	app.Expect(202, "POST", "/v1/deliveries/"+app.Await(resent, "dead").Text("id")+"/resend", kit.Object{})
	app.Expect(202, "POST", "/v1/endpoints/"+endpoints["globex"][0]+"/test", kit.Object{})
	settled := func() bool {
		return app.Count(`SELECT count(*) FROM postrider.deliveries WHERE status = 'pending'`) == 0
	}
	kit.Eventually(t, "every delivery's end", settled)
	// This one dies without an attempt.
	app.Edit(endpoints["globex"][0], kit.Object{"state": "paused"})
	publish("globex", "200", figures{1, 0, 1, 0, 0})
	app.Expect(204, "DELETE", "/v1/endpoints/"+endpoints["globex"][0], nil)
	kit.Eventually(t, "the deleted endpoint's backlog", settled)

	compare := func(when string) {
		for query, want := range ledger {
			for _, interval := range []string{"hour", "day"} {
				report, sum := app.Get("/v1/stats?interval="+interval+"&"+query), figures{}
				for _, row := range report.List("data") {
					sum.add(figuresOf(row))
				}
				kit.Equal(t, fmt.Sprintf("%s, by %s, %q", when, interval, query), []figures{sum, figuresOf(report.Object("total"))}, []figures{*want, *want})
			}
		}
	}
	compare("at once")
	kit.Start(t, kit.OnDatabase(app.DatabaseURL), func(c *node.Config) { c.Retention.History, c.Retention.Dead = time.Millisecond, time.Millisecond })
	app.Node.Stop() // Its chores would keep the events.
	app = startSending(t, kit.OnDatabase(app.DatabaseURL), func(c *node.Config) { c.Roles.Worker = false })
	kit.Eventually(t, "retention and the fold", func() bool {
		return app.Count(`SELECT (SELECT count(*) FROM postrider.events) + (SELECT count(*) FROM postrider.stats_changes)`) == 0
	})
	compare("after retention")

	reader := newKey(app.Client, kit.Object{"name": "theirs", "scopes": []string{"read"}, "tenant": "lonely"})
	kit.Equal(t, "what a customer learns of events that it was not sent", figuresOf(reader.Get("/v1/stats").Object("total")), figures{})
	app.Expect(204, "DELETE", "/v1/tenants/acme", nil)
	kit.Equal(t, "an erased tenant's rows", app.Count(`SELECT count(*) FROM postrider.stats WHERE tenant = 'acme'`), 0)
}

func TestStatisticsOfThePast(t *testing.T) {
	t.Parallel()
	app := start(t)
	id := app.Endpoint("acme", nowhere, nil).Text("id")
	app.Exec(`UPDATE postrider.stats_start SET at = now() - interval '2 years'`)
	day := time.Now().UTC().AddDate(-1, 0, 0).Truncate(24 * time.Hour)
	// A hundred deliveries, answered in 1 to 100 ms, in each of these moments.
	for _, at := range []time.Time{day.Add(-time.Microsecond), day, day.Add(5*time.Hour + 59*time.Minute), day.AddDate(0, -2, 0)} {
		app.Exec(`
			INSERT INTO postrider.stats_changes SELECT $1, array_agg('acme'::text), array_agg(right($2, 32)::uuid), array_agg(8 + 32 + 128), array_agg(ms)
			FROM generate_series(1, 100) AS ms`, at, id)
	}
	span := "&since=" + day.Format(time.DateOnly) + "&until=" + day.AddDate(0, 0, 1).Format(time.DateOnly)

	rows := app.Get("/v1/stats?tenant=acme&interval=hour" + span).List("data")
	kit.Equal(t, "the hours", len(rows), 24)
	has(t, "the sixth hour", rows[5], kit.Object{"start": day.Add(5 * time.Hour).Format(time.RFC3339), "delivered": 100.0})
	has(t, "an empty hour", rows[6], kit.Object{"delivered": 0.0, "answer_p50_ms": nil})
	for name, exact := range map[string]int{"answer_p50_ms": 50, "answer_p95_ms": 95, "answer_p99_ms": 99} {
		if got := rows[5].Int(name); got < exact || got > exact*119/100 {
			t.Errorf("%s is %d, and was really %d", name, got, exact)
		}
	}

	table, err := csv.NewReader(strings.NewReader(string(app.Do("GET", "/v1/stats?format=csv&endpoint="+id+span, nil).Body))).ReadAll()
	kit.Must(t, err)
	kit.Equal(t, "the CSV's rows", len(table), 2)
	kit.Equal(t, "the CSV's first cells", []string{table[0][2], table[1][0], table[1][2]}, []string{"delivered", day.Format(time.RFC3339), "200"})

	kit.Equal(t, "the deliveries of the last 13 months", app.Get("/v1/stats?since=2001-01-01").Object("total").Int("delivered"), 300)
	refused(t, app.Do("GET", "/v1/stats?tenant=acne", nil), 404, "not_found", `there is no tenant "acne"`)
	kit.Equal(t, "the rows of the future", len(app.Get("/v1/stats?since=2999-01-01").List("data")), 0)
	for _, wrong := range []string{"interval=week", "since=lately", "endpoint=acme", "format=xml"} {
		app.Expect(422, "GET", "/v1/stats?"+wrong, nil)
	}
}
