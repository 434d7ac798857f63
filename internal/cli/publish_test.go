package cli_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/postrider/internal/test/testkit"
)

const oneEvent = `{"tenant":"acme","type":"a","idempotency_key":"1","payload":{"z":1.10, "a":"<&>"}}` + "\n"

func TestPublishNamesRefusalsAndIsSafeToRunTwice(t *testing.T) {
	t.Parallel()
	app, sh := start(t)
	file := filepath.Join(t.TempDir(), "events.jsonl")
	testkit.Must(t, os.WriteFile(file, []byte("\ufeff"+oneEvent+`
{"tenant":"acme","type":"a","idempotency_key":"2","payload":
{"tenant":"acme","type":"a","idempotency_key":"1","payload":3}
{"tenant":"acme","type":"a","payload":4}
{"type":"a","idempotency_key":"5","payload":5}`), 0o600))

	first := sh.run(1, "publish", file, "--tenant", "other", "--batch-size", "2")
	mentions(t, first.out, "2 published, 0 already published, 3 refused")
	mentions(t, first.err, "line 3: not valid JSON", "line 4: ", "idempotency_key_reused", "line 5: idempotency_key is required")

	again := sh.objects(sh.run(1, "publish", file, "--tenant", "other", "--json"))
	var got []string
	for _, o := range again {
		got = append(got, fmt.Sprint(o.Int("line"), " ", o["duplicate"] == true, " ", o.Object("error").Text("code")))
	}
	testkit.Equal(t, "the second run", got, []string{
		"1 true ", "3 false unreadable_event", "4 false idempotency_key_reused", "5 false idempotency_key_required", "6 true ",
	})
	testkit.Equal(t, "events", app.Count("SELECT count(*) FROM postrider.events"), 2)
	testkit.Equal(t, "the payload", string(app.Do("GET", "/v1/events/"+again[0].Text("id")+"/payload", nil).Body), `{"z":1.10, "a":"<&>"}`)

	derive := []string{"publish", "-", "--tenant", "acme", "--type", "a", "--derive-keys"}
	mentions(t, sh.pipe(0, `[{"payload":[1,2]},{"payload":[2,1]},{"payload":[1,2]}]`, derive...).out, "2 published, 1 already")
	mentions(t, sh.pipe(1, `{"payload":[1, 2]}`, derive...).out, "0 published")
}

func TestPublishSendsFromAnOpenPipeAndStopsOnASignal(t *testing.T) {
	t.Parallel()
	app, sh := start(t)
	in, feed := io.Pipe()
	defer feed.Close()
	ctx, interrupt := context.WithCancel(t.Context())
	ended := make(chan output, 1)
	go func() { ended <- sh.exec(ctx, in, "publish") }()
	fmt.Fprint(feed, oneEvent)
	testkit.Eventually(t, "the event", func() bool { return app.Count("SELECT count(*) FROM postrider.events") == 1 })
	interrupt()
	testkit.Equal(t, "the exit code", (<-ended).code, 130)
}

func TestPublishStopsWhenTheServerStaysBusy(t *testing.T) {
	t.Parallel()
	server := testkit.NewReceiver(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"failed":1,"results":[{"status":429,"error":{"detail":"the backlog is full"}}]}`)
	})
	got := shell{t, server.URL, "key"}.pipe(5, "\n"+strings.Repeat(oneEvent, 3), "publish", "--batch-size", "1", "--retries", "1")
	mentions(t, got.err, "Trying again", "stopped at line 2", "the backlog is full")
	testkit.Equal(t, "requests", len(server.Arrivals()), 2)
}

func TestPublishTakesKeysAndTimesFromTheFileOrTheFlags(t *testing.T) {
	t.Parallel()
	app, sh := start(t)
	app.Endpoint("acme", testkit.NewReceiver(t, testkit.Statuses(http.StatusOK)).URL, nil)
	day := time.Now().AddDate(0, 0, 7).Format(time.DateOnly)
	file := strings.ReplaceAll(`{"idempotency_key":"own","payload":1,"tags":["t"],"ordering_key":"own","deliver_at":"DAY 10:00+02:00","expires_at":"DAYT09:00:00Z"}
{"idempotency_key":"bare","payload":2,"correlation_id":"c","deliver_at":null,"expires_at":""}
{"idempotency_key":"no zone","payload":3,"deliver_at":"DAYT10:00:00"}
{"idempotency_key":"never set","payload":4,"expires_at":"0001-01-01T00:00:00Z"}
{"idempotency_key":"too soon","payload":5,"expires_at":"DAYT11:00:00Z"}
{"idempotency_key":"a number","payload":6,"deliver_at":1800000000}`, "DAY", day)
	publish := []string{"publish", "--tenant", "acme", "--type", "a", "--ordering-key", "flag", "--deliver-at", day + "T12:00Z", "--expires-at", day + "T13:00Z"}

	got := sh.pipe(1, file, publish...)
	mentions(t, got.out, "2 published, 0 already published, 4 refused")
	mentions(t, got.err, "line 3: deliver_at is", "which has no zone", "line 4: expires_at is", "line 5: expires_at is", "line 6: deliver_at must be")
	noZone := sh.objects(sh.pipe(1, file, append(publish, "--json")...))[2]
	testkit.Equal(t, "a refusal as JSON", fmt.Sprint(noZone["idempotency_key"], noZone.Object("error").Int("status"), noZone.Object("error")["field"]), "no zone422deliver_at")
	mentions(t, sh.pipe(80, file, "publish", "--deliver-at", day+"T12:00").err, "--deliver-at", "has no zone")

	own, bare := []any{"own", day + "T08:00:00Z", day + "T09:00:00Z"}, []any{"flag", day + "T12:00:00Z", day + "T13:00:00Z"}
	for filter, want := range map[string][]any{"--tag=t": own, "--ordering-key=own": own, "--correlation-id=c": bare} {
		var found []any
		for _, d := range sh.json("deliveries", filter) {
			found = append(found, d["ordering_key"], d["deliver_at"], d["expires_at"])
		}
		testkit.Equal(t, "the deliveries with "+filter, found, want)
	}
}
