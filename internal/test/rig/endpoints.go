package rig

import (
	"context"
	"net/http"
	"net/url"
)

// CreateEndpoint adds an endpoint.
func (c *Client) CreateEndpoint(ctx context.Context, fields EndpointFields) (Endpoint, error) {
	var endpoint Endpoint
	err := c.doJSON(ctx, http.MethodPost, "/v1/endpoints", fields, &endpoint)
	return endpoint, err
}

// Endpoint reads an endpoint with its health.
func (c *Client) Endpoint(ctx context.Context, id string) (Endpoint, error) {
	var endpoint Endpoint
	err := c.do(ctx, http.MethodGet, "/v1/endpoints/"+id, nil, &endpoint)
	return endpoint, err
}

// Endpoints returns the tenant's newest 250 endpoints.
func (c *Client) Endpoints(ctx context.Context, tenant string) ([]Endpoint, error) {
	var page struct {
		Data []Endpoint `json:"data"`
	}
	err := c.do(ctx, http.MethodGet, "/v1/endpoints?limit=250&tenant="+url.QueryEscape(tenant), nil, &page)
	return page.Data, err
}

// PatchEndpoint changes the fields that are set.
func (c *Client) PatchEndpoint(ctx context.Context, id string, fields EndpointFields) error {
	return c.doJSON(ctx, http.MethodPatch, "/v1/endpoints/"+id, fields, nil)
}

// DeleteEndpoint deletes an endpoint.
func (c *Client) DeleteEndpoint(ctx context.Context, id string) error {
	return c.do(ctx, http.MethodDelete, "/v1/endpoints/"+id, nil, nil)
}
