package web_test

import (
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/endpoints/vault"
	"example.com/postrider/internal/test/rig"
	"example.com/postrider/internal/test/testkit"
	"example.com/postrider/internal/values/ids"
)

// plantConnections adds an endpoint with every credential, whose two servers quote what they are sent, and one that pulls.
func (p *planting) plantConnections() {
	secret, token := p.mark("the client secret", rand.Text()), p.mark("a fetched token", rand.Text())
	p.mark("the client's credentials as they are sent", strings.TrimRight(base64.StdEncoding.EncodeToString([]byte("hooks:"+secret)), "="))
	tokens := testkit.NewReceiver(p.t, quoteRequest)
	authority := rig.NewAuthority("Acme CA")
	client := authority.Issue("acme-client")
	p.mark("the TLS key", privatePart(client.KeyPEM))
	receiver := testkit.NewUnstartedReceiver(p.t, quoteRequest)
	receiver.TLS = authority.MutualTLS()
	receiver.StartTLS()
	bank := p.app.Endpoint("acme", receiver.URL, object{
		"event_types": []string{"bank.*"}, "signatures": []string{"v2a"}, "retry": object{"max_attempts": 1},
		"oauth2": object{"token_url": tokens.URL, "client_id": "hooks", "client_secret": secret},
		"tls":    object{"certificate": client.PEM, "key": client.KeyPEM, "ca": authority.PEM},
	}).Text("id")
	p.mark("the Ed25519 seed", longestRun(strings.TrimPrefix(p.privateOf(bank).Keys[0].Key.Reveal(), "whsk_")))

	fail := func() {
		event := p.app.Publish("acme", "bank.paid", `{}`)
		p.things["EVENT"] = append(p.things["EVENT"], event)
		p.things["DELIVERY"] = append(p.things["DELIVERY"], p.app.Await(event, "dead").Text("id"))
	}
	fail()
	tokens.Handle(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(object{"access_token": token, "token_type": "bearer"})
	})
	p.app.Edit(bank, object{"oauth2": object{"token_url": tokens.URL + "/mended", "client_id": "hooks", "client_secret": "****"}})
	fail()
	testkit.Equal(p.t, "what the receiver could quote", receiver.Arrivals()[0].Header.Get("Authorization"), "Bearer "+token)

	pulled := p.app.Endpoint("acme", "", object{"pull": true, "event_types": []string{"none"}})
	p.mark("the retiring pull token", pulled.Text("pull_token"))
	rotated := p.app.Expect(200, http.MethodPost, "/v1/endpoints/"+pulled.Text("id")+"/pull-token/rotate", object{})
	p.mark("the pull token", rotated.Text("pull_token"), admins, []string{"portal"})
	p.last().only = regexp.MustCompile(`/pull-token$`)
	p.things["ENDPOINT"] = append(p.things["ENDPOINT"], bank, pulled.Text("id"))

	// This one is typed into forms that are saved, refused and previewed, and no answer may repeat it.
	typed := url.Values{"tenant": {"acme"}, "url": {receiver.URL}, "event_types": {"none"}, "oauth2_client_id": {"hooks"}, "oauth2_token_url": {tokens.URL}}
	typed.Set("oauth2_client_secret", p.mark("a typed secret", rand.Text()))
	for _, v := range []*visitor{p.people["admin"], p.people["portal"]} {
		for path, status := range map[string]int{"/endpoints": 303, "/endpoints/preview": 200, "/endpoints?transform=1%2B": 422} {
			typed.Set("csrf", v.csrf)
			typed.Set("once", rand.Text())
			v.do(http.MethodPost, v.portal+path, typed).is(status).hides(p.last().text)
		}
	}
}

// privateOf decrypts what only the server may know of an endpoint.
func (p *planting) privateOf(endpoint string) (private endpoints.Private) {
	var (
		id     ids.Endpoint
		sealed []byte
	)
	testkit.Must(p.t, id.UnmarshalText([]byte(endpoint)))
	testkit.Must(p.t, testkit.Connect(p.t, p.app.DatabaseURL).QueryRow(p.t.Context(), `SELECT sealed FROM postrider.endpoints WHERE id = $1`, id).Scan(&sealed))
	keys, err := vault.Parse(testkit.EncryptionKey)
	testkit.Must(p.t, err)
	plain, err := keys.Open(sealed, id[:])
	testkit.Must(p.t, err)
	testkit.Must(p.t, json.Unmarshal(plain, &private))
	return private
}
