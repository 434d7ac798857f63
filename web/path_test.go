package web_test

import (
	"bytes"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/net/html"

	"example.com/postrider/internal/test/testkit"
	"example.com/postrider/internal/values/publicurl"
)

const publicPath = "/tools/hooks"

// pathWatch is a proxy that fails the test on any answer that leads out of publicPath.
type pathWatch struct {
	t      *testing.T
	origin string

	mu    sync.Mutex
	links map[string]string // one link of each shape, by its shape
}

var (
	// variable is what differs between links of one shape.
	variable = regexp.MustCompile(`[0-9a-f]{32}|=[^&]*`)
	// rootedInAsset finds an address from the root in a style sheet or a script.
	rootedInAsset = regexp.MustCompile("url\\(\\s*[\"']?/|[\"'`]/\\w")
	addressNames  = []string{"href", "src", "action", "formaction"}
)

// startUnderPath returns a node whose client and visitors come through a pathWatch.
func startUnderPath(t *testing.T) (*testkit.App, *pathWatch) {
	server := httptest.NewUnstartedServer(nil)
	watch := &pathWatch{t: t, origin: "http://" + server.Listener.Addr().String(), links: map[string]string{}}
	app := testkit.Start(t, withEveryPage, branded, testkit.NewProvider(t).Option, publicURL(watch.origin+publicPath))
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: app.Node.Addr().String()})
	proxy.ModifyResponse, server.Config.Handler = watch.check, proxy
	server.Start()
	t.Cleanup(server.Close)
	app.BaseURL = watch.origin + publicPath
	return app, watch
}

func (w *pathWatch) check(answer *http.Response) error {
	body, err := io.ReadAll(answer.Body)
	if err != nil {
		return err
	}
	_ = answer.Body.Close()
	answer.Body = io.NopCloser(bytes.NewReader(body))
	at := answer.Request.URL.RequestURI()
	for _, name := range []string{"Location", "Content-Location"} {
		w.stays(at, name, answer.Header.Get(name))
	}
	for _, cookie := range answer.Cookies() {
		w.stays(at, "the path of the cookie "+cookie.Name, "/"+strings.TrimPrefix(cookie.Path, "/"))
	}
	for _, inFull := range regexp.MustCompile(regexp.QuoteMeta(w.origin)+`[\w/]*`).FindAll(body, -1) {
		w.stays(at, "an address in full", string(inFull)+"/")
	}
	switch kind, _, _ := strings.Cut(answer.Header.Get("Content-Type"), ";"); kind {
	case "text/css", "text/javascript":
		if found := rootedInAsset.Find(body); found != nil {
			w.t.Errorf("%s has an address from the root: %s", at, found)
		}
	case "text/html":
		return w.checkPage(at, body)
	}
	return nil
}

// checkPage looks at every attribute, as a later page may put an address in one of another name.
func (w *pathWatch) checkPage(at string, body []byte) error {
	root, err := html.Parse(bytes.NewReader(body))
	if err != nil {
		return err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	for node := range root.Descendants() {
		for _, a := range node.Attr {
			if slices.Contains(addressNames, a.Key) || a.Key != "value" && strings.HasPrefix(a.Val, "/") {
				w.stays(at, node.Data+"'s "+a.Key, a.Val)
			}
			if link, _, _ := strings.Cut(a.Val, "#"); (a.Key == "href" || a.Key == "src") && strings.HasPrefix(link, "/") {
				w.links[variable.ReplaceAllString(link, "")] = link
			}
		}
	}
	return nil
}

func (w *pathWatch) stays(at, what, address string) {
	from, _ := url.Parse(w.origin + at) // The server has parsed it.
	to, err := from.Parse(address)
	if err != nil || to.Host == from.Host && (!strings.HasPrefix(to.Path+"/", publicPath+"/") || strings.Count(to.Path, publicPath) > 1) {
		w.t.Errorf("at %s, %s is %s", at, what, address)
	}
}

// takeLinks returns the links that pages have shown, and forgets them.
func (w *pathWatch) takeLinks() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	defer clear(w.links)
	return slices.Sorted(maps.Values(w.links))
}

func TestNothingLeavesThePublicPath(t *testing.T) {
	t.Parallel()
	app, watch := startUnderPath(t)
	planted := plant(t, app)
	admin := planted.people["admin"]

	t.Run("every route, and every link that it shows", func(t *testing.T) {
		routes := everyCrawledRoute()
		for _, reader := range []string{"signed out", "portal", "admin", "admin key"} {
			watch.takeLinks()
			send := planted.sendAs(reader)
			for _, route := range slices.Sorted(maps.Keys(routes)) {
				for _, form := range routes[route] {
					// The first and the last thing of each kind keep the crawl short.
					requests := planted.expand(route + "?" + form)
					for _, request := range slices.Compact([]string{requests[0], requests[len(requests)-1]}) {
						send(request)
					}
				}
			}
			links := watch.takeLinks()
			testkit.Equal(t, reader+" was shown links", len(links) > 0, planted.people[reader] != nil)
			for _, link := range links {
				planted.people[reader].in(t).get(link).omits("no page at this address")
			}
		}
	})

	t.Run("alerts and mail", func(t *testing.T) {
		link := app.BaseURL + "/endpoints/"
		testkit.Equal(t, "an alert has "+link, slices.ContainsFunc(planted.alerts.Arrivals(), func(a testkit.Arrival) bool {
			return strings.Contains(string(a.Body), link)
		}), true)
		admin.in(t).open("/mail/" + planted.things["MAIL"][0]).says(app.BaseURL + "/portal/mail/stop/")
	})

	t.Run("the way back", func(t *testing.T) {
		stranger := newVisitor(t, app)
		addAccount(t, app, "viewer")
		signedIn := stranger.open("/events?tenant=acme").submit("Sign in", "name", "viewer", "password", password)
		testkit.Equal(t, "after signing in", signedIn.header.Get("Location"), publicPath+"/events?tenant=acme")
		for from, want := range map[string]string{publicPath + "/runs?x=1": "/runs?x=1", "/wiki/runs": "/"} {
			chosen := stranger.do(http.MethodGet, "/time-zone", nil, "Referer", watch.origin+from).submit("Save")
			testkit.Equal(t, "back from "+from, chosen.header.Get("Location"), publicPath+want)
		}
		for _, back := range []string{"/../../wiki", "/runs/%2E./.%2e/..", "/..?x"} {
			testkit.Equal(t, "back to "+back, admin.in(t).post("/time-zone", "zone", "UTC", "back", back).header.Get("Location"), publicPath+"/")
		}
	})

	t.Run("people's text stays as it is", func(t *testing.T) {
		const text = `see <a href="/docs"> src="/logo" action="/go"`
		event := app.Publish("acme", "order.paid", `{"html": "<a href=\"/docs\">"}`)
		app.Expect(http.StatusOK, http.MethodPut, "/v1/event-types/order.paid", object{"description": text + "\n\n`" + text + " as code`"})
		admin.in(t).open("/events/" + event).says(`<a href=\"/docs\">`)
		admin.in(t).open("/catalogue/types/order.paid").says(text + " " + text + " as code")
		testkit.Equal(t, "the search box", admin.in(t).search(text).value("q"), text)
	})

	t.Run("the API describes itself", func(t *testing.T) {
		testkit.Equal(t, "the server is the path", bytes.Contains(app.Do(http.MethodGet, "/openapi.yaml", nil).Body, []byte("- url: "+publicPath+"\n")), true)
		testkit.Equal(t, "the refusal", app.Expect(http.StatusNotFound, http.MethodGet, "/v1/nothing", nil).Text("detail"),
			"this node has no route /v1/nothing: "+publicPath+"/openapi.yaml lists the API's")
	})

	t.Run("a request without the path is served too", func(t *testing.T) {
		direct := *app.For(t)
		direct.BaseURL = "http://" + app.Node.Addr().String()
		for _, path := range []string{"/healthz", "/readyz", "/metrics", "/api/v1/app"} {
			testkit.Equal(t, path, direct.Do(http.MethodGet, path, nil).Status, http.StatusOK)
		}
		app.Get("/v1/events/" + direct.Publish("acme", "order.paid", `{}`))

		stripped := admin.in(t)
		stripped.baseURL = direct.BaseURL
		cookies := admin.client.Jar.Cookies(&url.URL{Scheme: "http", Host: "127.0.0.1", Path: publicPath})
		var header []string
		for _, cookie := range cookies {
			header = append(header, cookie.String())
		}
		link, _ := attribute(stripped.do(http.MethodGet, "/events", nil, "Cookie", strings.Join(header, "; ")).is(http.StatusOK).control("Endpoints"), "href")
		testkit.Equal(t, "a link", link, publicPath+"/endpoints")
	})

	t.Run("no path can be taken for a route", func(t *testing.T) {
		for _, route := range app.Node.Routes() {
			path := strings.ReplaceAll(route.Path, ":", "")
			if _, err := publicurl.Parse("https://example.com" + path); path != "/" && (err == nil || !strings.Contains(err.Error(), "own")) {
				t.Errorf("%s is missing from ownPaths in package publicurl", route.Path)
			}
		}
	})
}

func TestTwoPostridersShareAHost(t *testing.T) {
	t.Parallel()
	outer, inner := testkit.Start(t), testkit.Start(t, publicURL("http://127.0.0.1/staging"))
	inner.BaseURL += "/staging"
	addAccount(t, inner, "admin")
	// One browser visits both. To cookies, ports make no difference.
	above, below := signedInAs(t, outer, "admin"), newVisitor(t, inner)
	below.client = above.client
	below.signIn("admin", password)

	above.post("/time-zone", "zone", "Asia/Tokyo").is(http.StatusSeeOther)
	above.post("/pauses", "action", "everything", "note", "a drill").is(http.StatusSeeOther)
	testkit.Equal(t, "the other's notices", len(below.open("/account").says("Times are in UTC").where("class", "banner good")), 0)
	testkit.Equal(t, "its own", len(above.open("/account").says("Times are in Asia/Tokyo").where("class", "banner good")), 1)

	below.post("/sign-out").is(http.StatusSeeOther)
	testkit.Equal(t, "signed in above and below", []bool{above.isSignedIn(), below.isSignedIn()}, []bool{true, false})
}
