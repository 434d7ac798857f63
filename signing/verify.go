package signing

import (
	"crypto/hmac"
	"errors"
	"iter"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// The reasons for which Verify and VerifyV2a refuse a webhook.
var (
	ErrNoID      = errors.New("the webhook-id header is missing")
	ErrTimestamp = errors.New("the webhook-timestamp header is missing, malformed, or too far from this clock")
	ErrSignature = errors.New("no signature in the webhook-signature header matches the body and the secret")
)

// Verify checks that one of the secrets signed the body, at a time no further
// from now than the tolerance. The body must be the bytes that arrived.
// Signatures of other versions than v1 are passed over.
func Verify(header http.Header, body []byte, now time.Time, tolerance time.Duration, secrets ...Secret) error {
	id, at, err := readStamp(header, now, tolerance)
	if err != nil {
		return err
	}
	for _, secret := range secrets {
		if len(secret) == 0 {
			continue // anyone could sign with it
		}
		expected := []byte(Sign(id, at, body, secret))
		for signature := range offeredSignatures(header) {
			if hmac.Equal([]byte(signature), expected) {
				return nil
			}
		}
	}
	return ErrSignature
}

// readStamp returns the id and the time that a webhook claims, if that time is near enough.
func readStamp(header http.Header, now time.Time, tolerance time.Duration) (id string, at time.Time, err error) {
	if id = header.Get(HeaderID); id == "" {
		return "", at, ErrNoID
	}
	seconds, err := strconv.ParseInt(header.Get(HeaderTimestamp), 10, 64)
	// Compared as numbers, because an absurd timestamp overflows a Time.
	if err != nil || seconds < now.Add(-tolerance).Unix() || seconds > now.Add(tolerance).Unix() {
		return "", at, ErrTimestamp
	}
	return id, time.Unix(seconds, 0), nil
}

func offeredSignatures(header http.Header) iter.Seq[string] {
	return strings.FieldsSeq(strings.Join(header.Values(HeaderSignature), " "))
}
