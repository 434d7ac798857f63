package web_test

import (
	"fmt"
	"html"
	"net/http"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/oauth2-proxy/mockoidc"

	"example.com/postrider/internal/test/testkit"
)

func TestSignOnInABrowser(t *testing.T) {
	t.Parallel()
	provider := testkit.NewProvider(t)
	// With a page at the provider, the way back starts on another site, where SameSite matters.
	provider.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		asks := r.URL.Path == mockoidc.AuthorizationEndpoint && !r.URL.Query().Has("agreed")
		if asks {
			fmt.Fprintf(w, `<!doctype html><link rel="icon" href="data:,"><p>prompt=%s</p><a href="%s&agreed">Agree</a>`,
				html.EscapeString(r.FormValue("prompt")), html.EscapeString(r.RequestURI))
		}
		return asks
	})
	app := testkit.Start(t, provider.Option)
	b := newTab(t, startBrowser(t), app.BaseURL)

	provider.SignsIn(testkit.Member("sam", "sam@example.com", "sales"))
	b.open("/endpoints?tenant=acme&state=active")
	b.click("Sign in with single sign-on")
	testkit.Equal(t, "the provider's site", evaluate[string](b, `location.hostname`), "localhost")
	refusal, err := chromedp.RunResponse(b.ctx, b.pointAt("a", "Agree"))
	testkit.Must(t, err)
	b.refused[refusal.URL] = true
	b.sees("[role=alert]", "sam@example.com", "no group that has a role", "“sales”")

	provider.SignsIn(testkit.Member("jane", "jane@example.com", "admins"))
	b.click("Sign in as someone else")
	b.sees("p", "prompt=login")
	b.click("Agree")
	testkit.Equal(t, "the page after signing on", evaluate[string](b, `location.href`), app.BaseURL+"/endpoints?tenant=acme&state=active")
	b.click("jane@example.com")
	b.sees("main", "with the admin role", "You have no password here")

	b.click("Sign out")
	b.open("/account")
	b.sees("main", "Sign in with single sign-on")
}
