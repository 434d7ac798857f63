package testkit

import (
	"encoding/json"
	"maps"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/golang-jwt/jwt/v5"
	"github.com/oauth2-proxy/mockoidc"

	"example.com/postrider/internal/auth/signon"
	"example.com/postrider/internal/auth/users"
	"example.com/postrider/internal/node"
)

// Provider is an OpenID Connect provider on loopback. It goes by the name localhost, so a browser
// takes it for another site than a node on 127.0.0.1. It signs in at once whoever [Provider.SignsIn]
// last named, who at first is jane@example.com of the group "admins".
type Provider struct {
	*mockoidc.MockOIDC
	mu        sync.Mutex // mockoidc's sessions have no lock of their own
	person    Person
	intercept func(http.ResponseWriter, *http.Request) bool
}

// Person is someone at the provider.
type Person struct {
	Subject           string
	IDToken, UserInfo Object // the claims that each has beside the standard ones, or in their place
}

// Member is a person whose ID token has their address and their groups.
func Member(subject, email string, groups ...string) Person {
	return Person{Subject: subject, IDToken: Object{"email": email, "groups": append([]string{}, groups...)}}
}

// NewProvider starts a provider, which stops with the test.
func NewProvider(t testing.TB) *Provider {
	t.Helper()
	server, err := mockoidc.NewServer(nil)
	Must(t, err)
	p := &Provider{MockOIDC: server, person: Member("jane", "jane@example.com", "admins")}
	Must(t, server.AddMiddleware(p.serve))
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Must(t, err)
	Must(t, server.Start(listener, nil))
	p.Change(func() { server.Server.Addr = strings.Replace(server.Server.Addr, "127.0.0.1", "localhost", 1) })
	t.Cleanup(func() { _ = server.Server.Close() })
	return p
}

// Option makes a node use the provider. The groups "admins", "supporters" and "viewers" have the three roles.
func (p *Provider) Option(c *node.Config) {
	c.SignOn.Issuer, c.SignOn.ClientID, c.SignOn.ClientSecret = p.Issuer(), p.ClientID, p.ClientSecret
	c.SignOn.Roles = signon.Roles{"admins": users.Admin, "supporters": users.Support, "viewers": users.Viewer}
}

// Change runs a change to the provider between its requests.
func (p *Provider) Change(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
}

// SignsIn says who is at the browser from now on.
func (p *Provider) SignsIn(person Person) { p.Change(func() { p.person = person }) }

// Intercept shows each request to answer first, which reports whether it has answered. Nil ends that.
func (p *Provider) Intercept(answer func(http.ResponseWriter, *http.Request) bool) {
	p.Change(func() { p.intercept = answer })
}

func (p *Provider) serve(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var intercept func(http.ResponseWriter, *http.Request) bool
		if p.Change(func() { intercept = p.intercept }); intercept != nil && intercept(w, r) {
			return
		}
		p.Change(func() {
			p.UserQueue.Queue = []mockoidc.User{providerUser{p.person}}
			next.ServeHTTP(w, r)
		})
	})
}

// providerUser is a person as mockoidc asks for one.
type providerUser struct{ Person }

func (u providerUser) ID() string { return u.Subject }

func (u providerUser) Userinfo([]string) ([]byte, error) {
	claims := Object{"sub": u.Subject}
	maps.Copy(claims, u.UserInfo)
	return json.Marshal(claims)
}

func (u providerUser) Claims(_ []string, standard *mockoidc.IDTokenClaims) (jwt.Claims, error) {
	claims := jwt.MapClaims{
		"iss": standard.Issuer, "sub": standard.Subject, "aud": standard.Audience,
		"iat": standard.IssuedAt, "exp": standard.ExpiresAt, "nonce": standard.Nonce,
	}
	maps.Copy(claims, u.IDToken)
	return claims, nil
}
