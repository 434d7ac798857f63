package delivery_test

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/postrider/delivery/lane"
	"example.com/postrider/internal/test/rig"
	kit "example.com/postrider/internal/test/testkit"
)

const bankConfig = `
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
	access_log off;
	client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
	server {
		listen %s ssl;
		ssl_certificate server.pem;
		ssl_certificate_key server.pem;
		ssl_client_certificate ca.pem;
		ssl_verify_client on;
		location /token { proxy_pass %s; }
		location / { proxy_pass %s; proxy_set_header X-Client $ssl_client_s_dn; }
	}
}`

// bankGateway starts nginx, which demands a client certificate for the token server and for the receiver.
func bankGateway(t *testing.T, authority rig.Certificate, tokenServer, receiver string) (url string) {
	dir, server := t.TempDir(), authority.Issue("gateway")
	free, err := net.Listen("tcp", "127.0.0.1:0")
	kit.Must(t, err)
	for name, text := range map[string]string{
		"nginx.conf": fmt.Sprintf(bankConfig, free.Addr(), tokenServer, receiver), "server.pem": server.PEM + server.KeyPEM, "ca.pem": authority.PEM,
	} {
		kit.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	kit.Must(t, free.Close())
	kit.RunNginx(t, dir)
	return "https://" + free.Addr().String()
}

func oauth2From(tokenURL string) kit.Object {
	return kit.Object{"token_url": tokenURL, "client_id": rig.ClientID, "client_secret": rig.ClientSecret}
}

func TestBanks(t *testing.T) {
	t.Parallel()
	app := kit.Start(t)
	for name, test := range map[string]func(*testing.T, *kit.App){
		"behind nginx":        aBankBehindNginx,
		"a slow token server": aSlowTokenServer,
		"a hung token server": aHungTokenServer,
		"a rate limit":        aRateLimitOutlastsTheWaitForAToken,
	} {
		t.Run(name, func(t *testing.T) { t.Parallel(); test(t, app) })
	}
}

func aBankBehindNginx(t *testing.T, app *kit.App) {
	api, authority, tokens := app.For(t), rig.NewAuthority("Bank"), &rig.TokenServer{ExpiresIn: 3600}
	issuer := httptest.NewServer(tokens)
	t.Cleanup(issuer.Close)
	receiver := kit.NewReceiver(t, tokens.Guard(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _ = r.Header.Write(w) })))
	gateway, client := bankGateway(t, authority, issuer.URL, receiver.URL), authority.Issue("acme")
	presenting := func(c rig.Certificate) kit.Object {
		return kit.Object{"certificate": c.PEM, "key": c.KeyPEM, "ca": authority.PEM}
	}

	const path = "/v1/tenants/bank/endpoints/ledger"
	created := api.Expect(201, "PUT", path, kit.Object{"url": gateway, "oauth2": oauth2From(gateway + "/token"), "tls": presenting(client)})
	kit.Equal(t, "the first end", created.Object("health").Text("certificate_expires_at"), client.Pair.Leaf.NotAfter.Format(time.RFC3339))
	first := api.Await(api.Publish("bank", "paid", `{}`), "delivered")
	api.Expect(200, "PUT", path, kit.Object{"url": gateway, "oauth2": created["oauth2"], "tls": created["tls"]})
	api.Await(api.Publish("bank", "paid", `{}`), "delivered")
	kit.Equal(t, "token requests", tokens.Asked.Load(), 1)
	tokens.Revoke()
	kit.Equal(t, "attempts with a revoked token", api.Await(api.Publish("bank", "paid", `{}`), "delivered").Int("attempt_count"), 1)
	arrival := receiver.Arrivals()[0]
	kit.Equal(t, "the client", arrival.Header.Get("X-Client"), "CN=acme")

	curl := string(api.Do("GET", "/v1/deliveries/"+first.Text("id")+"/curl", nil).Body)
	for _, part := range []string{"OAuth2 token", "client certificate", "private authority"} {
		kit.Equal(t, "curl owns up to lacking the "+part, strings.Contains(curl, "This leaves out the "+part), true)
	}

	shown := fmt.Sprint(curl, created, api.Get("/v1/deliveries/"+first.Text("id")), api.Get("/v1/audit"), app.Log())
	kit.Equal(t, "the echo is shown", strings.Contains(shown, "Authorization: ****"), true)
	for _, secret := range []string{rig.ClientSecret, strings.Split(client.KeyPEM, "\n")[1], arrival.Header.Get("Authorization")[len("Bearer "):]} {
		kit.Equal(t, "shows "+secret, strings.Contains(shown, secret), false)
	}

	for want, settings := range map[string]kit.Object{
		"certificate_untrusted":       {},
		"client_certificate_required": {"tls": presenting(rig.Certificate{})},
		"client_certificate_rejected": {"tls": presenting(rig.NewAuthority("Other").Issue("eve"))},
		"token_failed":                {"tls": presenting(rig.Certificate{}), "oauth2": oauth2From(gateway + "/token")},
	} {
		api.Endpoint(want, gateway, settings)
		failed := api.AwaitAttempts(api.Publish(want, "paid", `{}`), 1)
		kit.Equal(t, "status and cause", failed.Text("status")+" "+failed.Text("cause"), "pending "+want)
	}
}

// aSlowTokenServer answers only once a pause has become binding.
func aSlowTokenServer(t *testing.T, app *kit.App) {
	api, tokens, asked, release := app.For(t), &rig.TokenServer{}, make(chan struct{}, 9), make(chan struct{})
	issuer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked <- struct{}{}
		<-release
		tokens.ServeHTTP(w, r)
	}))
	t.Cleanup(issuer.Close)
	receiver := kit.NewReceiver(t, tokens.Guard(kit.Statuses(200)))
	api.Endpoint("slow", receiver.URL, kit.Object{"oauth2": oauth2From(issuer.URL), "timeout": "1m"})
	paused, other := api.Publish("slow", "paused", `{}`), api.Publish("slow", "other", `{}`)
	<-asked
	pause := api.Expect(201, "POST", "/v1/pauses", kit.Object{"tenant": "slow", "type": "paused"})
	time.Sleep(lane.FreshFor)
	close(release)
	kit.Equal(t, "attempts", api.Await(other, "delivered").Int("attempt_count"), 1)
	kit.Equal(t, "webhooks during the pause", len(receiver.Arrivals()), 1)
	api.Expect(204, "DELETE", "/v1/pauses/"+pause.Text("id"), nil)
	kit.Equal(t, "attempts after the pause", api.Await(paused, "delivered").Int("attempt_count"), 1)
	kit.Equal(t, "token requests", tokens.Asked.Load(), 1)
}

func aRateLimitOutlastsTheWaitForAToken(t *testing.T, app *kit.App) {
	const gap, events = 200 * time.Millisecond, 5
	api, tokens, issued := app.For(t), &rig.TokenServer{}, make(chan time.Time, 1)
	issuer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(events * gap) // Several slots come meanwhile.
		issued <- time.Now()
		tokens.ServeHTTP(w, r)
	}))
	t.Cleanup(issuer.Close)
	receiver := kit.NewReceiver(t, tokens.Guard(kit.Statuses(200)))
	api.Endpoint("paced", receiver.URL, kit.Object{"oauth2": oauth2From(issuer.URL), "rate_limit": time.Second / gap})
	for range events {
		api.Publish("paced", "paid", `{}`)
	}
	receiver.Await(events)
	// The one that fetched the token and the next may leave together.
	if took, least := time.Since(<-issued), (events-2)*(gap-20*time.Millisecond); took < least {
		t.Errorf("all had arrived %v after the token, and the limit needs %v", took, least)
	}
}

func aHungTokenServer(t *testing.T, app *kit.App) {
	api, issuer := app.For(t), kit.NewReceiver(t, kit.Hang)
	api.Endpoint("hung", issuer.URL+"/hooks", kit.Object{"oauth2": oauth2From(issuer.URL), "timeout": "2s"}) // longer than lane.FreshFor
	failed := api.AwaitAttempts(api.Publish("hung", "paid", `{}`), 1)
	kit.Equal(t, "status and cause", failed.Text("status")+" "+failed.Text("cause"), "pending token_failed")
}
