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
