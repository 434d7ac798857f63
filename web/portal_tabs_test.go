package web_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"example.com/postrider/internal/test/testkit"
)

func TestTwoTabsOfOneChromiumKeepTheirTenants(t *testing.T) {
	app := testkit.Start(t)
	acme, globex := newCustomer(t, app, "acme", testkit.Statuses(200), nil), newCustomer(t, app, "globex", testkit.Statuses(200), nil)
	chromium := startBrowser(t)
	beside, closeTab := chromedp.NewContext(chromium)
	t.Cleanup(closeTab)
	first, second := newTab(t, chromium, app.BaseURL), newTab(t, beside, app.BaseURL)
	enter := func(b *tab, c *customer) { b.open(strings.TrimPrefix(c.link(), app.BaseURL)) }
	save := func(b *tab) (tenant string) {
		b.fill("url", acme.URL)
		b.click("Save")
		return app.Get("/v1/endpoints/" + b.text("#endpoint-id")).Text("tenant")
	}

	enter(first, acme)
	first.click("Add an endpoint")
	enter(second, acme)
	enter(second, globex)
	second.click("Add an endpoint")
	testkit.Equal(t, "by the form that was open", save(first), "acme")
	testkit.Equal(t, "by the second tab", save(second), "globex")

	first.click("Endpoints")
	first.load(chromedp.Reload())
	first.click("Add an endpoint")
	testkit.Equal(t, "by the first tab, after a reload", save(first), "acme")
}
