package web_test

import (
	"net/http"
	"net/url"
	"testing"

	"example.com/postrider/internal/test/testkit"
)

func TestSignInLeadsBackOnlyToThisSite(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	addAccount(t, app, "viewer")
	signedIn := newVisitor(t, app).open("/inbox?tenant=acme").submit("Sign in", "name", " Viewer", "password", password).is(http.StatusSeeOther)
	testkit.Equal(t, "the page asked for", signedIn.header.Get("Location"), "/inbox?tenant=acme")
	cookie, err := http.ParseSetCookie(signedIn.header.Get("Set-Cookie"))
	testkit.Must(t, err)
	testkit.Equal(t, "kept from scripts", cookie.HttpOnly, true)
	testkit.Equal(t, "SameSite", cookie.SameSite, http.SameSiteLaxMode)

	for _, next := range []string{"https://elsewhere.example", "//elsewhere.example", `/\elsewhere.example`, "/\t/elsewhere.example"} {
		p := newVisitor(t, app).post("/sign-in", "name", "viewer", "password", password, "next", next)
		testkit.Equal(t, "where "+url.QueryEscape(next)+" leads", p.is(http.StatusSeeOther).header.Get("Location"), "/")
	}
}

func TestGuessingIsThrottled(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	addAccount(t, app, "viewer")
	v := newVisitor(t, app)
	try := func(name, password string) *page { return v.post("/sign-in", "name", name, "password", password) }
	const wrong = "The name or the password is wrong."
	try("nobody", password).is(http.StatusUnauthorized).says(wrong)
	for range 5 {
		try("viewer", "a wrong guess").is(http.StatusUnauthorized).says(wrong).kept("Sign in", "name", "viewer", "password", "")
	}
	throttled := try("viewer", password).is(http.StatusTooManyRequests).says("too many wrong passwords")
	testkit.Equal(t, "has Retry-After", throttled.header.Get("Retry-After") != "", true)
	testkit.Equal(t, "signed in", v.isSignedIn(), false)

	app.Exec(`UPDATE postrider.sign_in_tries SET ends_at = now()`)
	v.signIn("viewer", password)
}

func TestSignInsCanBeRevoked(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	admin := signedInAs(t, app, "admin")
	secret := admin.open("/access").submit("Add a person", "name", "agent", "role", "support").is(http.StatusOK).content("secret")
	admin.open("/access").omits(secret)
	agent := func() *visitor { return newVisitor(t, app).signIn("agent", secret) }
	ended := func(how string, v *visitor) {
		t.Helper()
		testkit.Equal(t, "signed in after "+how, v.isSignedIn(), false)
	}

	here, there := agent(), agent()
	site, err := url.Parse(app.BaseURL)
	testkit.Must(t, err)
	cookies := here.client.Jar.Cookies(site)
	here.open("/account").submit("Sign out").follow().says("You are signed out.")
	here.client.Jar.SetCookies(site, cookies)
	ended("signing out, with the old cookie", here)

	there.open("/bulk?action=resend")
	admin.open("/access").submit("Change", "role", "viewer").follow()
	there.get("/bulk?action=resend").is(http.StatusForbidden)
	admin.open("/access").submit("Sign out").follow()
	ended("an admin's sign-out", there)

	here, there = agent(), agent()
	here.open("/account").submit("Change password", "current", secret, "password", password).follow().says("Your password was changed")
	ended("a new password", there)
	secret = admin.open("/access").submit("New password").is(http.StatusOK).content("secret")
	ended("an admin's new password", here)

	here = agent()
	admin.open("/access").submit("Remove").follow().omits("agent")
	ended("removal", here)

	admin.post("/access/users", "action", "remove", "name", "ADMIN").is(http.StatusConflict).says("cannot change your own account")
	app.Exec(`UPDATE postrider.sign_ins SET expires_at = now()`)
	ended("its time", admin)
}
