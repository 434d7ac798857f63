package main

import (
	"context"
	"fmt"
	"net/http/httptest"
	"path/filepath"
	"time"

	"example.com/postrider/client"
	"example.com/postrider/internal/test/rig"
)

// bank compares endpoints that want a token and a client certificate with plain HTTPS ones.
func (b *bench) bank(ctx context.Context) error {
	ca := filepath.Join(b.workDir, "ca.pem")
	if err := writeReceiverCA(ca); err != nil {
		return err
	}
	authority, tokens := rig.NewAuthority("Bank"), &rig.TokenServer{ExpiresIn: 3600}
	issuer := httptest.NewUnstartedServer(tokens)
	issuer.TLS = authority.MutualTLS()
	issuer.StartTLS()
	defer issuer.Close()

	w, certificate := b.throughputWorkload(), authority.Issue("sender")
	w.https = true
	plain := &entry{sender: product, variant: "HTTPS", workload: w, settings: []string{"EXTRA_CA_FILE=" + ca}}
	w.endpoint.OAuth2 = credentialsAt(issuer.URL)
	w.endpoint.TLS = &client.TLS{Certificate: certificate.PEM, Key: certificate.KeyPEM, CA: authority.PEM}
	w.adjustServer = func(server *httptest.Server) {
		server.TLS, server.Config.Handler = authority.MutualTLS(), tokens.Guard(server.Config.Handler)
	}
	guarded := &entry{sender: product, variant: "OAuth2 and mutual TLS", workload: w}

	b.printf("\nBank: %d events to %d endpoints, each with its own token and connections\n", w.events, w.endpoints())
	if err := b.runInTurn(ctx, []*entry{plain, guarded}); err != nil {
		return err
	}
	b.reportRace(plain, guarded)
	b.checkRatio(guarded, 0.85, plain)
	asked := tokens.Asked.Load()
	b.check(asked <= int64(b.Runs*w.endpoints()), "each endpoint fetches one token in a run: %d in all", asked)
	return nil
}

func credentialsAt(tokenURL string) *client.OAuth2 {
	return &client.OAuth2{TokenURL: tokenURL, ClientID: rig.ClientID, ClientSecret: rig.ClientSecret}
}

// hungTokenServer gives many endpoints a backlog, and a token server that never answers.
func hungTokenServer(ctx context.Context, n *neighbour) (round, error) {
	n.behaviour = hangUntil(nil)
	waiting := func(endpoint int) rig.EndpointFields {
		return rig.EndpointFields{OAuth2: credentialsAt(fmt.Sprint(n.url(endpoint), "/token")), Timeout: client.Duration(3 * time.Second)}
	}
	return func(ctx context.Context) error {
		n.post(ctx, "batch", batchRoute, n.tinyBatch(n.sized(100)))
		if !poll(n.going, func() bool { return n.requests.Load() > 0 }) {
			return nil
		}
		return n.hold()
	}, n.addEndpoints(ctx, n.atMost(50), waiting)
}
