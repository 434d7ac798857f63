package mail_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"example.com/postrider/internal/node"
	"example.com/postrider/internal/test/rig"
	"example.com/postrider/internal/test/testkit"
	"example.com/postrider/internal/values/brand"
)

func TestReports(t *testing.T) {
	t.Parallel()
	server := startSMTP(t, "starttls")
	settings := []testkit.Option{sendingTo(t, server.url("smtp"), server.roots), func(c *node.Config) {
		c.PublicURL = "https://hooks.sender.example"
		c.Brand = brand.Brand{Name: "Zahlwerk\r\nBcc: brand@evil.example", URL: "https://app.sender.example", Logo: []byte("the logo"), LogoType: "image/png"}
	}}
	w := startWorld(t, settings...)
	testkit.Start(t, append(settings, testkit.OnDatabase(w.DatabaseURL))...)
	run := func(name string, test func(*testing.T, world, *smtpServer)) {
		t.Run(name, func(t *testing.T) { t.Parallel(); test(t, w, server) })
	}
	run("each change is told once", eachChangeIsToldOnce)
	run("users' text stays text", usersTextStaysText)
	run("a certificate", aCertificateIsWarnedOfOnce)
	run("a pull endpoint", aPullEndpointIsNamed)
	run("flapping", flapping)
	run("a pause after a disabling", aPauseAfterADisabling)
	run("many endpoints", manyEndpoints)
	run("no news", noNews)
	run("an outage", anOutage)
	run("a refused address", aRefusedAddress)
}

func aCertificateIsWarnedOfOnce(t *testing.T, w world, server *smtpServer) {
	const ann = "ann@bank.example"
	c := w.customer(t, "bank", ann)
	endIn := func(days int) time.Time {
		ends := time.Now().UTC().AddDate(0, 0, days)
		c.api.Edit(c.endpoint, object{"tls": object{"ca": rig.Certificate{}.IssueBetween("name-marker", time.Now(), ends).PEM}})
		return ends
	}
	endIn(31)
	testkit.Equal(t, "messages a month ahead", c.written(), 0)
	for i, days := range []int{29, 10} {
		ends := endIn(days)
		text := server.await(t, ann, i+1).text()
		says(t, text, "Replace a certificate", "expires on "+ends.Format("2 January at 15:04"), "Give the endpoint a new certificate")
		omits(t, text, "name-marker")
		c.awaitWritten(i + 1)
		c.pass("8 days")
		c.awaitWritten(i + 1)
	}
}

func aPullEndpointIsNamed(t *testing.T, w world, server *smtpServer) {
	const ann = "ann@laptop.example"
	c := w.customer(t, "laptop", ann)
	c.endpoint = c.api.Expect(http.StatusCreated, http.MethodPost, "/v1/endpoints", object{"tenant": c.tenant, "pull": true}).Text("id")
	c.setState("disabled")
	c.awaitWritten(1)
	m := server.await(t, ann, 1)
	testkit.Equal(t, "the subject", m.Subject, "Your pull endpoint was disabled")
	says(t, m.text(), "Disabled: Pull endpoint "+c.endpoint)
}

func eachChangeIsToldOnce(t *testing.T, w world, server *smtpServer) {
	const ann, bob = "ann@life.example", "bob@life.example"
	c := w.customer(t, "life", ann, bob)
	const token = "Zk3vQ9xW7pLm2RtY8bNc4HsD"
	c.api.Edit(c.endpoint, object{
		"url": c.receiver.URL + "/hooks/" + token + "?key=query-marker", "headers": object{"X-Key": "header-marker"}, "description": "note-marker",
		"retry": object{"max_attempts": 50, "initial_delay": "1s"},
	})
	secret := c.api.Get("/v1/endpoints/" + c.endpoint + "/secret").Text("secret")

	c.receiver.Handle(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "answer-marker", http.StatusInternalServerError)
	})
	for range 12 {
		c.api.Publish(c.tenant, "order.paid", `{"card": "payload-marker"}`)
	}
	c.awaitWritten(2)
	c.receiver.Handle(testkit.Statuses(http.StatusOK))
	c.api.Edit(c.endpoint, object{"state": "paused"})
	c.api.Edit(c.endpoint, object{"state": "active"})
	c.awaitWritten(4)
	testkit.Eventually(t, "the backlog", func() bool { return c.api.Get("/v1/endpoints/"+c.endpoint).Object("health").Int("backlog") == 0 })
	c.settle(http.StatusUnauthorized, "dead")
	c.awaitWritten(6)
	c.settle(http.StatusGone, "dead")
	c.awaitWritten(8)

	seen := map[string]bool{}
	for address, other := range map[string]string{ann: bob, bob: ann} {
		mails := server.to(address)
		testkit.Equal(t, "the mails to "+address, len(mails), 4)
		for i, want := range [][]string{
			{"are failing", "500 Internal Server Error", "server’s logs"}, {"has recovered"},
			{"were not delivered", "given up on 1 webhook,", "401 Unauthorized", "signing secret"}, {"was disabled", "410 Gone"},
		} {
			m := mails[i]
			says(t, m.Subject, want[0])
			says(t, m.text(), want...)
			says(t, m.Parts["text/html"], append(want, `src="cid:logo.png"`)...)
			omits(t, fmt.Sprint(m), "-marker", token, secret, "postrider", "order.paid", other)
			testkit.Equal(t, "the way it came", []any{m.Secure, m.User, m.Parts["image/png"]}, []any{true, "sender", "the logo"})
			stop := strings.Trim(m.Header.Get("List-Unsubscribe"), "<>")
			testkit.Equal(t, "the links", regexp.MustCompile(`https?://[^\s"]+`).FindAllString(m.text()+m.Parts["text/html"], -1),
				[]string{"https://app.sender.example", stop, "https://app.sender.example", stop})
			testkit.Equal(t, "one click", m.Header.Get("List-Unsubscribe-Post"), "List-Unsubscribe=One-Click")
			seen[m.Header.Get("Message-ID")] = true
		}
	}
	testkit.Equal(t, "the message ids", len(seen), 8)
	testkit.Equal(t, "jobs that name anyone", w.Count(`SELECT count(*) FROM postrider.river_job WHERE args::text LIKE '%life%'`), 0)
}

func usersTextStaysText(t *testing.T, w world, server *smtpServer) {
	c := w.customer(t, `<b>"Ünï"<b>`, "text@text.example")
	c.api.Edit(c.endpoint, object{"url": c.receiver.URL + "/%0D%0ABcc:a@evil.example/<img>", "state": "disabled"})
	c.awaitWritten(1)
	m := server.await(t, "text@text.example", 1)
	says(t, m.text(), `<b>"Ünï"<b>`, "switched off by hand")
	omits(t, m.Parts["text/html"], "<b>", "<img>")
	testkit.Equal(t, "the header Bcc", m.Header.Get("Bcc"), "")
}

func flapping(t *testing.T, w world, server *smtpServer) {
	const address = "ops@flap.example"
	c := w.customer(t, "flap", address)
	for i := range 9 {
		c.setState([]string{"disabled", "active"}[i%2])
		c.awaitWritten(min(i+1, 4))
		c.pass("10 minutes")
	}
	says(t, server.await(t, address, 4).Subject, "no longer disabled")

	c.pass("8 hours")
	c.awaitWritten(5)
	says(t, server.await(t, address, 5).Subject, "was disabled")
}

func aPauseAfterADisabling(t *testing.T, w world, server *smtpServer) {
	c := w.customer(t, "still", "ops@still.example")
	c.setState("disabled")
	c.awaitWritten(1)
	server.await(t, "ops@still.example", 1)
	c.setState("paused")
	testkit.Equal(t, "the messages while nothing is sent", c.written(), 1)
	c.setState("active")
	c.awaitWritten(2)
}

func manyEndpoints(t *testing.T, w world, server *smtpServer) {
	const address = "ops@many.example"
	c := w.customer(t, "many", address)
	for i := range 20 {
		c.api.Edit(c.api.Endpoint(c.tenant, fmt.Sprint(c.receiver.URL, "/", i), nil).Text("id"), object{"state": "disabled"})
		if i < 5 {
			c.awaitWritten(min(i+1, 4))
		}
	}
	c.awaitWritten(4)
	c.pass("5 minutes")
	c.awaitWritten(5)
	m := server.await(t, address, 5)
	testkit.Equal(t, "the subject", m.Subject, "Your webhook endpoints: 16 disabled")
	says(t, m.text(), "the other 6")
}

func noNews(t *testing.T, w world, server *smtpServer) {
	const address = "ops@quiet.example"
	c := w.customer(t, "quiet")
	c.settle(http.StatusBadRequest, "dead")
	c.setContacts(address)
	c.api.Endpoint(c.tenant, c.receiver.URL+"/later", object{"state": "disabled", "event_types": []string{"other"}})
	tests := len(c.receiver.Arrivals())
	c.api.Do(http.MethodPost, "/v1/endpoints/"+c.endpoint+"/test", object{})
	c.receiver.Await(tests + 1)
	c.setState("paused")
	testkit.Equal(t, "the messages after an old dead letter, a test and a pause", c.written(), 0)

	c.setState("active")
	c.settle(http.StatusBadRequest, "dead")
	c.awaitWritten(1)
	says(t, server.await(t, address, 1).text(), "given up on 1 webhook,")
	c.settle(http.StatusBadRequest, "dead")
	c.settle(http.StatusBadRequest, "dead")
	recalled := c.settle(http.StatusBadRequest, "dead")
	testkit.Equal(t, "the messages within the gap", c.written(), 1)
	c.api.Expect(http.StatusAccepted, http.MethodPost, "/v1/recalls", object{"ids": []string{recalled}})
	c.api.Await(recalled, "discarded")
	c.pass("12 hours")
	c.awaitWritten(2)
	says(t, server.await(t, address, 2).text(), "given up on 2 webhooks,")
}

func anOutage(t *testing.T, w world, server *smtpServer) {
	const address = "ops@outage.example"
	c := w.customer(t, "outage", address)
	server.answer(address, refusal(451))
	c.setState("disabled")
	testkit.Eventually(t, "a try", func() bool { return c.written() == 1 && server.triesFor(address) > 0 })
	c.setState("active")
	c.settle(http.StatusOK, "delivered")
	testkit.Equal(t, "the messages while one waits", c.written(), 1)
	server.answer(address, nil)
	testkit.Eventually(t, "the retry", func() bool { w.retryNow(); return len(server.to(address)) > 0 })
	c.awaitWritten(2)
	says(t, server.await(t, address, 1).Subject, "was disabled")
	says(t, server.await(t, address, 2).Subject, "no longer disabled")

	// What could not be sent within a day is written anew.
	server.answer(address, refusal(451))
	c.setState("disabled")
	testkit.Eventually(t, "a third message", func() bool { return c.written() == 3 })
	c.Exec(`UPDATE postrider.mail_messages SET created_at = created_at - interval '25 hours' WHERE tenant = $1`, c.tenant)
	testkit.Eventually(t, "its successor alone", func() bool { return c.written() == 1 })
	server.answer(address, nil)
	testkit.Eventually(t, "the successor", func() bool { w.retryNow(); return len(server.to(address)) > 2 })
	says(t, server.await(t, address, 3).Subject, "was disabled")
}

func aRefusedAddress(t *testing.T, w world, server *smtpServer) {
	server.answer("gone@refused.example", refusal(550))
	c := w.customer(t, "refused", "gone@refused.example", "here@refused.example")
	c.setState("disabled")
	c.awaitWritten(2)
	testkit.Equal(t, "the tries and the other's mail", []int{server.triesFor("gone@refused.example"), len(server.to("here@refused.example"))}, []int{1, 1})
	omits(t, w.Log(), "refused.example", "quoted.example")
}

func TestNothingPilesUpWithoutSettings(t *testing.T) {
	t.Parallel()
	const address = "ops@late.example"
	without := startWorld(t)
	c := without.customer(t, "late", address)
	c.settle(http.StatusBadRequest, "dead")
	c.setState("disabled")
	testkit.Equal(t, "the messages without settings", c.written(), 0)

	server := startSMTP(t, "smtps")
	c.world = startWorld(t, sendingTo(t, server.url("smtps"), server.roots), testkit.OnDatabase(without.DatabaseURL))
	testkit.Equal(t, "the messages once there are settings", c.written(), 0)

	// The node without settings still runs, and must leave the job to the other.
	c.setState("active")
	c.settle(http.StatusBadRequest, "dead")
	testkit.Eventually(t, "the mail", func() bool { c.check(t); c.retryNow(); return len(server.to(address)) > 0 })
	m := server.await(t, address, 1)
	says(t, m.text(), "given up on 1 webhook,")
	testkit.Equal(t, "the way it came", []any{m.Secure, m.User}, []any{true, "sender"})
}

func TestAHangingServerHoldsOneWorkerOfATenant(t *testing.T) {
	t.Parallel()
	server := startSMTP(t, "plain")
	w := startWorld(t, sendingTo(t, "smtp://"+server.address, nil))
	release := make(chan struct{})
	defer close(release)
	var slow []string
	for i := range 5 {
		slow = append(slow, fmt.Sprint(i, "@slow.example"))
		server.answer(slow[i], func() error { <-release; return nil })
	}
	c := w.customer(t, "slow", slow...)
	c.setState("disabled")
	testkit.Eventually(t, "the slow tenant's messages", func() bool { return c.written() == len(slow) })

	other := w.customer(t, "other", "ops@other.example")
	other.settle(http.StatusOK, "delivered")
	other.setState("disabled")
	other.awaitWritten(1)
	testkit.Equal(t, "tries that timed out first", len(w.LogLines("mail was not sent")), 0)
}
