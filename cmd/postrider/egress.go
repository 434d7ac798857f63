package main

import (
	"bytes"
	"crypto/x509"
	"errors"
	"net/url"
	"os"

	"example.com/postrider/internal/node"
)

type egressSettings struct {
	EgressProxy     string `env:"POSTRIDER_EGRESS_PROXY" placeholder:"URL" group:"Sending" help:"Send through this HTTP proxy, for fixed source addresses. Targets are still checked."`
	EgressProxyFile string `env:"POSTRIDER_EGRESS_PROXY_FILE" hidden:""`
	ExtraCAFile     string `name:"extra-ca-file" env:"POSTRIDER_EXTRA_CA_FILE" placeholder:"PATH" group:"Sending" help:"PEM certificates to trust beside the system's."`
}

func (s *egressSettings) readEgress(r *reader, config *node.Config) {
	if text := r.secret("EGRESS_PROXY", s.EgressProxy, s.EgressProxyFile); text != "" {
		proxy, err := url.Parse(text)
		if err != nil || proxy.Hostname() == "" || proxy.Scheme != "http" && proxy.Scheme != "https" {
			r.fail("EGRESS_PROXY", "is not an http:// or https:// URL", "http://user:password@proxy.internal:3128") // it may hold a password, so it is not quoted
		}
		config.Sending.Proxy = proxy
	}
	config.Sending.RootCAs = parse(r, "EXTRA_CA_FILE", s.ExtraCAFile, "/etc/postrider/ca.pem", loadCAs)
}

func loadCAs(path string) (*x509.CertPool, error) {
	if path == "" {
		return nil, nil
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	pool, err := x509.SystemCertPool()
	if err != nil {
		pool = x509.NewCertPool()
	}
	if !pool.AppendCertsFromPEM(bytes.TrimPrefix(text, []byte("\uFEFF"))) {
		return nil, errors.New("holds no certificate in PEM form")
	}
	return pool, nil
}
