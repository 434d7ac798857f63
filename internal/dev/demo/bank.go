package demo

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"net/http"
	"time"
)

const (
	tokenPath   = "/oauth/token" //nolint:gosec // a path
	guardedPath = "/needs-a-token"
)

// The demo's client credentials, and the one token that they buy.
const clientID, clientSecret, accessToken = "shop-webhooks", "made-up-client-secret", "made-up-access-token"

func issueToken(w http.ResponseWriter, r *http.Request) {
	if id, secret, _ := r.BasicAuth(); id != clientID || secret != clientSecret {
		answer(w, r, http.StatusUnauthorized, `{"error":"invalid_client"}`)
		return
	}
	answer(w, r, http.StatusOK, `{"access_token":"`+accessToken+`","token_type":"Bearer","expires_in":600}`)
}

func guarded(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Authorization") != "Bearer "+accessToken {
		answer(w, r, http.StatusUnauthorized, `{"error":"the bearer token is missing or wrong"}`)
		return
	}
	healthy(w, r)
}

// bank is a receiver that demands a client certificate. Its port and its certificates are new in each run.
type bank struct {
	url      string
	settings tlsSettings
	server   *http.Server
}

func startBank() (*bank, error) {
	const day = 24 * time.Hour
	own, err := selfSigned("Made-up Bank", 365*day)
	if err != nil {
		return nil, err
	}
	client, err := selfSigned("halcyon-bikes.example", 21*day) // soon enough for the pages to warn
	if err != nil {
		return nil, err
	}
	key, err := x509.MarshalPKCS8PrivateKey(client.PrivateKey)
	if err != nil {
		return nil, err
	}
	clients := x509.NewCertPool()
	clients.AddCert(client.Leaf)
	listener, err := tls.Listen("tcp", "127.0.0.1:0", &tls.Config{
		Certificates: []tls.Certificate{own}, ClientAuth: tls.RequireAndVerifyClientCert, ClientCAs: clients,
	})
	if err != nil {
		return nil, err
	}
	b := &bank{
		url:      "https://" + listener.Addr().String() + "/payments",
		settings: tlsSettings{Certificate: asPEM("CERTIFICATE", client.Leaf.Raw), Key: asPEM("PRIVATE KEY", key), CA: asPEM("CERTIFICATE", own.Leaf.Raw)},
		server:   &http.Server{Handler: http.HandlerFunc(healthy), ReadHeaderTimeout: 10 * time.Second},
	}
	go func() { _ = b.server.Serve(listener) }() // ends with Close
	return b, nil
}

func selfSigned(name string, life time.Duration) (tls.Certificate, error) {
	public, key, err := ed25519.GenerateKey(nil)
	if err != nil {
		return tls.Certificate{}, err
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: name}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(life),
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, key)
	if err != nil {
		return tls.Certificate{}, err
	}
	leaf, err := x509.ParseCertificate(der)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}, err
}

func asPEM(kind string, der []byte) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
}
