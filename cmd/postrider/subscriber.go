package main

import (
	"fmt"
	"net/url"

	"example.com/postrider/signing"
)

// secretSettings are shared by the commands that a subscriber runs.
type secretSettings struct {
	Secret     string `env:"POSTRIDER_SECRET" placeholder:"SECRET" help:"The endpoint's whsec_ secret. Required, here or in a file."`
	SecretFile string `env:"POSTRIDER_SECRET_FILE" placeholder:"PATH" help:"A file that holds the secret."`
}

// secrets reads a comma list of one or more.
func (s *secretSettings) secrets() ([]signing.Secret, error) {
	const example = "the endpoint's secret, which begins with whsec_"
	var r reader
	var secrets []signing.Secret
	for _, text := range list(r.secret("SECRET", s.Secret, s.SecretFile)) {
		secret, err := signing.ParseSecret(text)
		if err != nil {
			r.fail("SECRET", err.Error(), example)
		}
		secrets = append(secrets, secret)
	}
	if len(secrets) == 0 {
		r.fail("SECRET", "is required", example)
	}
	return secrets, r.err
}

// parseHTTPURL does not quote a bad URL, which may hold a password.
func parseHTTPURL(name, text string) (*url.URL, error) {
	address, err := url.Parse(text)
	if err != nil || address.Hostname() == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, fmt.Errorf("%s must be an http:// or https:// URL; for example, use http://127.0.0.1:3000/webhooks", name)
	}
	return address, nil
}
