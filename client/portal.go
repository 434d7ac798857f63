package client

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// PortalLink lets a tenant's own people manage their endpoints and read what was sent to them.
type PortalLink struct {
	ID        string    `json:"id"`
	URL       string    `json:"url"` // shown this once: the server keeps a hash
	ExpiresAt time.Time `json:"expires_at"`
}

// PortalLinkSettings describes a new portal link.
type PortalLinkSettings struct {
	TTL Duration `json:"ttl,omitzero"` // an hour if zero, and at most 7 days
	// ReadOnly lets its holder look, and change nothing.
	ReadOnly bool `json:"read_only,omitzero"`
	// User names the person in the audit log.
	User string `json:"user,omitzero"`
	// ReturnURL is offered as the way back once the link has ended.
	ReturnURL string `json:"return_url,omitzero"`
}

// CreatePortalLink makes a link to a tenant's portal. It ends early if the client's key does.
func (c *Client) CreatePortalLink(ctx context.Context, tenant string, settings PortalLinkSettings) (PortalLink, error) {
	return call[PortalLink](ctx, c, request{method: http.MethodPost, path: "/tenants/{}/portal-links", id: tenant, body: settings})
}

// RevokePortalLink ends one of a tenant's links.
func (c *Client) RevokePortalLink(ctx context.Context, tenant, id string) error {
	if id = strings.TrimSpace(id); id == "" { // the path would be that of all its links
		return invalid("id", "is empty")
	}
	_, err := c.send(ctx, request{method: http.MethodDelete, path: "/tenants/{}/portal-links/" + url.PathEscape(id), id: tenant})
	return err
}

// RevokePortalLinks ends all of a tenant's links.
func (c *Client) RevokePortalLinks(ctx context.Context, tenant string) error {
	_, err := c.send(ctx, request{method: http.MethodDelete, path: "/tenants/{}/portal-links", id: tenant})
	return err
}
