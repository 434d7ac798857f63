package web_test

import (
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"example.com/postrider/client"
	"example.com/postrider/internal/node"
	"example.com/postrider/internal/test/rig"
	"example.com/postrider/internal/test/testkit"
)

// manualPath is the path in docs/proxy.md.
const manualPath = "/webhooks"

// runManualsNginx runs the configuration in docs/proxy.md, with this test's addresses and files.
func runManualsNginx(t *testing.T, address string, app *testkit.App, certificate rig.Certificate) (accessLog string) {
	t.Helper()
	manual, err := os.ReadFile("../docs/proxy.md")
	testkit.Must(t, err)
	_, server, _ := strings.Cut(string(manual), "```nginx")
	server, _, _ = strings.Cut(server, "```")
	dir := t.TempDir()
	server = strings.NewReplacer("server_name", "access_log access.log; server_name", "443", address, "/etc/ssl", dir, "127.0.0.1:8080", app.Node.Addr().String()).Replace(server)
	for name, content := range map[string]string{
		"nginx.conf": fmt.Sprintf(nginxConfig, server), "example.com.crt": certificate.PEM, "example.com.key": certificate.KeyPEM,
	} {
		testkit.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600)) //nolint:gosec // The names are the test's own.
	}
	testkit.RunNginx(t, dir)
	return filepath.Join(dir, "access.log")
}

// accepting makes Chromium accept this one certificate.
func accepting(certificate rig.Certificate) chromedp.ExecAllocatorOption {
	digest := sha256.Sum256(certificate.Pair.Leaf.RawSubjectPublicKeyInfo)
	return chromedp.Flag("ignore-certificate-errors-spki-list", base64.StdEncoding.EncodeToString(digest[:]))
}

func TestAPathWorksBehindNginxWithTLS(t *testing.T) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	address, host, authority := free.Addr().String(), startHost(t), rig.NewAuthority("authority")
	base, certificate := "https://"+address+manualPath, authority.Issue("nginx")
	app := testkit.Start(t, withEveryPage, branded, publicURL(base), testkit.NewProvider(t).Option, func(c *node.Config) { c.PortalOrigins = []string{host} })
	addAccount(t, app, "admin")
	testkit.Must(t, free.Close())
	accessLog := runManualsNginx(t, address, app, certificate)

	roots := x509.NewCertPool()
	roots.AddCert(authority.Pair.Leaf)
	app.BaseURL, app.HTTP = base, &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true}}
	acme := newCustomer(t, app, "acme", testkit.Statuses(400), nil)
	event, _ := acme.settle("order-1", "dead")
	acme.answer(200)
	newLink := func() string {
		return app.Expect(http.StatusCreated, http.MethodPost, "/v1/tenants/acme/portal-links", object{}).Text("url")
	}

	// nginx answers 404 outside the path, which the tab's console would show.
	ctx := startBrowser(t, accepting(certificate), chromedp.Flag("test-third-party-cookie-phaseout", true), chromedp.Flag("disable-site-isolation-trials", true))
	browser := newTab(t, ctx, base)

	t.Run("the dashboard", func(t *testing.T) {
		b := browser.in(t)
		b.open("/events/" + event)
		b.fill("name", "admin")
		b.load(chromedp.KeyEvent(kb.Tab + password + kb.Enter))
		testkit.Equal(t, "the page after signing in", evaluate[string](b, "location.href"), base+"/events/"+event)
		b.click("Resend")
		b.sees("main", "answered 200")

		// The script asks for the preview by itself.
		b.open("/endpoints/" + acme.endpoint + "/edit")
		evaluate[bool](b, `document.querySelector("[data-preview]").closest("details").open = true`)
		b.sees("#preview", "order")

		app.Expect(http.StatusCreated, http.MethodPut, "/v1/tenants/eu%2Fglobex", object{})
		b.open("")
		b.click("Tenants")
		b.click("eu/globex")
		b.sees("h1", "eu/globex")
		b.open("/account")
		b.click("Sign out")
		b.sees("main", "You are signed out")
	})

	t.Run("sign-on", func(t *testing.T) {
		b := browser.in(t)
		b.open("/endpoints?tenant=acme")
		b.click("Sign in with single sign-on")
		testkit.Equal(t, "the page after signing on", evaluate[string](b, "location.href"), base+"/endpoints?tenant=acme")
		b.sees("header", "jane@example.com")
	})

	t.Run("the catalogue and the portal", func(t *testing.T) {
		b := browser.in(t)
		app.Expect(http.StatusCreated, http.MethodPut, "/v1/event-types/order.paid", object{"description": "An order was paid."})
		b.open("/catalogue")
		b.click("order.paid")
		b.sees("main", "An order was paid.")

		b.load(chromedp.Navigate(newLink()))
		b.click("Add an endpoint")
		b.fill("url", acme.URL+"/added")
		b.click("Save")
		b.sees("main", "The endpoint was added")
		b.open("/portal/events")
		b.sees("main", "order.paid")
	})

	t.Run("the portal in a frame", func(t *testing.T) {
		browser.in(t).do(chromedp.Navigate(host + "/?src=" + newLink()))
		frame := framed{t, ctx, 0}
		frame.sees(acme.hookURL())
		frame.click("Change the time zone", "Show times in")
		frame.fill("zone", "Asia/Tokyo")
		frame.click("Save", "Times are in Asia/Tokyo", acme.hookURL())
	})

	t.Run("nginx logs no link's token", func(t *testing.T) {
		log, err := os.ReadFile(accessLog)
		testkit.Must(t, err)
		testkit.Equal(t, "a portal's page is logged", strings.Contains(string(log), "/portal/lnk_"), true)
		testkit.Equal(t, "a link is logged", strings.Contains(string(log), "/portal/open/"), false)
	})

	t.Run("cookies", func(t *testing.T) {
		jar, err := chromedp.CallBrowser(ctx, storage.GetCookies, storage.GetCookiesParams{})
		testkit.Must(t, err)
		var names []string
		for _, c := range jar.Cookies {
			if names = append(names, c.Name); !c.Secure || !c.HTTPOnly || !strings.HasPrefix(c.Path+"/", manualPath+"/") {
				t.Errorf("the cookie %s has the path %s, Secure %v and HttpOnly %v", c.Name, c.Path, c.Secure, c.HTTPOnly)
			}
		}
		for _, name := range []string{"postrider_sign_in.webhooks", "portal_link.webhooks", "portal_zone.webhooks"} {
			testkit.Equal(t, "there is a cookie "+name, slices.Contains(names, name), true)
		}
	})

	t.Run("the Go client, with more than nginx takes by default", func(t *testing.T) {
		api, err := client.New(base+"/", testkit.AdminKey, client.WithHTTPClient(app.HTTP))
		testkit.Must(t, err)
		payload := fmt.Appendf(nil, "%q", strings.Repeat("a", 1<<20-2))
		_, err = api.Publish(t.Context(), client.Event{Tenant: "initech", Type: "a.b", IdempotencyKey: "large", Payload: payload})
		testkit.Must(t, err)
	})
}
