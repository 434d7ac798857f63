package web_test

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"example.com/postrider/internal/node"
	"example.com/postrider/internal/test/rig"
	"example.com/postrider/internal/test/testkit"
)

// folds fails the test unless exactly those sections of the endpoint's form are open.
func (p *page) folds(want ...string) *page {
	p.by.t.Helper()
	var open []string
	for _, details := range p.where("open", "") {
		id, _ := attribute(details, "id")
		open = append(open, strings.TrimPrefix(id, "fold-"))
	}
	testkit.Equal(p.by.t, "the open sections", open, want)
	return p
}

// hides fails the test if a secret is anywhere in the page's source.
func (p *page) hides(secrets ...string) *page {
	p.by.t.Helper()
	for _, secret := range secrets {
		if strings.Contains(p.body, secret) {
			p.by.t.Errorf("%s holds the secret %q", p.path, secret)
		}
	}
	return p
}

// longestRun is a part of base64 that no page escapes or wraps.
func longestRun(text string) (longest string) {
	for _, run := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("+/=\n ", r) }) {
		if len(run) > len(longest) {
			longest = run
		}
	}
	return longest
}

// privatePart is from the second line of a key, as the first is much the same in all, and the last is public.
func privatePart(key string) string { return longestRun(strings.Split(key, "\n")[2][:28]) }

func TestTheFormReachesAnyReceiver(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	admin := signedInAs(t, app, "admin")
	authority := rig.NewAuthority("Acme CA")
	client := authority.IssueBetween("acme-client", time.Now().Add(-time.Hour), time.Now().AddDate(0, 0, 10))
	secrets := []string{"client secret", privatePart(client.KeyPEM)}
	issuer := new(rig.TokenServer)
	tokens := httptest.NewServer(issuer)
	t.Cleanup(tokens.Close)
	credentials := []string{
		"oauth2_token_url", tokens.URL + "/token", "oauth2_client_id", rig.ClientID, "oauth2_client_secret", rig.ClientSecret,
		"tls_certificate", client.PEM, "tls_key", client.KeyPEM, "tls_ca", authority.PEM,
	}
	enter := func(t *testing.T, tenant string, settings object) (*customer, *visitor) {
		c := newCustomer(t, app, tenant, testkit.Statuses(200), settings)
		return c, newVisitor(t, app).enter(c.link())
	}

	t.Run("a bank", func(t *testing.T) {
		bank := testkit.NewUnstartedReceiver(t, issuer.Guard(testkit.Statuses(200)))
		bank.TLS = authority.MutualTLS()
		bank.StartTLS()
		c, v := enter(t, "bank", object{"event_types": []string{"none"}})
		delivers := func(key string) { c.settle(key, "delivered") }

		// The secrets outlast a refusal and a preview, and neither page holds them.
		refused := v.open("/portal/endpoints/new").folds().submit("Save", append(credentials, "url", bank.URL, "oauth2_token_url", "", "signatures", "v2a")...).
			is(400).says("The token URL is required").folds("oauth2", "tls", "signatures").hides(secrets...).kept("Save", "tls_certificate", client.PEM, "tls_key", "****")
		shown := refused.submit("Preview", "oauth2_token_url", tokens.URL).is(200).hides(secrets...).submit("Save").follow()
		shown.says("CN=acme-client", "CN=Acme CA", "A certificate expires on", "for the client "+rig.ClientID, "The secret is not in use").hides(secrets...)
		id := shown.content("endpoint-id")
		testkit.Equal(t, "the public key", []any{shown.content("public-key-0")}, c.api.Get("/v1/endpoints/" + id)["public_keys"].([]any))
		delivers("first")
		for _, list := range []*page{v.open("/portal/endpoints"), admin.in(t).open("/endpoints"), admin.in(t).open("/")} {
			list.says("Certificate expiring", "a certificate expires on")
		}

		edit := v.open("/portal/endpoints/"+id+"/edit").folds("oauth2", "tls", "signatures").hides(secrets...)
		edit.submit("Save").follow().says("nothing to save")
		edit.submit("Save", "oauth2_client_secret", "****more").is(422).says("typed beside the ****")
		edit.submit("Save", "url", "https://127.0.0.1:1/").is(422).says("The client secret must be typed again")
		edit.submit("Save", "tls_key", authority.KeyPEM).is(422).says("The private key does not match").hides(privatePart(authority.KeyPEM))
		edit.submit("Save", "tls_certificate", client.KeyPEM, "tls_key", client.PEM).is(422).says("may be swapped").hides(secrets...)
		edit.submit("Save", "oauth2_scopes", "read, write").follow().says("read write")
		delivers("with the masks left alone")

		// Only the secret is changed meanwhile, so the form would look the same.
		edit = v.open("/portal/endpoints/" + id + "/edit")
		edit.submit("Save", "oauth2_client_secret", "theirs").is(303)
		edit.submit("Save", "description", "Another setting").is(303)
		edit.submit("Save", "oauth2_client_secret", rig.ClientSecret).is(409).says("What is saved now", "Client id: ").hides(append(secrets, ">theirs")...).submit("Save").is(303)
		delivers("after a clash")

		v.open("/portal/endpoints/"+id+"/edit").submit("Save", "oauth2_remove", "on", "tls_certificate", "").follow().says("CN=Acme CA").omits("OAuth2 Tokens", "acme-client")
	})

	t.Run("a sign-in that has ended", func(t *testing.T) {
		c, _ := enter(t, "late", nil)
		link := c.link()
		form := newVisitor(t, app).enter(link).open("/portal/endpoints/" + c.endpoint + "/edit")
		expire(app, link)
		form.submit("Save", credentials...).is(401).says("What the form held", tokens.URL).hides(secrets...)

		staff := newVisitor(t, app).signIn("admin", password)
		form = staff.open("/endpoints/" + c.endpoint + "/edit")
		staff.post("/sign-out").is(303)
		form.submit("Save", "tls_certificate", client.PEM+client.KeyPEM).is(401).hides(secrets...).
			submit("Sign in", "name", "admin", "password", password).hides(secrets...).
			submit("Send it now").is(422).says("The client certificate must be given again").folds("tls")
	})

	t.Run("a preview without script", func(t *testing.T) {
		c, v := enter(t, "shop", nil)
		other, _ := enter(t, "other", nil)
		c.api.Expect(201, http.MethodPut, "/v1/event-types/order.shipped", object{"example": object{"order": "<b>sample</b>"}})
		c.settle("order-7", "delivered")
		edit := v.open("/portal/endpoints/" + c.endpoint + "/edit")
		edit.submit("Preview", "transform", `payload.missing`).is(200).says("The transform", "missing").folds("shape")
		edit.submit("Preview", "sample", "type:order.shipped").says(`"order": "`, "sample")
		edit.submit("Preview", "sample", other.publish("order-8")).says("There is no event").omits("order-8")
		edit.submit("Save", "transform", "1 +").is(422).says("The transform").folds("shape").kept("Save", "transform", "1 +")

		// A preview does not bring a stale page up to date.
		c.api.Edit(c.endpoint, object{"format": "slack"})
		edit.submit("Preview", "format", "form", "transform", `{"n": payload.order}`).says("application/x-www-form-urlencoded n=order-7").
			submit("Save").is(409).submit("Save").follow().says("Form fields", `{"n": payload.order}`)
	})

	t.Run("a tenant's defaults", func(t *testing.T) {
		c, v := enter(t, "preset", nil)
		c.api.Expect(200, http.MethodPatch, "/v1/tenants/preset", object{"endpoint_defaults": object{"format": "envelope", "signatures": []string{"v1", "v2a"}, "svix_headers": true}})
		v.open("/portal/endpoints/new").folds("signatures", "shape").submit("Save", "url", c.URL).follow().says("An envelope", "Public key")
		testkit.Equal(t, "svix_headers", c.api.Get("/v1/endpoints?tenant=preset").List("data")[0]["svix_headers"], true)
		admin.in(t).open("/endpoints/new").folds().submit("Save", "tenant", "preset", "url", c.URL).follow().says("An envelope", "Public key")
	})

	t.Run("pull", func(t *testing.T) {
		c, v := enter(t, "laptop", nil)
		v.open("/portal/endpoints/new").submit("Save").is(400).says("The URL is required")
		v.open("/portal/endpoints/new").submit("Preview", "format", "cloudevents", "sample", "").says("specversion").omits("ostrider")
		shown := v.open("/portal/endpoints/new").submit("Save", "pull", "on").follow().says("Nobody has pulled yet").omits("Postrider", "postrider", "20 at once")
		id := shown.content("endpoint-id")
		admin.in(t).open("/endpoints/" + id).says("As many as are pulled").omits("20 at once")
		event := c.publish("order-1")
		token := shown.submit("Reveal the pull token").content("pull-token")
		address, err := url.Parse(strings.Fields(shown.content("pull-command"))[1])
		testkit.Must(t, err)
		pulled := c.api.As(token).Expect(200, http.MethodPost, address.Path, object{"wait": "20s"}).List("data")
		c.api.As(token).Expect(200, http.MethodPost, "/v1/endpoints/"+id+"/ack", object{"receipts": []string{pulled[0].Text("receipt")}})
		testkit.Eventually(t, "the time of the pull", func() bool { return strings.Contains(v.open("/portal/endpoints/"+id).text(), "The last pull was on") })
		v.open("/portal/endpoints/"+id+"/edit").omits("OAuth2", "Private key").submit("Save", "description", "Mine").follow().says("Saved", "Mine")

		testkit.Eventually(t, "the pull in the history", func() bool { return strings.Contains(v.open("/portal/events/"+event).text(), "It was acknowledged.") })
		for _, path := range []string{"/endpoints?tenant=laptop", "/endpoints/" + id + "/recover", "/deliveries?tenant=laptop", "/events/" + event, "/statistics?endpoint=" + id} {
			v.open("/portal" + path).says("Pull endpoint " + id)
			admin.in(t).open(path).says("Pull endpoint " + id)
		}
		newVisitor(t, app).enter(c.linkWith(object{"read_only": true})).open("/portal/endpoints/" + id).says("How to pull").omits("Reveal")
		shown.submit("Rotate the pull token", "grace", "0s").follow().says("The pull token was rotated").submit("Reveal the pull token").hides(token)
	})
}

func TestThePreviewFollowsTheTypingInAFrame(t *testing.T) {
	host := startHost(t)
	app := testkit.Start(t, func(c *node.Config) { c.PortalOrigins = []string{host} })
	acme := newCustomer(t, app, "acme", testkit.Statuses(200), nil)
	acme.settle("order-6", "delivered")
	acme.settle("order-7", "delivered") // The newest is chosen, and stays so.
	ctx := startBrowser(t, chromedp.Flag("disable-site-isolation-trials", true))
	testkit.Must(t, chromedp.Do(ctx, chromedp.EmulateViewport(frameSize, frameSize), chromedp.Navigate(host+"/?src="+url.QueryEscape(app.BaseURL+acme.link()))))
	f := framed{t: t, ctx: ctx}
	typeInto := func(name, text string) {
		f.run(`(field => (field.focus(), field.select()))(document.querySelector("[name=%s]"))`, name)
		testkit.Must(t, chromedp.Do(ctx, chromedp.KeyEvent(text)))
	}

	f.sees("Your endpoints")
	f.click(acme.URL, "Settings")
	f.click("Edit", "Format and transform")
	f.click("Format and transform", `"order": "order-7"`)
	typeInto("transform", "payload.missing")
	f.sees("The transform")
	typeInto("transform", `"<b>" + payload.order`)
	f.sees("text/plain", "<b>order-7")
	testkit.Equal(t, "the saved transform", app.Get("/v1/endpoints/" + acme.endpoint)["transform"], nil)

	typeInto("content_type", "text/html\r") // Enter saves, though the button that previews comes first.
	f.sees("Saved.", "text/html")
}
