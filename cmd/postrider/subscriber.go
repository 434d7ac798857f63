package main

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"example.com/postrider/signing"
)

// trustSettings say what verifies a webhook, for the commands that a subscriber runs.
type trustSettings struct {
	Secret     string   `env:"POSTRIDER_SECRET" placeholder:"SECRET" help:"The endpoint's whsec_ secret, for v1 signatures."`
	SecretFile string   `env:"POSTRIDER_SECRET_FILE" placeholder:"PATH" help:"A file that holds the secret."`
	PublicKey  []string `placeholder:"KEY" help:"The endpoint's whpk_ key, for v2a signatures."`
	Endpoint   string   `placeholder:"ID" help:"The endpoint's id, which v2a signs too."`
}

var errNothingTrusted = errors.New("POSTRIDER_SECRET (--secret) is required, or for v2a --public-key with --endpoint; " +
	"for example, use the endpoint's secret, which begins with whsec_")

// trusted is the settings once they are read. Any part may be empty.
type trusted struct {
	secrets    []signing.Secret
	keys       []signing.PublicKey
	endpointID string
}

func (t trusted) isEmpty() bool { return len(t.secrets)+len(t.keys) == 0 }

// read takes a comma list of secrets, and one of keys.
func (s *trustSettings) read() (trusted, error) {
	t := trusted{endpointID: strings.TrimSpace(s.Endpoint)}
	var r reader
	for _, text := range list(r.secret("SECRET", s.Secret, s.SecretFile)) {
		secret, err := signing.ParseSecret(text)
		if err != nil {
			r.fail("SECRET", err.Error(), "the endpoint's secret, which begins with whsec_")
		}
		t.secrets = append(t.secrets, secret)
	}
	for _, text := range list(strings.Join(s.PublicKey, ",")) {
		key, err := signing.ParsePublicKey(text)
		if err != nil {
			return t, fmt.Errorf("--public-key %w; use one of the endpoint's public_keys", err)
		}
		t.keys = append(t.keys, key)
	}
	if r.err == nil && len(t.keys) > 0 {
		return t, t.checkEndpointID()
	}
	return t, r.err
}

func (t trusted) checkEndpointID() error {
	if signing.CheckEndpointID(t.endpointID) != nil {
		return errors.New("--endpoint must be the endpoint's id, which v2a signs too; it begins with ep_")
	}
	return nil
}

// parseHTTPURL does not quote a bad URL, which may hold a password.
func parseHTTPURL(name, text string) (*url.URL, error) {
	address, err := url.Parse(text)
	if err != nil || address.Hostname() == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, fmt.Errorf("%s must be an http:// or https:// URL; for example, use http://127.0.0.1:3000/webhooks", name)
	}
	return address, nil
}
