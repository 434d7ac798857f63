package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"example.com/postrider/internal/node"
	"example.com/postrider/internal/test/testkit"
)

func keepingMail(c *node.Config) { c.Mail.Keep = true }

// mailTo opens the latest mail that is kept for an address, and returns the paths of its links by what they do.
func mailTo(app *testkit.App, admin *visitor, address string) (shown *page, links map[string]string) {
	var id string
	testkit.Must(admin.t, app.DB.QueryRow(admin.t.Context(),
		`SELECT id::text FROM postrider.mail_messages WHERE address = $1 ORDER BY created_at DESC LIMIT 1`, address).Scan(&id))
	shown, links = admin.open("/mail/"+id), map[string]string{}
	for _, found := range regexp.MustCompile(`/portal/mail/(\w+)/[\w-]+`).FindAllStringSubmatch(shown.text(), -1) {
		links[found[1]] = found[0]
	}
	return shown, links
}

func TestContacts(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t, keepingMail)
	staff := signedInAs(t, app, "admin")
	enter := func(t *testing.T, tenant string) (*customer, func() *page) {
		c := newCustomer(t, app, tenant, testkit.Statuses(http.StatusOK), object{"description": "planted words"})
		v := newVisitor(t, app).enter(c.link())
		return c, func() *page { return v.open("/portal/contacts") }
	}
	invite := func(contacts func() *page, address string) *page {
		return contacts().submit("Send an invitation", "address", address)
	}
	contactsOf := func(tenant string) int {
		return app.Count(`SELECT cardinality(contacts) FROM postrider.tenants WHERE id = $1`, tenant)
	}

	t.Run("an address gets mail only between confirming and stopping", func(t *testing.T) {
		const address = "ann@acme.example"
		c, contacts := enter(t, "planted-tenant")
		contacts().says("Nobody is told")
		invite(contacts, address).follow().says("An invitation is on its way", address, "Invited")
		invite(contacts, "ANN@acme.example").is(http.StatusConflict).says("on the list already")
		shown, links := mailTo(app, staff.in(t), address)
		staff.in(t).open(shown.path+"/html").says("Do you want mail").omits("planted", "Postrider")

		reader := newVisitor(t, app)
		asked := reader.open(links["confirm"]).says(address).omits("planted")
		testkit.Equal(t, "the contacts after a scanner's visit", contactsOf(c.tenant), 0)
		for range 2 {
			answer := reader.do(http.MethodPost, asked.path, url.Values{}).is(http.StatusOK).says("You are on the list")
			testkit.Equal(t, "the cookies that confirming gives", answer.header.Values("Set-Cookie"), nil)
		}
		testkit.Equal(t, "the contacts", contactsOf(c.tenant), 1)
		contacts().says("Gets mail")
		reader.open(links["stop"]).says("nobody will be able to invite this address for a year")
		_, others := enter(t, "neighbour")
		others().omits(address)

		c.api.Edit(c.endpoint, object{"state": "disabled"})
		testkit.Eventually(t, "the report", func() bool { return strings.Contains(staff.in(t).open("/mail").text(), "was disabled") })
		_, report := mailTo(app, staff.in(t), address)
		reader.open(report["stop"]).says("Stop this mail?")
		testkit.Equal(t, "the contacts after a scanner's visit", contactsOf(c.tenant), 1)
		reader.do(http.MethodPost, report["stop"], url.Values{"List-Unsubscribe": {"One-Click"}}).is(http.StatusOK).says("This mail is stopped")
		for _, used := range []string{links["confirm"], strings.Replace(report["stop"], "stop", "confirm", 1), "/portal/mail/confirm/unknown"} {
			reader.do(http.MethodPost, used, url.Values{}).is(http.StatusNotFound)
		}
		testkit.Equal(t, "the contacts at the end", contactsOf(c.tenant), 0)
		testkit.Equal(t, "the audit entries", app.Count(`SELECT count(*) FROM postrider.audit WHERE action LIKE 'contact.%' AND detail = $1`, address), 3)
	})

	t.Run("a stranger cannot be flooded", func(t *testing.T) {
		_, contacts := enter(t, "pest")
		for _, spelling := range []string{"victim@else.example", "Vic.tim@else.example", "victim+1@else.example"} {
			invite(contacts, spelling).follow().submit("Remove").follow().says("off the list")
		}
		_, links := mailTo(app, staff.in(t), "victim@else.example")
		newVisitor(t, app).do(http.MethodPost, links["confirm"], url.Values{}).is(http.StatusNotFound).says("has ended")
		_, accomplice := enter(t, "accomplice")
		invite(accomplice, "victim+2@else.example").is(http.StatusTooManyRequests).says("another invitation")

		invite(accomplice, "weary@else.example")
		_, links = mailTo(app, staff.in(t), "weary@else.example")
		newVisitor(t, app).do(http.MethodPost, links["stop"], url.Values{}).says("Invitations are stopped")
		newVisitor(t, app).open(links["confirm"]).says("ask our support").omits("do so again")
		invite(contacts, "weary@else.example").is(http.StatusTooManyRequests)

		for _, wrong := range []string{"a@b.example\r\nBcc: c@d.example", "a@b.example, c@d.example", `"Buy now" <a@b.example>`, "a%b.example@c.example", "a@[127.0.0.1]"} {
			invite(contacts, wrong).is(http.StatusUnprocessableEntity).says("must be one mail address")
		}
		stale := contacts()
		for i := range 10 {
			invite(contacts, fmt.Sprint(i, "@else.example")).is(http.StatusSeeOther)
		}
		stale.submit("Send an invitation", "address", "eleventh@else.example").is(http.StatusConflict).says("remove one first")
		for i, status := range []int{http.StatusSeeOther, http.StatusSeeOther, http.StatusTooManyRequests} {
			contacts().submit("Remove")
			invite(contacts, fmt.Sprint("more", i, "@else.example")).is(status)
		}
	})

	t.Run("a node without mail has neither page", func(t *testing.T) {
		plain := testkit.Start(t, testkit.OnDatabase(app.DatabaseURL))
		newVisitor(t, plain).signIn("admin", password).get("/mail").is(http.StatusNotFound)
		c := newCustomer(t, plain, "plain", testkit.Statuses(http.StatusOK), nil)
		newVisitor(t, plain).enter(c.link()).get("/portal/contacts").is(http.StatusNotFound)
	})
}
