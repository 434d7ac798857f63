package client

import (
	"context"
	"net/http"
	"time"
)

// OAuth2 is the client credentials with which the server gets bearer tokens for an endpoint.
type OAuth2 struct {
	TokenURL string `json:"token_url"`
	ClientID string `json:"client_id"`
	// ClientSecret reads as "****". That keeps the stored one, unless a URL moves to another origin.
	ClientSecret string   `json:"client_secret"`
	Scopes       []string `json:"scopes,omitempty"`
	Audience     string   `json:"audience,omitempty"`
}

// TLS is a certificate to present with its key, and authorities to trust. Each part is PEM, and optional.
type TLS struct {
	Certificate string `json:"certificate,omitempty"`
	// Key reads as "****". That keeps the stored one, unless a URL moves to another origin.
	Key string `json:"key,omitempty"`
	CA  string `json:"ca,omitempty"`
}

// Rotation says how to replace a secret or a pull token.
type Rotation struct {
	// Grace is how long the old one still works. Nil means 24 hours, and zero ends it at once.
	Grace *Duration `json:"grace,omitempty"`
	// Secret is a signing secret to import. Without it, one is made.
	Secret string `json:"secret,omitzero"`
}

// Rotated is what a rotation made, and when what it replaced stops working.
type Rotated struct {
	Secret      string    `json:"secret,omitempty"`
	PublicKeys  []string  `json:"public_keys,omitempty"` // as [Endpoint.PublicKeys]
	PullToken   string    `json:"pull_token,omitempty"`
	GraceEndsAt time.Time `json:"grace_ends_at"`
}

// RotateSecret gives an endpoint a new secret, and with v2a a new key pair.
// A repeat would rotate again, so a lost answer is not retried.
func (c *Client) RotateSecret(ctx context.Context, id string, rotation Rotation) (Rotated, error) {
	return call[Rotated](ctx, c, request{method: http.MethodPost, path: "/endpoints/{}/secret/rotate", id: id, body: rotation, once: true})
}

// PullToken returns the token with which a pull endpoint's subscriber fetches. The audit log records the call.
func (c *Client) PullToken(ctx context.Context, id string) (string, error) {
	endpoint, err := call[Endpoint](ctx, c, request{method: http.MethodGet, path: "/endpoints/{}/pull-token", id: id})
	return endpoint.PullToken, err
}

// RotatePullToken gives a pull endpoint a new token. A repeat would rotate again, so a lost answer is not retried.
func (c *Client) RotatePullToken(ctx context.Context, id string, rotation Rotation) (Rotated, error) {
	return call[Rotated](ctx, c, request{method: http.MethodPost, path: "/endpoints/{}/pull-token/rotate", id: id, body: rotation, once: true})
}
