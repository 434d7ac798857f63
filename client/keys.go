package client

import (
	"context"
	"iter"
	"net/http"
	"time"
)

// Key is an API key.
type Key struct {
	ID         string    `json:"id"`
	Name       string    `json:"name"`
	Scopes     []string  `json:"scopes"`
	Tenant     string    `json:"tenant,omitempty"`
	CreatedAt  time.Time `json:"created_at"`
	ExpiresAt  time.Time `json:"expires_at,omitzero"`   // zero for never
	LastUsedAt time.Time `json:"last_used_at,omitzero"` // right to within a minute
	// Secret is what [New] takes. Only [Client.CreateKey] fills it: the server keeps a hash.
	Secret string `json:"key,omitempty"`
}

// KeySettings describes a new API key.
type KeySettings struct {
	Name      string    `json:"name"`
	Scopes    []string  `json:"scopes"`              // "publish", "read", "metrics", "portal", "admin"
	Tenant    string    `json:"tenant,omitempty"`    // if set, the only tenant that it reaches
	ExpiresAt time.Time `json:"expires_at,omitzero"` // if set, when it stops working
}

// CreateKey makes an API key. A repeat would make another, so a lost answer is not retried.
func (c *Client) CreateKey(ctx context.Context, settings KeySettings) (Key, error) {
	return call[Key](ctx, c, request{method: http.MethodPost, path: "/keys", body: settings, once: true})
}

// KeyFilter narrows [Client.Keys]. A zero field matches everything.
type KeyFilter struct {
	Tenant string
}

// Keys lists API keys, newest first. It fetches pages as the loop goes, and ends after an error.
func (c *Client) Keys(ctx context.Context, f KeyFilter) iter.Seq2[Key, error] {
	return list[Key](ctx, c, "/keys", filters{"tenant": f.Tenant})
}

// RevokeKey makes an API key stop working, and the portal links that it made.
func (c *Client) RevokeKey(ctx context.Context, id string) error {
	_, err := c.send(ctx, request{method: http.MethodDelete, path: "/keys/{}", id: id})
	return err
}
