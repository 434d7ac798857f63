package upgradetest

import (
	"crypto/tls"
	"crypto/x509"
	"io"
	"net"
	"net/http"
	"slices"
	"testing"
	"time"

	"example.com/postrider/client"
	"example.com/postrider/internal/test/rig"
	"example.com/postrider/internal/test/testkit"
)

const tokenPath = "/token"

// serverTLS is, in PEM, what the receiver of an endpoint with mutual TLS needs.
type serverTLS struct {
	Authority   []byte `json:"authority"`
	Certificate []byte `json:"certificate"`
	Key         []byte `json:"key"`
}

// serve starts a receiver that demands a certificate and a token.
func (s serverTLS) serve(t *testing.T, tokens *rig.TokenServer) *testkit.Receiver {
	pair, err := tls.X509KeyPair(s.Certificate, s.Key)
	testkit.Must(t, err)
	clients := x509.NewCertPool()
	clients.AppendCertsFromPEM(s.Authority)
	receiver := testkit.NewUnstartedReceiver(t, tokens.Guard(testkit.Statuses(http.StatusOK)))
	receiver.TLS = &tls.Config{Certificates: []tls.Certificate{pair}, ClientAuth: tls.RequireAndVerifyClientCert, ClientCAs: clients}
	receiver.StartTLS()
	return receiver
}

// startProxy stands in for every receiver and token server of the fixture. It returns its URL, and the webhooks so far.
func (f fixture) startProxy(t *testing.T) (string, func() []testkit.Arrival) {
	tokens := new(rig.TokenServer)
	var secure *testkit.Receiver
	if f.TLS != nil {
		secure = f.TLS.serve(t, tokens)
	}
	plain := testkit.NewUnstartedReceiver(t, testkit.Statuses(http.StatusOK))
	receive := plain.Config.Handler
	plain.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Method == http.MethodConnect:
			tunnel(w, secure.Listener.Addr().String())
		case r.URL.Path == tokenPath:
			tokens.ServeHTTP(w, r)
		default:
			receive.ServeHTTP(w, r)
		}
	})
	plain.Start()
	return plain.URL, func() []testkit.Arrival {
		if secure == nil {
			return plain.Arrivals()
		}
		return slices.Concat(plain.Arrivals(), secure.Arrivals())
	}
}

func tunnel(w http.ResponseWriter, address string) {
	to, err := net.Dial("tcp", address)
	if err != nil {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	defer to.Close()
	from, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer from.Close()
	_, _ = io.WriteString(from, "HTTP/1.1 200 OK\r\n\r\n")
	go func() { _, _ = io.Copy(to, from) }()
	_, _ = io.Copy(from, to)
}

// pull fetches and acknowledges one webhook.
func (to endpoint) pull(t *testing.T, n node) testkit.Arrival {
	from := rig.PullEndpoint{ID: to.ID, Token: to.PullToken}
	pulled, err := n.process.Client.Pull(t.Context(), from, rig.PullTerms{Max: 1, Wait: client.Duration(20 * time.Second), Lease: client.Duration(time.Minute)})
	if len(pulled) != 1 {
		t.Fatalf("pulled %d webhooks, want 1: %v", len(pulled), err)
	}
	_, err = n.process.Client.Settle(t.Context(), from, "ack", pulled)
	testkit.Must(t, err)
	arrival := testkit.Arrival{Header: http.Header{}, Body: []byte(pulled[0].Body)}
	for name, value := range pulled[0].Headers {
		arrival.Header.Set(name, value)
	}
	return arrival
}
