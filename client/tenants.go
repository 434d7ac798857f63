package client

import (
	"context"
	"iter"
	"net/http"
	"time"
)

// Tenant is the record of one of the sender's customers. It exists from its first use.
type Tenant struct {
	ID       string            `json:"id"`
	Name     string            `json:"name,omitempty"`
	Metadata map[string]string `json:"metadata,omitzero"`
	// Contacts are the addresses that get mail when an endpoint fails.
	Contacts []string `json:"contacts,omitzero"`
	// EndpointDefaults holds only the settings that the tenant has a default for.
	EndpointDefaults EndpointSettings `json:"endpoint_defaults,omitzero"`
	MaxBacklog       int64            `json:"max_backlog,omitzero"` // zero for the installation's limit
	EndpointCount    int              `json:"endpoint_count"`
	CreatedAt        time.Time        `json:"created_at"`
	// ETag names this version of the record, for [TenantSettings.IfMatch]. A list leaves it empty.
	ETag string `json:"-"`
}

// TenantSettings writes a tenant's record. A zero field is not sent.
type TenantSettings struct {
	Name     string            `json:"name,omitzero"`
	Metadata map[string]string `json:"metadata,omitzero"`
	Contacts []string          `json:"contacts,omitzero"`
	// EndpointDefaults are limits, retries, format, signatures and Svix's headers for the tenant's new endpoints. Other settings are refused.
	EndpointDefaults EndpointSettings `json:"endpoint_defaults,omitzero"`
	// MaxBacklog is how many of its deliveries may be pending before publishing is refused.
	MaxBacklog int64 `json:"max_backlog,omitzero"`
	// Reset names fields to put back to their defaults, as JSON spells them:
	// "contacts", "max_backlog". A field that is also given a value takes the value.
	Reset []string `json:"-"`
	// IfMatch is a [Tenant.ETag]. A write then fails with [ErrChanged] if the
	// record has been written since, and a lost answer is not retried.
	IfMatch string `json:"-"`
}

// MarshalJSON writes null for each field that Reset names.
func (s TenantSettings) MarshalJSON() ([]byte, error) {
	type plain TenantSettings
	return marshalWithNulls(plain(s), s.Reset)
}

// Tenant returns a tenant's record.
func (c *Client) Tenant(ctx context.Context, id string) (Tenant, error) {
	return c.callTenant(ctx, request{method: http.MethodGet, path: "/tenants/{}", id: id})
}

// PutTenant creates a tenant's record, or replaces it.
func (c *Client) PutTenant(ctx context.Context, id string, settings TenantSettings) (Tenant, error) {
	return c.callTenant(ctx, request{method: http.MethodPut, path: "/tenants/{}", id: id, body: settings, ifMatch: settings.IfMatch})
}

// UpdateTenant changes the settings that are not zero, and keeps the rest.
func (c *Client) UpdateTenant(ctx context.Context, id string, settings TenantSettings) (Tenant, error) {
	return c.callTenant(ctx, request{method: http.MethodPatch, path: "/tenants/{}", id: id, body: settings, ifMatch: settings.IfMatch})
}

func (c *Client) callTenant(ctx context.Context, r request) (Tenant, error) {
	r.etag = new(string)
	tenant, err := call[Tenant](ctx, c, r)
	tenant.ETag = *r.etag
	return tenant, err
}

// TenantFilter narrows [Client.Tenants]. A zero field matches everything.
type TenantFilter struct {
	Text string // searched for
}

// Tenants lists tenants, newest first. It fetches pages as the loop goes, and ends after an error.
func (c *Client) Tenants(ctx context.Context, f TenantFilter) iter.Seq2[Tenant, error] {
	return list[Tenant](ctx, c, "/tenants", filters{"q": f.Text})
}
