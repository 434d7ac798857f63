package rig

import (
	"context"
	"net/http"
	"net/url"
)

// EndpointFields are what a create or a patch sets. Zero values are left out,
// so they mean the default in a create and no change in a patch.
type EndpointFields struct {
	Tenant         string   `json:"tenant,omitzero"`
	URL            string   `json:"url,omitzero"`
	Secret         string   `json:"secret,omitzero"`
	EventTypes     []string `json:"event_types,omitzero"`
	Filter         string   `json:"filter,omitzero"`
	State          string   `json:"state,omitzero"`
	Timeout        string   `json:"timeout,omitzero"`
	MaxConcurrency int      `json:"max_concurrency,omitzero"`
	RateLimit      float64  `json:"rate_limit,omitzero"`
	Ordered        *bool    `json:"ordered,omitzero"`
	Retry          Retry    `json:"retry,omitzero"`
}

// Retry is an endpoint's retry policy. Durations are strings such as "500ms".
type Retry struct {
	InitialDelay string  `json:"initial_delay,omitzero"`
	Factor       float64 `json:"factor,omitzero"`
	MaxDelay     string  `json:"max_delay,omitzero"`
	MaxAttempts  int     `json:"max_attempts,omitzero"`
	MaxAge       string  `json:"max_age,omitzero"`
}

// Endpoint is an endpoint as the API shows it. Only a create shows the secret.
type Endpoint struct {
	ID string `json:"id"`
	EndpointFields
	Health Health `json:"health"`
}

// Health is the state of an endpoint's lane.
type Health struct {
	// Backlog counts pending deliveries.
	Backlog int `json:"backlog"`
	// Breaker is "closed" or "open".
	Breaker string `json:"breaker"`
}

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
