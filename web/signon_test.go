package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/auth/signon"
	"example.com/postrider/internal/auth/users"
	"example.com/postrider/internal/node"
	"example.com/postrider/internal/test/testkit"
)

// leave begins a sign-on, and returns the path that the provider sends the browser back to.
func (v *visitor) leave(query string) (callback string) {
	v.t.Helper()
	atProvider := *v
	atProvider.baseURL = ""
	to := v.get("/sign-on" + query).is(http.StatusSeeOther).header.Get("Location")
	back, err := url.Parse(atProvider.get(to).is(http.StatusFound).header.Get("Location"))
	testkit.Must(v.t, err)
	return back.RequestURI()
}

// company is a node with single sign-on, and its provider.
type company struct {
	*testkit.App
	provider *testkit.Provider
}

// try signs on in a new browser, and returns the callback's answer.
func (c company) try(t *testing.T, person testkit.Person) *page {
	t.Helper()
	c.provider.SignsIn(person)
	v := newVisitor(t, c.App)
	return v.get(v.leave(""))
}

func (c company) signOn(t *testing.T, person testkit.Person) *visitor {
	t.Helper()
	v := c.try(t, person).is(http.StatusSeeOther).by
	v.csrf = v.open("/account").value("csrf")
	return v
}

func (v *visitor) isKnownAs(name, role string) {
	v.t.Helper()
	v.open("/account").says("Signed in as " + name + ", with the " + role + " role")
}

func (c company) audited(query string) (actions []string) {
	for _, entry := range c.Get("/v1/audit?" + query).List("data") {
		actions = append(actions, entry.Text("action"))
	}
	return actions
}

func TestSignOn(t *testing.T) {
	t.Parallel()
	provider := testkit.NewProvider(t)
	c := company{testkit.Start(t, provider.Option), provider}
	member := testkit.Member
	admin := c.signOn(t, member("boss", "Boss@Example.com", "admins"))
	local := signedInAs(t, c.App, "support")

	t.Run("the role follows the groups, in every browser", func(t *testing.T) {
		first := c.signOn(t, member("1", "ann@example.com", "viewers", "admins", "supporters", "others"))
		first.isKnownAs("ann@example.com", "admin")
		c.signOn(t, member("1", "ann@example.com", "viewers"))
		first.get("/access").is(http.StatusForbidden)

		c.try(t, member("1", "ann@example.com", "<b>sales</b>", "Admins")).is(http.StatusForbidden).
			says("ann@example.com", "no group that has a role", "“<b>sales</b>”, “Admins”", "Sign in as someone else")
		testkit.Equal(t, "the first browser is signed in", first.isSignedIn(), false)
		admin.in(t).open("/access").says("In no group with a role")
		c.signOn(t, member("1", "ann@example.com", "viewers")).isKnownAs("ann@example.com", "viewer")
		admin.in(t).open("/access").omits("In no group with a role")
		testkit.Equal(t, "the audit log", c.audited("subject=ann@example.com"), []string{"user.set_role", "user.sign_out", "user.set_role", "user.add"})

		c.try(t, member("2", "stranger@example.com")).is(http.StatusForbidden).says("named: none")
		admin.in(t).open("/access").omits("stranger")
	})

	t.Run("a name is nobody's identity", func(t *testing.T) {
		c.signOn(t, member("3", "Support", "viewers")).isKnownAs("support (sso)", "viewer")
		c.signOn(t, member("4", "support", "admins")).isKnownAs("support (sso 2)", "admin")
		local.in(t).isKnownAs("support", "support")

		sam := c.signOn(t, member("5", "sam@example.com", "viewers"))
		c.signOn(t, member("5", "samuel@example.com", "viewers"))
		sam.isKnownAs("samuel@example.com", "viewer")
		testkit.Equal(t, "the audit log", c.audited("subject=samuel@example.com"), []string{"user.rename"})
		heir := c.signOn(t, member("6", "sam@example.com", "viewers"))
		heir.post("/sign-out", "everywhere", "yes").follow().says("sign out of your sign-on provider too")
		testkit.Equal(t, "what the heir of the name did", c.audited("actor="+url.QueryEscape("user:sam@example.com (sso)")), []string{"user.sign_out"})
		testkit.Equal(t, "the first Sam is signed in", sam.isSignedIn(), true)
		admin.in(t).post("/access/users", "action", "add", "name", "sam@example.com", "role", "viewer").is(http.StatusConflict).says("has or had the name")

		c.signOn(t, member("Seven", "line\nbreak", "viewers")).isKnownAs("seven", "viewer")
	})

	t.Run("the account is the provider's, but can be shut out", func(t *testing.T) {
		person, admin := member("8", "a@example.com", "admins"), admin.in(t)
		v := c.signOn(t, person)
		for _, action := range []string{"role", "password", "remove"} {
			admin.post("/access/users", "action", action, "name", "a@example.com", "role", "viewer").is(http.StatusConflict).says("comes from single sign-on")
		}
		v.post("/account/password", "current", "", "password", password).is(http.StatusConflict)
		newVisitor(t, c.App).post("/sign-in", "name", "a@example.com", "password", "").is(http.StatusUnauthorized)
		v.post("/access/users", "action", "shut-out", "name", "A@example.com").is(http.StatusConflict).says("your own account")
		v.post("/access/users", "action", "shut-out", "name", "support").is(http.StatusConflict).says("signs in with a password")

		stale := admin.open("/access")
		stale.submit("Shut out").follow()
		testkit.Equal(t, "signed in", v.isSignedIn(), false)
		stale.submit("Shut out", "once", "another").is(http.StatusConflict).says("has been changed since")
		c.try(t, member("8", "disguise@example.com", "admins")).is(http.StatusForbidden).says("has shut a@example.com out")
		admin.open("/access").submit("Let in again").follow()
		testkit.Equal(t, "the old sign-in is back", v.isSignedIn(), false)
		c.signOn(t, person)
	})

	t.Run("tabs, replays and other browsers", func(t *testing.T) {
		provider.SignsIn(member("9", "tabs@example.com", "viewers"))
		v := newVisitor(t, c.App)
		nexts := []string{"/events?tenant=a%20b;c", "/runs", "/pauses"}
		var callbacks []string
		for _, next := range nexts {
			callbacks = append(callbacks, v.leave("?next="+url.QueryEscape(next)))
		}
		newVisitor(t, c.App).get(callbacks[0]).is(http.StatusBadRequest).says("another browser")
		copied := v.get("/sign-in").inCopyOfBrowser().by
		var tabs sync.WaitGroup
		for i, callback := range callbacks {
			tabs.Go(func() { testkit.Equal(t, "where the tab lands", v.get(callback).header.Get("Location"), nexts[i]) })
		}
		tabs.Wait()
		v.isKnownAs("tabs@example.com", "viewer")
		v.get(callbacks[0]).is(http.StatusBadRequest).says("used already")
		copied.get(callbacks[0])
		testkit.Equal(t, "a copy of the cookies is signed in by a replay", copied.isSignedIn(), false)

		for _, next := range []string{"//elsewhere.example", "https://elsewhere.example", `/\elsewhere.example`, "/" + strings.Repeat("x", 5000)} {
			testkit.Equal(t, "where it lands", v.get(v.leave("?next="+url.QueryEscape(next))).header.Get("Location"), "/")
		}
		var last string
		for range 8 {
			last = v.leave("?next=/" + strings.Repeat("x", 1500))
		}
		site, _ := url.Parse(c.BaseURL)
		testkit.Equal(t, "the cookies of the sign-in and of abandoned attempts", len(v.client.Jar.Cookies(site)), 3)
		v.get(last).is(http.StatusSeeOther)
		for range 12 {
			v.get("/sign-on")
		}
		testkit.Equal(t, "the cookies of the sign-in and of short attempts", len(v.client.Jar.Cookies(site)), 1+8)
	})

	t.Run("a form outlasts its sign-in", func(t *testing.T) {
		v := c.signOn(t, member("10", "forms@example.com", "supporters"))
		form := v.open("/pauses?tenant=acme")
		testkit.Must(t, c.Node.Users().SignOutEverywhere(t.Context(), access.Postrider(), "forms@example.com"))
		kept := form.submit("Pause these", "note", "bad deploy").is(http.StatusUnauthorized).
			submit("Then continue here").is(http.StatusUnauthorized).says("not signed in yet")
		v.get(v.leave("")).is(http.StatusSeeOther)
		kept.submit("Then continue here", "password", "filled in by the browser").says("Not sent yet").submit("Send it now").follow().says("bad deploy")
	})

	strict := testkit.Start(t, provider.Option, testkit.OnDatabase(c.DatabaseURL), func(c *node.Config) {
		c.NoPasswords, c.Roles = true, node.Roles{Web: true}
		c.SignOn.Roles = signon.Roles{"admins": users.Admin, "supporters": users.Viewer}
	})

	t.Run("on a node whose groups give other roles", func(t *testing.T) {
		for group, counts := range map[string]bool{"admins": true, "supporters": false, "viewers": false} {
			v := c.signOn(t, member(group, group+"@example.com", "others", group))
			testkit.Equal(t, "a sign-in by "+group+" counts", v.get("/account").on(strict).by.isSignedIn(), counts)
		}
		company{strict, provider}.signOn(t, member("supporters", "supporters@example.com", "supporters")).isKnownAs("supporters@example.com", "viewer")
		admin.in(t).open("/audit?subject=supporters@example.com").says("as support by the group “supporters”", "to viewer by the group “supporters”")
	})

	t.Run("on a node without passwords", func(t *testing.T) {
		provider.SignsIn(member("boss", "boss@example.com", "admins"))
		v := newVisitor(t, c.App)
		callback := v.leave("")
		v.baseURL = strict.BaseURL // It finishes what the other began.
		v.csrf = v.get(callback).follow().by.open("/account").omits("Change password").value("csrf")
		v.open("/access").omits("Add a person", "New password")
		v.post("/access/users", "action", "add", "name", "new", "role", "admin").is(http.StatusForbidden).says("turned off")
		v.post("/access/users", "action", "password", "name", "support").is(http.StatusForbidden).says("turned off")

		outside := newVisitor(t, strict)
		outside.open("/sign-in").omits("Password")
		outside.post("/sign-in", "name", "support", "password", password).is(http.StatusForbidden).says("turned off")
		testkit.Equal(t, "a sign-in by password counts", local.in(t).get("/account").on(strict).by.isSignedIn(), false)
	})

	t.Run("on a node whose provider is another, and down", func(t *testing.T) {
		down := testkit.NewProvider(t)
		down.Intercept(func(http.ResponseWriter, *http.Request) bool { panic(http.ErrAbortHandler) })
		other := testkit.Start(t, down.Option, testkit.OnDatabase(c.DatabaseURL))
		newCustomer(t, other, "globex", testkit.Statuses(200), nil).settle("order-1", "delivered")
		newVisitor(t, other).get("/sign-on").is(http.StatusServiceUnavailable).says("cannot be reached")
		testkit.Equal(t, "a sign-in from the old provider counts", admin.in(t).get("/account").on(other).by.isSignedIn(), false)
		down.Intercept(nil)
		company{other, down}.signOn(t, member("boss", "boss@example.com", "viewers")).isKnownAs("boss@example.com (sso)", "viewer")
	})
}
