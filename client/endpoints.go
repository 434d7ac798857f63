package client

import (
	"context"
	"iter"
	"net/http"
	"net/url"
)

// CreateEndpoint adds an endpoint, and returns it with its secret. A repeat
// would add another, so a lost answer is not retried: [Client.PutEndpoint] is.
func (c *Client) CreateEndpoint(ctx context.Context, settings EndpointSettings) (Endpoint, error) {
	return c.callEndpoint(ctx, request{method: http.MethodPost, path: "/endpoints", body: settings, once: true})
}

// PutEndpoint creates or updates the endpoint with the settings' Tenant and
// Name, and is safe to repeat. Only the try that created it gets the secret;
// [Client.EndpointSecret] gives it at any time.
func (c *Client) PutEndpoint(ctx context.Context, settings EndpointSettings) (Endpoint, error) {
	if settings.Tenant == "" {
		return Endpoint{}, invalid("tenant", "is required to find an endpoint by name")
	}
	if settings.Name == "" {
		return Endpoint{}, invalid("name", "is required to find an endpoint by name")
	}
	path := "/tenants/" + url.PathEscape(settings.Tenant) + "/endpoints/" + url.PathEscape(settings.Name)
	return c.callEndpoint(ctx, request{method: http.MethodPut, path: path, body: settings, ifMatch: settings.IfMatch})
}

// Endpoint returns an endpoint, with its health.
func (c *Client) Endpoint(ctx context.Context, id string) (Endpoint, error) {
	return c.callEndpoint(ctx, request{method: http.MethodGet, path: "/endpoints/{}", id: id})
}

// EndpointFilter narrows [Client.Endpoints]. A zero field matches everything.
type EndpointFilter struct {
	Tenant string
	State  EndpointState
	Text   string // searched for
}

// Endpoints lists endpoints, newest first. It fetches pages as the loop goes, and ends after an error.
func (c *Client) Endpoints(ctx context.Context, f EndpointFilter) iter.Seq2[Endpoint, error] {
	return list[Endpoint](ctx, c, "/endpoints", filters{"tenant": f.Tenant, "state": string(f.State), "q": f.Text})
}

// UpdateEndpoint changes the settings that are not zero.
func (c *Client) UpdateEndpoint(ctx context.Context, id string, settings EndpointSettings) (Endpoint, error) {
	return c.callEndpoint(ctx, request{method: http.MethodPatch, path: "/endpoints/{}", id: id, body: settings, ifMatch: settings.IfMatch})
}

// DeleteEndpoint deletes an endpoint. Its waiting deliveries become dead letters.
func (c *Client) DeleteEndpoint(ctx context.Context, id string) error {
	_, err := c.send(ctx, request{method: http.MethodDelete, path: "/endpoints/{}", id: id})
	return err
}

// DeleteEndpointIf is DeleteEndpoint, and fails with [ErrChanged] unless the endpoint still has that [Endpoint.ETag].
func (c *Client) DeleteEndpointIf(ctx context.Context, id, etag string) error {
	if etag == "" {
		return invalid("etag", "is empty: read the endpoint by its id, as a list gives none")
	}
	_, err := c.send(ctx, request{method: http.MethodDelete, path: "/endpoints/{}", id: id, ifMatch: etag})
	return err
}

// callEndpoint is call for an answer that is one endpoint, with its ETag.
func (c *Client) callEndpoint(ctx context.Context, r request) (Endpoint, error) {
	r.etag = new(string)
	endpoint, err := call[Endpoint](ctx, c, r)
	endpoint.ETag = *r.etag
	return endpoint, err
}

// EndpointSecret returns the secret that signs an endpoint's requests. The audit log records the call.
func (c *Client) EndpointSecret(ctx context.Context, id string) (string, error) {
	endpoint, err := call[Endpoint](ctx, c, request{method: http.MethodGet, path: "/endpoints/{}/secret", id: id})
	return endpoint.Secret, err
}

// TestEndpoint queues a test event for this endpoint alone, with one attempt.
// A repeat would send another, so a lost answer is not retried.
func (c *Client) TestEndpoint(ctx context.Context, id string) (Delivery, error) {
	return call[Delivery](ctx, c, request{method: http.MethodPost, path: "/endpoints/{}/test", id: id, once: true})
}
