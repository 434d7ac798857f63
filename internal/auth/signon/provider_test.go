package signon_test

import (
	"encoding/json"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/oauth2-proxy/mockoidc"

	"example.com/postrider/internal/auth/signon"
	"example.com/postrider/internal/auth/users"
	"example.com/postrider/internal/node"
	"example.com/postrider/internal/test/testkit"
)

type object = testkit.Object

// pair is a provider, and Postrider's side of it.
type pair struct {
	t      *testing.T
	theirs *testkit.Provider
	ours   *signon.Provider
	log    strings.Builder
}

func newPair(t *testing.T, change func(*signon.Config)) *pair {
	p, config := &pair{t: t, theirs: testkit.NewProvider(t)}, node.Defaults()
	if p.theirs.Option(&config); change != nil {
		change(&config.SignOn)
	}
	p.ours = signon.New(config.SignOn, "https://webhooks.example.com", slog.New(slog.NewTextHandler(&p.log, nil)))
	return p
}

// authorize returns the query that the provider sends the browser back with.
func (p *pair) authorize(attempt signon.Attempt) url.Values {
	address, err := p.ours.Begin(attempt, false)
	testkit.Must(p.t, err)
	request, err := http.NewRequestWithContext(p.t.Context(), http.MethodGet, address, nil)
	testkit.Must(p.t, err)
	response, err := new(http.Transport).RoundTrip(request)
	testkit.Must(p.t, err)
	defer response.Body.Close()
	back, err := response.Location()
	testkit.Must(p.t, err)
	return back.Query()
}

func (p *pair) signOn() (users.Person, error) {
	attempt := signon.NewAttempt()
	return p.ours.Finish(p.t.Context(), attempt, p.authorize(attempt))
}

// describes makes the provider give another issuer and other scopes in its discovery document.
func (p *pair) describes(issuer string, scopes ...string) {
	p.answers(mockoidc.DiscoveryEndpoint, http.StatusOK, object{
		"issuer": issuer, "scopes_supported": scopes, "jwks_uri": p.theirs.JWKSEndpoint(),
		"authorization_endpoint": p.theirs.AuthorizationEndpoint(), "token_endpoint": p.theirs.TokenEndpoint(),
	})
}

func (p *pair) answers(path string, status int, body object) {
	p.theirs.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == path {
			w.WriteHeader(status)
			_ = json.NewEncoder(w).Encode(body)
		}
		return r.URL.Path == path
	})
}

func says(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error that says %q", err, text)
	}
}

func TestGroupsAndNamesAsProvidersSendThem(t *testing.T) {
	for what, c := range map[string]struct {
		claim             string
		idToken, userInfo object
		role              users.Role
		name              string
	}{
		"one string":        {"groups", object{"groups": "admins", "name": "N"}, nil, users.Admin, "N"},
		"a string is whole": {"groups", object{"groups": "not admins", "name": "N"}, nil, "", "N"},
		"only in userinfo":  {"groups", nil, object{"groups": []string{"viewers"}, "email": "E"}, users.Viewer, "E"},
		"the token's win":   {"groups", object{"groups": []string{}}, object{"groups": "admins", "name": "N"}, "", "N"},
		"nested":            {"realm.roles", object{"realm": object{"roles": []string{"supporters"}}, "email": "E", "name": "N"}, nil, users.Support, "E"},
		"named by a URL":    {"https://example.com/g", object{"https://example.com/g": "viewers", "groups": "admins", "name": "N"}, nil, users.Viewer, "N"},
		"not verified":      {"groups", object{"groups": 7, "email": "E", "email_verified": false, "preferred_username": "U"}, nil, "", "U"},
	} {
		t.Run(what, func(t *testing.T) {
			p := newPair(t, func(config *signon.Config) { config.GroupsClaim = c.claim })
			p.theirs.SignsIn(testkit.Person{Subject: "s", IDToken: c.idToken, UserInfo: c.userInfo})
			person, err := p.signOn()
			testkit.Must(t, err)
			testkit.Equal(t, "the role and the name", []any{person.Role, person.Names[0]}, []any{c.role, c.name})
		})
	}
}

func TestTokensThatAreNotForThisSignIn(t *testing.T) {
	p := newPair(t, nil)
	for _, claims := range []object{{"nonce": "other"}, {"aud": "other"}, {"iss": "https://other.example"}, {"exp": 1}, {"sub": ""}} {
		p.theirs.SignsIn(testkit.Person{Subject: "s", IDToken: claims})
		_, err := p.signOn()
		says(t, err, "ID token that is not valid")
	}
	p.theirs.SignsIn(testkit.Person{Subject: "s", UserInfo: object{"sub": "other", "groups": "admins"}})
	_, err := p.signOn()
	says(t, err, "did not tell your name and groups")

	_, err = p.ours.Finish(t.Context(), signon.NewAttempt(), p.authorize(signon.NewAttempt()))
	says(t, err, "did not confirm") // PKCE stops it before the nonce is looked at.
}

func TestANewKeyIsTakenIfTheProviderPublishesIt(t *testing.T) {
	p := newPair(t, nil)
	_, err := p.signOn()
	testkit.Must(t, err)
	key, err := mockoidc.RandomKeypair(1024)
	testkit.Must(t, err)
	p.theirs.Change(func() { p.theirs.Keypair = key })
	p.answers(mockoidc.JWKSEndpoint, http.StatusOK, object{"keys": []string{}})
	_, err = p.signOn()
	says(t, err, "not valid")
	p.theirs.Intercept(nil)
	// The library hands out a finished fetch's result for a moment longer.
	testkit.Eventually(t, "the new key to be taken", func() bool { _, err := p.signOn(); return err == nil })
}

func TestScopes(t *testing.T) {
	for want, c := range map[string]struct{ offered, chosen []string }{
		"openid profile email":        {},
		"openid email":                {offered: []string{"email", "openid", "phone"}},
		"openid profile email groups": {offered: []string{"groups", "email", "profile"}},
		"openid roles":                {offered: []string{"groups"}, chosen: []string{"roles", "openid"}},
	} {
		p := newPair(t, func(config *signon.Config) { config.Scopes = c.chosen })
		p.describes(p.theirs.Issuer(), c.offered...)
		address, err := p.ours.Begin(signon.NewAttempt(), false)
		testkit.Must(t, err)
		query, _ := url.ParseQuery(address)
		testkit.Equal(t, "the scopes", query.Get("scope"), want)
	}
}

func TestTheIssuerMayDifferOnlyByItsLastSlash(t *testing.T) {
	p := newPair(t, nil)
	p.describes(p.theirs.Issuer() + "/other")
	_, err := p.ours.Begin(signon.NewAttempt(), false)
	says(t, err, "calls itself by another address")

	p.describes(p.theirs.Issuer() + "/")
	p.theirs.SignsIn(testkit.Person{Subject: "s", IDToken: object{"iss": p.theirs.Issuer() + "/"}})
	person, err := p.signOn()
	testkit.Must(t, err)
	testkit.Equal(t, "the issuer", person.Issuer, p.theirs.Issuer())
}

func TestFailuresAreExplainedWithoutSecrets(t *testing.T) {
	p := newPair(t, func(config *signon.Config) { config.ClientSecret = "a wrong secret" })
	_, err := p.ours.Finish(t.Context(), signon.NewAttempt(), url.Values{"code": {"wrong"}})
	says(t, err, "refused Postrider's client id or secret")
	if log := p.log.String(); !strings.Contains(log, "Invalid client secret: ****") { // mockoidc repeats what it was sent
		t.Errorf("the log says %s", log)
	}
	_, err = p.ours.Finish(t.Context(), signon.NewAttempt(), url.Values{"error": {"access_denied"}, "error_description": {"Not assigned"}})
	says(t, err, "access_denied: Not assigned")

	// An outage must not pass for a person with no groups, who would lose their sign-ins.
	p = newPair(t, nil)
	p.theirs.SignsIn(testkit.Person{Subject: "s"})
	p.answers(mockoidc.UserinfoEndpoint, http.StatusBadGateway, nil)
	_, err = p.signOn()
	says(t, err, "did not tell your name and groups")

	p = newPair(t, func(config *signon.Config) { config.Timeout = 20 * time.Millisecond })
	p.theirs.Intercept(func(_ http.ResponseWriter, r *http.Request) bool { <-r.Context().Done(); return true })
	_, err = p.ours.Begin(signon.NewAttempt(), false)
	says(t, err, "did not answer in time")
}
