package web_test

import (
	"cmp"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"example.com/postrider/internal/test/testkit"
	"example.com/postrider/internal/values/publicurl"
)

// visitor uses the dashboard over plain HTTP, so with no script.
type visitor struct {
	t       *testing.T
	baseURL string
	client  *http.Client
	csrf    string
	portal  string // the root of the link that it entered by
}

func newVisitor(t *testing.T, app *testkit.App) *visitor {
	jar, err := cookiejar.New(nil)
	testkit.Must(t, err)
	return &visitor{t: t, baseURL: app.BaseURL, client: &http.Client{
		Jar: jar, Transport: app.HTTP.Transport,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// signedInAs makes an account with the role, and signs in to it.
func signedInAs(t *testing.T, app *testkit.App, role string) *visitor {
	t.Helper()
	addAccount(t, app, role)
	return newVisitor(t, app).signIn(role, password)
}

func (v *visitor) signIn(name, password string) *visitor {
	v.t.Helper()
	v.post("/sign-in", "name", name, "password", password).is(http.StatusSeeOther)
	v.csrf = v.open("/account").value("csrf")
	return v
}

// enter opens a portal link.
func (v *visitor) enter(link string) *visitor {
	v.t.Helper()
	v.portal = strings.TrimSuffix(v.get(link).is(http.StatusSeeOther).header.Get("Location"), "/")
	v.csrf = v.open("/portal/time-zone").value("csrf")
	return v
}

// in returns the same sign-in, reporting to a subtest.
func (v *visitor) in(t *testing.T) *visitor {
	other := *v
	other.t = t
	return &other
}

// do sends one request. "/portal" stands for the root of the visitor's link. Headers are name, value, name, value.
func (v *visitor) do(method, path string, form url.Values, headers ...string) *page {
	v.t.Helper()
	if rest, ok := strings.CutPrefix(path, "/portal"); ok && !strings.HasPrefix(rest, "/lnk_") && !strings.HasPrefix(rest, "/open/") {
		path = cmp.Or(v.portal, "/portal") + rest
	}
	request, err := http.NewRequestWithContext(v.t.Context(), method, v.baseURL+strings.TrimPrefix(path, string(publicurl.PathOf(v.baseURL))), strings.NewReader(form.Encode()))
	testkit.Must(v.t, err)
	request.Header.Set("Accept", "text/html")
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := v.client.Do(request)
	testkit.Must(v.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	testkit.Must(v.t, err)
	root, err := html.Parse(strings.NewReader(string(body)))
	testkit.Must(v.t, err)
	return &page{by: v, path: path, status: response.StatusCode, header: response.Header, body: string(body), root: root}
}

func (v *visitor) get(path string) *page {
	v.t.Helper()
	return v.do(http.MethodGet, path, nil)
}

// open gets a page that must exist, through any redirects.
func (v *visitor) open(path string) *page {
	v.t.Helper()
	return v.get(path).follow()
}

func (v *visitor) search(text string) *page {
	v.t.Helper()
	return v.open("/search?q=" + url.QueryEscape(text))
}

// post sends a form with the sign-in's token. Fields are name, value, name, value.
func (v *visitor) post(path string, fields ...string) *page {
	v.t.Helper()
	form := url.Values{"csrf": {v.csrf}}
	for i := 0; i < len(fields); i += 2 {
		form.Add(fields[i], fields[i+1])
	}
	return v.do(http.MethodPost, path, form)
}

func (v *visitor) isSignedIn() bool {
	v.t.Helper()
	return v.get("/account").status == http.StatusOK
}
