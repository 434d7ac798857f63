package send_test

import (
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/postrider/delivery/send"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/test/rig"
	kit "example.com/postrider/internal/test/testkit"
	"example.com/postrider/internal/values/cause"
	"example.com/postrider/internal/values/ids"
)

// bank is a receiver that wants a token, and the server that has them.
type bank struct {
	t                *testing.T
	tokens           *rig.TokenServer
	issuer, receiver *kit.Receiver
	sender           *send.Sender
	request          send.Request
}

func newBank(t *testing.T, tokens *rig.TokenServer) *bank {
	t.Parallel()
	b := &bank{t: t, tokens: tokens, sender: newSender(t), receiver: kit.NewReceiver(t, tokens.Guard(kit.Statuses(200)))}
	b.issuer = kit.NewUnstartedReceiver(t, nil)
	recording := b.issuer.Config.Handler
	b.issuer.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_ = r.ParseForm() // before the receiver reads the body away
		recording.ServeHTTP(w, r)
	})
	b.issuer.Handle(tokens.ServeHTTP)
	b.issuer.Start()
	b.request = to(b.receiver.URL)
	b.request.Endpoint = ids.New[ids.Endpoint]()
	b.request.OAuth2 = &endpoints.OAuth2{TokenURL: b.issuer.URL, ClientID: rig.ClientID, ClientSecret: rig.ClientSecret}
	return b
}

func (b *bank) send() send.Result { return b.sender.Send(b.t.Context(), b.request) }

func (b *bank) sendAtOnce(n, status int) {
	var all sync.WaitGroup
	for range n {
		all.Go(func() {
			if result := b.send(); result.Status != status {
				b.t.Errorf("got %d (%s), want %d", result.Status, result.Error, status)
			}
		})
	}
	all.Wait()
}

func (b *bank) counted(tokenRequests, webhooks int) {
	b.t.Helper()
	kit.Equal(b.t, "token requests and webhooks", [2]int{len(b.issuer.Arrivals()), len(b.receiver.Arrivals())}, [2]int{tokenRequests, webhooks})
}

func TestOneTokenServesAnEndpointUntilItIsEdited(t *testing.T) {
	b := newBank(t, &rig.TokenServer{ExpiresIn: 3600})
	b.sendAtOnce(20, 200)
	b.counted(1, 20)

	edited := *b.request.OAuth2
	edited.Scopes, edited.Audience = []string{"a", "b"}, "https://api.example.com"
	b.request.OAuth2 = &edited
	b.issuer.Handle(func(w http.ResponseWriter, r *http.Request) {
		kit.Equal(t, "the form", r.PostForm.Encode(), "audience=https%3A%2F%2Fapi.example.com&grant_type=client_credentials&scope=a+b")
		b.tokens.ServeHTTP(w, r)
	})
	delivered(t, b.send())
	b.counted(2, 21)

	b.request.Endpoint = ids.New[ids.Endpoint]()
	delivered(t, b.send())
	b.counted(3, 22)
}

func TestManyRefusalsFetchOneToken(t *testing.T) {
	b := newBank(t, &rig.TokenServer{})
	delivered(t, b.send())
	b.tokens.Revoke()
	b.receiver.Handle(func(w http.ResponseWriter, r *http.Request) {
		b.receiver.Await(21) // so that all twenty carry the old token
		b.tokens.Guard(kit.Statuses(200))(w, r)
	})
	b.sendAtOnce(20, 200)
	b.counted(2, 41)
}

func TestATokenThatIsRevokedAgainAndAgainLosesNothing(t *testing.T) {
	b := newBank(t, &rig.TokenServer{})
	started := time.Now()
	for range 7 {
		delivered(t, b.send())
		b.tokens.Revoke()
	}
	b.counted(7, 13)
	kit.Equal(t, "the sixth fetch for a 401 waited", time.Since(started) >= time.Second, true)
}

func TestAReceiverThatAlwaysRefusesDoesNotHammerTheTokenServer(t *testing.T) {
	b := newBank(t, &rig.TokenServer{})
	b.receiver.Handle(kit.Statuses(401))
	for range 10 {
		kit.Equal(t, "status", b.send().Status, 401)
	}
	b.counted(2, 11)
}

func TestNothingIsSentAfterItsTime(t *testing.T) {
	b := newBank(t, &rig.TokenServer{ExpiresIn: -1}) // Its tokens have expired when they arrive.
	b.request.StartBy = time.Now()
	kit.Equal(t, "late", b.send().Late, true)
	b.counted(1, 0)
	b.request.StartBy = time.Now().Add(time.Hour)
	delivered(t, b.send())
	b.counted(1, 1)
	delivered(t, b.send())
	b.counted(2, 2)
}

func TestARefusalThatComesLateStillCounts(t *testing.T) {
	b := newBank(t, &rig.TokenServer{})
	delivered(t, b.send())
	b.receiver.Handle(kit.Statuses(401, 200, 401))
	refused := b.request
	refused.Header, refused.StartBy = http.Header{send.HeaderDelivery: {"refused"}}, time.Now()
	kit.Equal(t, "late", b.sender.Send(t.Context(), refused).Late, true)
	delivered(t, b.send())
	kit.Equal(t, "status", b.sender.Send(t.Context(), refused).Status, 401)
	b.counted(2, 4)
}

func TestAServerThatWantsTheSecretInTheFormIsRemembered(t *testing.T) {
	b := newBank(t, &rig.TokenServer{InForm: true, ExpiresIn: -1})
	delivered(t, b.send())
	delivered(t, b.send())
	b.counted(3, 2)
}

func TestAnEchoedTokenIsConcealed(t *testing.T) {
	b := newBank(t, &rig.TokenServer{})
	b.issuer.Handle(func(w http.ResponseWriter, _ *http.Request) { // as text/plain, and longer than what is kept
		_, _ = fmt.Fprintf(w, `{"access_token":"%s"}`, strings.Repeat("Zk3vQ9xW", 600))
	})
	b.receiver.Handle(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Echo", r.Header.Get("Authorization"))
		_, _ = io.WriteString(w, "got "+strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))
	})
	result := b.send()
	kit.Equal(t, "body", string(result.Body), "got ****")
	kit.Equal(t, "header", result.Header["X-Echo"], "****")
}

func TestWhyThereIsNoToken(t *testing.T) {
	answering := func(status int, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(status)
			_, _ = io.WriteString(w, body)
		}
	}
	basic := base64.StdEncoding.EncodeToString([]byte(rig.ClientID + ":" + url.QueryEscape(rig.ClientSecret)))
	for name, row := range map[string]struct {
		handler http.HandlerFunc
		asked   int
		want    string
	}{
		"a wrong secret": {
			answering(401, `{"error":"invalid_client","error_description":"not `+rig.ClientSecret+` nor `+basic+`"}`), 2,
			"answered 401 invalid_client: not **** nor ****)",
		},
		"a wrong scope":  {answering(400, `{"error":"invalid_scope"}`), 1, "answered 400 invalid_scope)"},
		"down":           {answering(503, "a private page"), 1, "answered 503)"},
		"a redirect":     {answering(307, ""), 1, "answered 307, and redirects are never followed)"},
		"a page":         {answering(200, "<html>a private page"), 1, "answered 200, but with no access_token that could be read)"},
		"a broken token": {answering(200, `{"access_token":"a\r\nX-Injected: b"}`), 1, "is not printable ASCII)"},
		"a huge answer":  {answering(200, `{"access_token":"`+strings.Repeat("a", 1<<20)+`"}`), 1, "no access_token that could be read)"},
		"hung":           {kit.Hang, -1, "the token server did not answer in time (100ms))"},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBank(t, &rig.TokenServer{})
			b.issuer.Handle(row.handler)
			if b.request.StartBy = time.Now(); row.asked < 0 {
				b.request.Timeout = 100 * time.Millisecond
			}
			result := b.send()
			if result.Failure != cause.TokenFailed || result.Late || result.Unanswered || result.Body != nil || !strings.HasSuffix(result.Error, row.want) {
				t.Errorf("got %+v, want an error that ends in %q", result, row.want)
			}
			if row.asked >= 0 {
				b.counted(row.asked, 0)
			}
		})
	}
}

func TestTheTokenURLPassesTheGuardAndTheProxy(t *testing.T) {
	b := newBank(t, &rig.TokenServer{})
	proxy := &forwardProxy{}
	server := httptest.NewServer(proxy)
	t.Cleanup(server.Close)
	direct := b.sender
	b.sender = through(t, server.URL, "p@ss", tlsServer(t, nil))
	delivered(t, b.send())
	kit.Equal(t, "through the proxy", proxy.requests(), []string{"POST " + b.issuer.URL + "/", "POST " + b.receiver.URL + "/"})

	outside := serve(t, b.tokens.ServeHTTP, listeningOn(t, "127.0.0.2", 0))
	b.request.OAuth2 = &endpoints.OAuth2{TokenURL: outside.URL, ClientID: rig.ClientID, ClientSecret: rig.ClientSecret}
	for _, b.sender = range []*send.Sender{b.sender, direct} {
		if result := b.send(); result.Failure != cause.TokenFailed || !strings.Contains(result.Error, "outside POSTRIDER_ALLOW_NETWORKS") {
			t.Errorf("got %+v, want the guard's refusal", result)
		}
	}
	kit.Equal(t, "token requests", b.tokens.Asked.Load(), 1)
}
