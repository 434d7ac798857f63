package cli_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"example.com/postrider/internal/test/testkit"
)

func TestEndpointCommands(t *testing.T) {
	t.Parallel()
	app, sh := start(t)
	receiver := testkit.NewReceiver(t, testkit.Statuses(http.StatusOK, http.StatusInternalServerError))
	create := []string{"endpoints", "create", receiver.URL, "--tenant", "acme", "--name", "billing", "--header", "X-Team: a, b", "--event-type", "a.*,b", "--ordered"}
	created := sh.json(create...)[0]
	id := created.Text("id")
	mentions(t, sh.run(0, create...).out, id, "a.*, b")
	testkit.Equal(t, "the secret", sh.run(0, "endpoints", "secret", id).out, created.Text("secret")+"\n")

	mentions(t, sh.run(0, "endpoints", "test", id).out, "delivered")
	testkit.Equal(t, "the header", receiver.Arrivals()[0].Header.Get("X-Team"), "a, b")
	mentions(t, sh.run(1, "endpoints", "test", id).out, "500")

	sh.run(0, "endpoints", "update", id, "--state", "disabled", "--no-ordered", "--filter", "payload.total > 100", "--reset", "event-types")
	now := app.Get("/v1/endpoints/" + id)
	testkit.Equal(t, "settings", fmt.Sprint(now["ordered"], now["event_types"], now["filter"]), fmt.Sprint(false, []any{}, "payload.total > 100"))
	mentions(t, sh.run(0, "endpoints", "--tenant", "acme").out, "STATE", id, "disabled")
	sh.run(0, "endpoints", "recover", id, "--since", "2d", "--wait")
	mentions(t, sh.run(0, "endpoints", "show", id).out, "active")

	etag := sh.json("endpoints", "show", id)[0].Text("etag")
	mentions(t, sh.run(0, "endpoints", "update", id, "--order-by-key", "--hold-on-dead", "--if-match", etag).out, "Order by key", "Hold on dead", "ETag")
	mentions(t, sh.run(1, "endpoints", "update", id, "--no-order-by-key", "--if-match", etag).err, "not the current version")
	testkit.Equal(t, "order_by_key after a stale edit", app.Get("/v1/endpoints/" + id)["order_by_key"], true)

	sh.run(0, "endpoints", "delete", id)
	sh.run(4, "endpoints", "show", id)
}

func TestDeliveryAndResendCommands(t *testing.T) {
	t.Parallel()
	app, sh := start(t)
	receiver := testkit.NewReceiver(t, func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "\x1b[2Jno\u009b\u202e\tway", http.StatusBadRequest)
	})
	app.Endpoint("acme", receiver.URL, nil)
	var events, ids []string
	for i := range 3 {
		events = append(events, app.Publish("acme", "a", "{}"))
		ids = append(ids, app.Await(events[i], "dead").Text("id"))
	}
	listed := sh.run(0, "deliveries", "--status", "DEAD,skipped", "--since", "1d", "--limit", "2")
	mentions(t, listed.out+listed.err, ids[2], "dead (rejected)", "--limit 0")
	testkit.Equal(t, "lines", strings.Count(listed.out, "\n"), 3)
	testkit.Equal(t, "all rows", len(sh.json("deliveries", "list", "--limit", "0")), 3)
	mentions(t, sh.run(0, "deliveries", "show", ids[0]).out, `\x1b[2Jno\u009b\u202e\tway`)

	receiver.Handle(testkit.Statuses(http.StatusOK))
	mentions(t, sh.run(0, "resend", "--all", "--dry-run").out, "3 would be resent")
	mentions(t, sh.run(4, "resend", "dlv_nothing", ids[0]).out, ids[0])
	app.Await(events[0], "delivered")
	sh.run(0, "deliveries", "discard", ids[1])
	run := sh.json("resend", "--tenant", "acme", "--wait")[0]
	testkit.Equal(t, "the run", fmt.Sprint(run["state"], run["total"]), "done1")
	app.Await(events[2], "delivered")
	mentions(t, sh.run(0, "resend", "--show", run.Text("id")).out, "1 delivered")
	mentions(t, sh.run(0, "resend", "--cancel", run.Text("id")).out, "done")
}

func TestKeyCommands(t *testing.T) {
	t.Parallel()
	_, sh := start(t)
	key := sh.json("keys", "create", "billing", "--scope", "publish", "--tenant", "acme")[0]
	mentions(t, sh.run(0, "keys").out, key.Text("id"), "billing")
	producer := shell{t, sh.url, key.Text("key")}
	mentions(t, producer.pipe(0, oneEvent, "publish").out, "evt_")
	producer.run(3, "keys")
	sh.run(0, "keys", "revoke", key.Text("id"))
	mentions(t, sh.run(0, "keys").err, "Nothing matches")
}

func TestPortalCommands(t *testing.T) {
	t.Parallel()
	_, sh := start(t)
	opens := func(link testkit.Object) bool {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, link.Text("url"), nil)
		testkit.Must(t, err)
		answer, err := http.DefaultTransport.RoundTrip(request)
		testkit.Must(t, err)
		testkit.Must(t, answer.Body.Close())
		return answer.StatusCode < 400
	}
	first, second := sh.json("portal", "link", "acme", "--ttl", "15m")[0], sh.json("portal", "link", "acme")[0]
	other := sh.json("portal", "link", "globex")[0]

	sh.run(4, "portal", "revoke", "globex", "--link", first.Text("id"))
	sh.run(0, "portal", "revoke", "acme", "--link", first.Text("id"))
	testkit.Equal(t, "links that open after one is revoked", []bool{opens(first), opens(second), opens(other)}, []bool{false, true, true})
	sh.run(0, "portal", "revoke", "acme")
	testkit.Equal(t, "links that open after acme's are revoked", []bool{opens(second), opens(other)}, []bool{false, true})
}

func TestMistakesSendNothing(t *testing.T) {
	t.Parallel()
	server := testkit.NewReceiver(t, testkit.Statuses(http.StatusOK))
	sh := shell{t, server.URL, "key"}
	for want, args := range map[string][]string{
		"say what to resend": {"resend"},
		"--tenant: is blank": {"resend", "--status", "dead", "--tenant", ""},
		"--status: is blank": {"resend", "--tenant", "acme", "--status", ""},
		"--since: is blank":  {"resend", "--tenant", "acme", "--since", ""},
		"ambiguous":          {"resend", "--since", "03/04/2026"},
		"only one of":        {"resend", "dlv_1", "--tenant", "acme"},
		"go with filters":    {"resend", "dlv_1", "--dry-run"},
		"nothing to change":  {"endpoints", "update", "ep_1"},
		"--header must":      {"endpoints", "update", "ep_1", "--header", "X-Team"},
		"--batch-size":       {"publish", "--batch-size", "0"},
	} {
		mentions(t, sh.run(80, args...).err, want)
	}
	mentions(t, shell{t, server.URL, ""}.run(80, "keys").err, "POSTRIDER_API_KEY")
	mentions(t, shell{t, server.URL + "/hooks", "key"}.run(80, "endpoints", "update", "ep_1", "--state", "active").err, "--endpoint-url")
	testkit.Equal(t, "requests", len(server.Arrivals()), 0)
}
