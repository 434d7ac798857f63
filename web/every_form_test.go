package web_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/test/testkit"
)

// scene is a tenant with a dead letter, and a visitor who is about to send a form about it.
type scene struct {
	*customer
	app             *testkit.App
	by              *visitor
	event, delivery string
	// subject is what a form's own preparation made: a run, a key, a pause, a refusal or a pull endpoint.
	subject string
}

// formCase is one form. In its texts, EVENT and the like stand for the scene's ids.
type formCase struct {
	route, page, button   string
	fields                []string
	portalToo, portalOnly bool
	prepare               func(*scene)
	// repeats is for a form that changes nothing, and so runs each time. Most leave an audit entry.
	repeats, leavesNoEntry bool

	// meanwhile makes the page stale. The form must then say staleSays, and act only if staleActs.
	meanwhile func(*scene)
	staleSays string
	staleActs bool
}

func editing(change object) func(*scene) { return func(s *scene) { s.api.Edit(s.endpoint, change) } }

func calling(method, path string) func(*scene) {
	return func(s *scene) {
		if answer := s.api.Do(method, s.fill(path), nil); answer.Status/100 != 2 {
			s.t.Fatalf("%s %s answered %s", method, path, answer.Body)
		}
	}
}

func addingColleague(s *scene) {
	_, err := s.app.Node.Users().Add(s.t.Context(), access.Postrider(), s.fill("COLLEAGUE"), "viewer", password)
	testkit.Must(s.t, err)
}

func promotingColleague(s *scene) {
	testkit.Must(s.t, s.app.Node.Users().SetRole(s.t.Context(), access.Postrider(), s.fill("COLLEAGUE"), "admin"))
}

func listingContact(s *scene) {
	s.app.Exec(`INSERT INTO postrider.tenants (id, contacts) VALUES ($1, ARRAY[$2]) ON CONFLICT (id) DO UPDATE SET contacts = ARRAY[$2]`,
		s.tenant, s.fill("COLLEAGUE@acme.example"))
}

func addingPullEndpoint(s *scene) {
	s.subject = s.api.Endpoint(s.tenant, "", object{"pull": true}).Text("id")
}

func delivering(s *scene) {
	s.answer(http.StatusOK)
	calling(http.MethodPost, "/v1/deliveries/DELIVERY/resend")(s)
	s.api.Await(s.event, "delivered")
}

var (
	deletingEndpoint = calling(http.MethodDelete, "/v1/endpoints/ENDPOINT")
	erasingPayload   = calling(http.MethodDelete, "/v1/events/EVENT/payload")
)

// formTable is every form of both sites but those for signing in and for the links in mail, which have no sign-in to end.
var formTable = []formCase{
	{route: "/deliveries/:id", page: "/events/EVENT", button: "Resend", portalToo: true,
		meanwhile: delivering, staleSays: "it is now delivered"},
	{route: "/deliveries/:id/try", page: "/deliveries/DELIVERY/try", button: "Send to the sandbox", fields: []string{"url", "HOOK"},
		meanwhile: erasingPayload, staleSays: "The payload was erased"},
	{route: "/events/:id/copy", page: "/events/EVENT/copy", button: "Send the copy", fields: []string{"note", "ticket 7"},
		meanwhile: func(s *scene) { s.copy(s.event, 1) }, staleSays: "a copy of this event has been made since"},
	{route: "/suspects/check", page: "/deliveries?suspect=true&tenant=TENANT", button: "Mark selected as checked", fields: []string{"id", "SUBJECT"},
		prepare: func(s *scene) {
			s.answer(http.StatusConflict)
			_, s.subject = s.settle("suspect", "delivered")
		},
		meanwhile: func(s *scene) { s.settle("another suspect", "delivered") }, staleSays: "Marked as checked", staleActs: true},
	{route: "/refusals/:id/dismiss", page: "/refusals?tenant=TENANT", button: "Dismiss",
		prepare:   func(s *scene) { s.subject = s.refuse(s.app, "order-1") },
		meanwhile: calling(http.MethodDelete, "/v1/refusals/SUBJECT"), staleSays: "There is no refusal"},

	{route: "/bulk", page: "/bulk?action=resend&tenant=TENANT", button: "Resend 1 delivery", fields: []string{"rate", "5"}, portalToo: true,
		meanwhile: func(s *scene) { s.settle("order-2", "dead") }, staleSays: " of 1 ", staleActs: true},
	{route: "/endpoints/:id/recover", page: "/endpoints/ENDPOINT/recover", button: "Send 1 webhook", portalToo: true,
		meanwhile: deletingEndpoint, staleSays: "There is no endpoint"},
	{route: "/runs/:id/cancel", page: "/runs/SUBJECT", button: "Cancel the rest", portalToo: true,
		prepare: func(s *scene) {
			s.settleMany(2, "dead")
			run := s.by.post(s.by.portal+"/bulk", "action", "resend", "tenant", s.tenant, "rate", "0.01").is(http.StatusSeeOther).header.Get("Location")
			_, s.subject, _ = strings.Cut(run, "/runs/")
		},
		meanwhile: calling(http.MethodPost, "/v1/resends/SUBJECT/cancel"), staleSays: "It was cancelled before"},

	{route: "/recall", page: "/recall?tenant=TENANT", button: "Recall 1 event", fields: []string{"note", "bad deploy"},
		meanwhile: func(s *scene) { s.settle("order-2", "dead") }, staleSays: "1 event was recalled", staleActs: true},

	{route: "/pauses", page: "/pauses?tenant=TENANT", button: "Pause these", fields: []string{"note", "bad deploy"},
		meanwhile: func(s *scene) { s.pause(object{}) }, staleSays: "Paused. Within two seconds", staleActs: true},
	{route: "/pauses/:id/end", page: "/pauses/SUBJECT", button: "Resume",
		prepare:   func(s *scene) { s.subject = s.pause(object{}) },
		meanwhile: calling(http.MethodDelete, "/v1/pauses/SUBJECT"), staleSays: "had ended already"},

	{route: "/endpoints", page: "/endpoints/new?tenant=TENANT", button: "Save", fields: []string{"url", "HOOK"}, portalToo: true,
		meanwhile: deletingEndpoint, staleSays: "The endpoint was added", staleActs: true},
	{route: "/endpoints/:id/edit", page: "/endpoints/ENDPOINT/edit", button: "Save", fields: []string{"description", "Mine"}, portalToo: true,
		meanwhile: editing(object{"description": "Theirs"}), staleSays: "someone else has changed the same settings"},
	{route: "/endpoints/:id/delete", page: "/endpoints/ENDPOINT/edit", button: "Delete for good",
		meanwhile: editing(object{"description": "Theirs"}), staleSays: "The endpoint was not deleted"},
	{route: "/endpoints/:id/delete", page: "/endpoints/ENDPOINT", button: "Delete for good", portalOnly: true,
		meanwhile: editing(object{"description": "Theirs"}), staleSays: "The endpoint was not deleted"},
	{route: "/endpoints/:id/state", page: "/endpoints/ENDPOINT", button: "Pause", portalToo: true,
		meanwhile: editing(object{"state": "disabled"}), staleSays: "the endpoint has become disabled"},
	{route: "/endpoints/:id/state", page: "/endpoints/ENDPOINT/edit", button: "Disable",
		meanwhile: editing(object{"state": "paused"}), staleSays: "the endpoint has become paused"},
	{route: "/endpoints/:id/rotate", page: "/endpoints/ENDPOINT", button: "Rotate the secret", portalToo: true,
		meanwhile: calling(http.MethodPost, "/v1/endpoints/ENDPOINT/secret/rotate"), staleSays: "The secret was not rotated"},
	{route: "/endpoints/:id/secret", page: "/endpoints/ENDPOINT", button: "Reveal the secret", portalToo: true, repeats: true,
		meanwhile: deletingEndpoint, staleSays: "There is no endpoint"},
	{route: "/endpoints/:id/pull-token", page: "/endpoints/SUBJECT", button: "Reveal the pull token", portalToo: true, repeats: true, prepare: addingPullEndpoint,
		meanwhile: calling(http.MethodDelete, "/v1/endpoints/SUBJECT"), staleSays: "There is no endpoint"},
	{route: "/endpoints/:id/pull-token/rotate", page: "/endpoints/SUBJECT", button: "Rotate the pull token", portalToo: true, prepare: addingPullEndpoint,
		meanwhile: calling(http.MethodPost, "/v1/endpoints/SUBJECT/pull-token/rotate"), staleSays: "The pull token was not rotated"},
	{route: "/endpoints/preview", page: "/endpoints/new?tenant=TENANT", button: "Preview", fields: []string{"transform", "payload.order"},
		portalToo: true, repeats: true, leavesNoEntry: true, meanwhile: erasingPayload, staleSays: "The payload was erased"},
	{route: "/endpoints/:id/preview", page: "/endpoints/ENDPOINT/edit", button: "Preview", fields: []string{"transform", "payload.order"},
		portalToo: true, repeats: true, leavesNoEntry: true, meanwhile: deletingEndpoint, staleSays: "There is no endpoint"},
	{route: "/endpoints/:id/test", page: "/endpoints/ENDPOINT", button: "Send a test", portalToo: true,
		meanwhile: deletingEndpoint, staleSays: "There is no endpoint"},

	{route: "/contacts", page: "/contacts", button: "Send an invitation", fields: []string{"address", "COLLEAGUE@acme.example"}, portalOnly: true,
		meanwhile: listingContact, staleSays: "on the list already"},
	{route: "/contacts/remove", page: "/contacts", button: "Remove", portalOnly: true, prepare: listingContact,
		meanwhile: func(s *scene) { s.app.Exec(`UPDATE postrider.tenants SET contacts = '{}' WHERE id = $1`, s.tenant) }, staleSays: "off the list"},

	{route: "/tenants/:id/edit", page: "/tenants/TENANT/edit", button: "Save", fields: []string{"name", "Mine"},
		meanwhile: func(s *scene) {
			s.api.Expect(http.StatusOK, http.MethodPatch, "/v1/tenants/"+s.tenant, object{"name": "Theirs"})
		},
		staleSays: "someone else has changed the same settings"},

	{route: "/access/users", page: "/access", button: "Add a person", fields: []string{"name", "COLLEAGUE", "role", "viewer"},
		meanwhile: addingColleague, staleSays: "already an account"},
	{route: "/access/users", page: "/access", button: "Change", fields: []string{"role", "support"}, prepare: addingColleague,
		meanwhile: promotingColleague, staleSays: "has been changed since"},
	{route: "/access/users", page: "/access", button: "New password", prepare: addingColleague,
		meanwhile: promotingColleague, staleSays: "has been changed since"},
	{route: "/access/users", page: "/access", button: "Remove", prepare: addingColleague,
		meanwhile: promotingColleague, staleSays: "has been changed since"},
	{route: "/access/keys", page: "/access", button: "Make a key", fields: []string{"name", "TENANT"},
		meanwhile: addingColleague, staleSays: "Copy it now", staleActs: true},
	{route: "/access/keys/:id/revoke", page: "/access", button: "Revoke",
		prepare: func(s *scene) {
			s.subject = s.api.Expect(http.StatusCreated, http.MethodPost, "/v1/keys", object{"name": s.tenant, "scopes": []string{"read"}}).Text("id")
		},
		meanwhile: calling(http.MethodDelete, "/v1/keys/SUBJECT"), staleSays: "There is no API key"},

	{route: "/account/password", page: "/account", button: "Change password", fields: []string{"current", password, "password", password},
		meanwhile: addingColleague, staleSays: "Your password was changed", staleActs: true},
	{route: "/sign-out", page: "/account", button: "Sign out in every browser",
		meanwhile: addingColleague, staleSays: "You are signed out", staleActs: true},
	{route: "/time-zone", page: "/time-zone", button: "Save", fields: []string{"zone", "Asia/Tokyo"}, portalToo: true, repeats: true, leavesNoEntry: true,
		meanwhile: deletingEndpoint, staleSays: "Asia/Tokyo"},

	// This is last, as an erasure ends by dropping the answers that forms have kept.
	{route: "/erase", page: "/erase?tenant=TENANT", button: "Erase 1 event",
		meanwhile: func(s *scene) { s.settle("order-2", "dead") }, staleSays: " of 1 ", staleActs: true},
}

func (s *scene) fill(text string) string {
	return strings.NewReplacer("EVENT", s.event, "DELIVERY", s.delivery, "ENDPOINT", s.endpoint, "SUBJECT", s.subject,
		"TENANT", s.tenant, "HOOK", s.hookURL(), "COLLEAGUE", "a-"+s.tenant).Replace(text)
}

// stage sets scenes on two nodes that share a database.
type stage struct {
	app, other *testkit.App
	scenes     int
}

// open returns the form's page for a new tenant and a new sign-in, with what to type into it.
func (st *stage) open(t *testing.T, form formCase, inPortal bool) (*scene, *page, []string) {
	st.scenes++
	s := &scene{app: st.app, customer: newCustomer(t, st.app, fmt.Sprint("tenant-", st.scenes), testkit.Statuses(400), nil)}
	s.event, s.delivery = s.settle("order-1", "dead")
	st.app.Exec(`DELETE FROM postrider.users WHERE name <> 'admin'`)
	if s.by = newVisitor(t, st.app); inPortal {
		s.by.enter(s.link())
	} else {
		s.by.signIn("admin", password)
	}
	if form.prepare != nil {
		form.prepare(s)
	}
	var fields []string
	for _, field := range form.fields {
		fields = append(fields, s.fill(field))
	}
	return s, s.by.open(s.by.portal + s.fill(form.page)), fields
}

// expect fails unless visitors act so many times during do.
func (st *stage) expect(t *testing.T, form formCase, times int, do func()) {
	t.Helper()
	const entries = `SELECT count(*) FROM postrider.audit WHERE actor ~ '^(user|portal):'`
	before := st.app.Count(entries)
	if do(); form.leavesNoEntry {
		times = 0
	}
	testkit.Equal(t, "the times that it acted", st.app.Count(entries)-before, times)
}

// landing follows redirects, to a page of any status.
func (p *page) landing() *page {
	p.by.t.Helper()
	if p.status == http.StatusSeeOther {
		return p.follow()
	}
	return p
}

// on returns the same page in the same browser, which now reaches another node.
func (p *page) on(node *testkit.App) *page {
	moved, by := *p, *p.by
	moved.by, by.baseURL = &by, node.BaseURL
	return &moved
}

func TestEveryFormIsInTheTable(t *testing.T) {
	t.Parallel()
	listed, served := []string{"/sign-in", "/portal/mail/confirm/:token", "/portal/mail/stop/:token"}, []string{}
	for _, form := range formTable {
		if !form.portalOnly {
			listed = append(listed, form.route)
		}
		if form.portalToo || form.portalOnly {
			listed = append(listed, "/portal/lnk_:link"+form.route)
		}
	}
	for _, r := range testkit.Start(t).Node.Routes() {
		if r.Method == http.MethodPost && !isAPIPath(r.Path) {
			served = append(served, r.Path)
		}
	}
	testkit.Equal(t, "the forms in the table", slices.Compact(slices.Sorted(slices.Values(listed))), slices.Sorted(slices.Values(served)))
}

func forEveryForm(t *testing.T, try func(t *testing.T, st *stage, form formCase, inPortal bool)) {
	t.Parallel()
	st := &stage{app: testkit.Start(t, keepingMail)}
	st.other = testkit.Start(t, keepingMail, testkit.OnDatabase(st.app.DatabaseURL))
	addAccount(t, st.app, "admin")
	for _, form := range formTable {
		if !form.portalOnly {
			t.Run(form.button+" at "+form.route, func(t *testing.T) { try(t, st, form, false) })
		}
		if form.portalToo || form.portalOnly {
			t.Run(form.button+" at /portal"+form.route, func(t *testing.T) { try(t, st, form, true) })
		}
	}
}

func TestEveryFormSentTwice(t *testing.T) {
	forEveryForm(t, func(t *testing.T, st *stage, form formCase, inPortal bool) {
		_, shown, fields := st.open(t, form, inPortal)
		times := 1
		if form.repeats {
			times = 2
		}
		var first, second *page
		st.expect(t, form, times, func() {
			// A second click leaves before the first answer's cookies have come.
			here, there := shown.inCopyOfBrowser(), shown.on(st.other).inCopyOfBrowser()
			var clicks sync.WaitGroup
			clicks.Go(func() { first = here.submit(form.button, fields...) })
			clicks.Go(func() { second = there.submit(form.button, fields...) })
			clicks.Wait()
		})
		if form.route == "/erase" && strings.Contains(first.text()+second.text(), "its answer is no longer kept") {
			return // The erasure was over before the second click was answered.
		}
		testkit.Equal(t, "the second answer", []any{second.status, second.header.Get("Location")}, []any{first.status, first.header.Get("Location")})
		texts := first.follow().text() + second.follow().text()
		testkit.Equal(t, "the answers that say that they are repeats", strings.Count(texts, "had been sent already"), 2-times)
	})
}

func TestEveryFormFromAStalePage(t *testing.T) {
	forEveryForm(t, func(t *testing.T, st *stage, form formCase, inPortal bool) {
		s, shown, fields := st.open(t, form, inPortal)
		form.meanwhile(s)
		times := 0
		if form.staleActs {
			times = 1
		}
		st.expect(t, form, times, func() { shown.submit(form.button, fields...).landing().says(form.staleSays) })
	})
}

func TestEveryFormAfterItsSignInHasEnded(t *testing.T) {
	forEveryForm(t, func(t *testing.T, st *stage, form formCase, inPortal bool) {
		_, shown, fields := st.open(t, form, inPortal)
		st.app.Exec(`UPDATE postrider.sign_ins SET expires_at = now()`)
		st.app.Exec(`UPDATE postrider.portal_links SET expires_at = now()`)
		var refused *page
		st.expect(t, form, 0, func() { refused = shown.submit(form.button, fields...).is(http.StatusUnauthorized) })
		switch {
		case inPortal:
			if refused.says("This link no longer works"); len(fields) > 0 && fields[0] != "zone" {
				refused.says("What the form held", fields[1])
			}
		case form.route == "/account/password":
			testkit.Equal(t, "the page holds the password", strings.Contains(refused.says("nothing was done").body, password), false)
		default:
			st.expect(t, form, 1, func() {
				refused.says("nothing was done").submit("Sign in", "name", "admin", "password", "a slip of the finger").is(http.StatusUnauthorized).
					submit("Sign in", "password", password).says("Not sent yet").omits("Your form").submit("Send it now").follow()
			})
		}
	})
}
