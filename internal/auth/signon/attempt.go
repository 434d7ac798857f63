package signon

import (
	"crypto/sha256"
	"encoding/hex"

	"golang.org/x/oauth2"
)

// Attempt is the secret of one trip to the provider, and is its PKCE verifier. Only the
// browser keeps it, so any node can finish what another began, and no other browser can.
type Attempt string

// NewAttempt returns a random attempt.
func NewAttempt() Attempt { return Attempt(oauth2.GenerateVerifier()) }

// State names the attempt in the provider's answer, and does not give it away.
func (a Attempt) State() string { return a.digest("state") }

func (a Attempt) nonce() string { return a.digest("nonce") }

func (a Attempt) digest(purpose string) string {
	sum := sha256.Sum256([]byte(purpose + ":" + string(a)))
	return hex.EncodeToString(sum[:16])
}
