package web_test

import (
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"testing"

	"example.com/postrider/internal/node"
	"example.com/postrider/internal/test/testkit"
)

const wrongGuess = "a wrong guess"

func publicURL(address string) testkit.Option { return func(c *node.Config) { c.PublicURL = address } }

func trusting(networks ...netip.Prefix) testkit.Option {
	return func(c *node.Config) { c.TrustedProxies = networks }
}

// trySignIn sends the sign-in form. Headers are name, value, name, value.
func (v *visitor) trySignIn(name, password string, headers ...string) *page {
	v.t.Helper()
	return v.do(http.MethodPost, "/sign-in", url.Values{"name": {name}, "password": {password}}, headers...)
}

// spendGuesses makes an address's first and last wrong guess, and skips the hashing of those between.
func spendGuesses(app *testkit.App, v *visitor, headers ...string) {
	v.t.Helper()
	v.trySignIn("nobody", wrongGuess, headers...).is(http.StatusUnauthorized)
	app.Exec(`UPDATE postrider.sign_in_tries SET tries = 99 WHERE who LIKE 'address:%' AND tries = 1`)
	v.trySignIn("nobody", wrongGuess, headers...).is(http.StatusUnauthorized)
	v.trySignIn("somebody", wrongGuess, headers...).is(http.StatusTooManyRequests)
}

func TestBehindNginxAStrangerStopsOnlyTheirOwnAddress(t *testing.T) {
	t.Parallel()
	site := behindNginx(t)
	sharesTheAddress := site.from("127.0.0.2").signIn("viewer", password)
	spendGuesses(site.App, site.from("127.0.0.2"))

	site.from("127.0.0.2").trySignIn("viewer", password).is(http.StatusTooManyRequests)
	site.from("127.0.0.3").signIn("viewer", password)
	sharesTheAddress.signIn("viewer", password)
}

func TestBehindNginxGuessesAtANameDoNotKeepItsOwnerOut(t *testing.T) {
	t.Parallel()
	site := behindNginx(t)
	addAccount(t, site.App, "support")
	own := site.from("127.0.0.2").signIn("viewer", password).signIn("support", password)
	own.open("/account").submit("Sign out").follow()
	colleague := site.from("127.0.0.3").signIn("support", password)

	stranger := site.from("127.0.0.4")
	for range 5 {
		stranger.trySignIn("viewer", wrongGuess).is(http.StatusUnauthorized)
	}
	for range 30 {
		stranger.trySignIn("viewer", wrongGuess).is(http.StatusTooManyRequests)
	}
	site.from("127.0.0.5").signIn("viewer", password)

	answers := map[int]int{}
	for i := range 30 {
		answers[site.from(fmt.Sprint("127.0.1.", 1+i)).trySignIn("viewer", wrongGuess).status]++
	}
	testkit.Equal(t, "answers to many addresses", answers, map[int]int{http.StatusUnauthorized: 10, http.StatusTooManyRequests: 20})
	site.from("127.0.0.6").trySignIn("viewer", password).is(http.StatusTooManyRequests)
	colleague.trySignIn("viewer", password).is(http.StatusTooManyRequests)

	own.signIn("viewer", password)
	site.Exec(`UPDATE postrider.sign_ins SET expires_at = now()`)
	own.signIn("viewer", password)
	site.from("127.0.0.7").trySignIn("viewer", wrongGuess).is(http.StatusTooManyRequests)

	spendGuesses(site.App, site.from("127.0.0.2"))
	own.open("/account").submit("Change password", "current", password, "password", "another "+password).follow().says("Your password was changed")
	own.signIn("viewer", "another "+password)
}

func TestBehindNginxAForgedAddressGainsNothing(t *testing.T) {
	t.Parallel()
	site := behindNginx(t, trusting(netip.MustParsePrefix("127.0.0.1/32")))
	stranger := site.from("127.0.0.2")
	spendGuesses(site.App, stranger, "X-Forwarded-For", "127.0.0.3")
	for _, baseURL := range []string{site.url, site.BaseURL} { // through nginx, and around it
		stranger.baseURL = baseURL
		for _, forged := range []string{"203.0.113.9", "127.0.0.1", "203.0.113.9, 127.0.0.1", "unknown"} {
			stranger.trySignIn("viewer", password, "X-Forwarded-For", forged, "X-Real-IP", forged).is(http.StatusTooManyRequests)
		}
	}
	site.from("127.0.0.3").signIn("viewer", password)
}

func TestBehindNginxFormsWorkAndCookiesFollowTheScheme(t *testing.T) {
	t.Parallel()
	site := behindNginx(t)
	v := site.from("127.0.0.2")
	// Over plain HTTP a browser sends Origin alone, and nginx has replaced the Host that it would be compared with.
	v.trySignIn("viewer", password, "Origin", "http://elsewhere.example").is(http.StatusForbidden)
	plain := v.trySignIn("viewer", password, "Origin", site.url).is(http.StatusSeeOther)
	testkit.Equal(t, "where it leads", plain.header.Get("Location"), "/")
	v.do(http.MethodPost, "/sign-out", url.Values{"csrf": {v.open("/account").value("csrf")}}, "Origin", site.url).is(http.StatusSeeOther)
	testkit.Equal(t, "signed in after signing out", v.isSignedIn(), false)

	v.baseURL += "/tls"
	overTLS := v.trySignIn("viewer", password, "Origin", "https://webhooks.example", "Sec-Fetch-Site", "same-origin").is(http.StatusSeeOther)
	for secure, answer := range map[bool]*page{false: plain, true: overTLS} {
		cookies := (&http.Response{Header: answer.header}).Cookies()
		testkit.Equal(t, "cookies", len(cookies), 2)
		for _, cookie := range cookies {
			testkit.Equal(t, cookie.Name+" is Secure", cookie.Secure, secure)
			testkit.Equal(t, cookie.Name+" is kept from scripts", cookie.HttpOnly, true)
		}
	}
}

func TestAnIPv6NetworkIsOneAddress(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	addAccount(t, app, "viewer")
	spendGuesses(app, newVisitor(t, app), "X-Forwarded-For", "2001:db8:0:1::1")
	newVisitor(t, app).trySignIn("viewer", password, "X-Forwarded-For", "2001:DB8:0:1:ffff::2").is(http.StatusTooManyRequests)
	newVisitor(t, app).trySignIn("viewer", password, "X-Forwarded-For", "2001:db8:0:2::1").is(http.StatusSeeOther)

	spendGuesses(app, newVisitor(t, app), "X-Forwarded-For", "::ffff:10.0.0.1")
	newVisitor(t, app).trySignIn("viewer", password, "X-Forwarded-For", "10.0.0.1").is(http.StatusTooManyRequests)
	newVisitor(t, app).trySignIn("viewer", password, "X-Forwarded-For", "::ffff:10.0.0.2").is(http.StatusSeeOther)
}

// Azure's gateways and IIS write the client's port too.
func TestAForwardedAddressMayHaveAPort(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	addAccount(t, app, "viewer")
	spendGuesses(app, newVisitor(t, app), "X-Forwarded-For", "203.0.113.1:50001, 10.0.0.1:443")
	newVisitor(t, app).trySignIn("viewer", password, "X-Forwarded-For", "203.0.113.1:50002").is(http.StatusTooManyRequests)
	newVisitor(t, app).trySignIn("viewer", password, "X-Forwarded-For", "203.0.113.2:50001").is(http.StatusSeeOther)
	newVisitor(t, app).trySignIn("viewer", password, "X-Forwarded-For", "[2001:db8::1]:50001").is(http.StatusSeeOther)
}

func TestWithNoTrustedProxyTheHeaderIsIgnored(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t, trusting())
	addAccount(t, app, "viewer")
	spendGuesses(app, newVisitor(t, app), "X-Forwarded-For", "203.0.113.1")
	newVisitor(t, app).trySignIn("viewer", password, "X-Forwarded-For", "203.0.113.2").is(http.StatusTooManyRequests)
}
