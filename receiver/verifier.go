package receiver

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"example.com/postrider/signing"
)

// verifier holds what a receiver trusts. Secrets check only v1 signatures, and keys only v2a.
type verifier struct {
	secrets    []signing.Secret
	keys       []signing.PublicKey
	endpointID string
	tolerance  time.Duration
}

func newVerifier(c Config) (v verifier, err error) {
	v.endpointID, v.tolerance = strings.TrimSpace(c.EndpointID), c.Tolerance
	if v.secrets, err = parseEach("Secrets", c.Secrets, signing.ParseSecret); err != nil {
		return v, err
	}
	if v.keys, err = parseEach("PublicKeys", c.PublicKeys, signing.ParsePublicKey); err != nil {
		return v, err
	}
	if err := signing.CheckEndpointID(v.endpointID); err != nil && len(v.keys) > 0 {
		return v, fmt.Errorf("receiver: Config.EndpointID %w; public keys need the id that the sender gave your endpoint", err)
	}
	return v, nil
}

func parseEach[T any](field string, texts []string, parse func(string) (T, error)) ([]T, error) {
	values := make([]T, len(texts))
	for i, text := range texts {
		var err error
		if values[i], err = parse(text); err != nil {
			return nil, fmt.Errorf("receiver: Config.%s[%d] %w", field, i, err)
		}
	}
	return values, nil
}

func (v verifier) verify(header http.Header, body []byte, now time.Time) error {
	err := signing.Verify(header, body, now, v.tolerance, v.secrets...)
	if errors.Is(err, signing.ErrSignature) && len(v.keys) > 0 {
		return signing.VerifyV2a(header, body, now, v.tolerance, v.endpointID, v.keys...)
	}
	return err
}
