package rig

import (
	"context"
	"net/http"
	"net/url"
)

// DeliveryFilter narrows a list. Empty fields match everything.
type DeliveryFilter struct {
	Status, Tenant, Endpoint, Event string
}

// Deliveries returns every match, newest first, reading page after page.
func (c *Client) Deliveries(ctx context.Context, filter DeliveryFilter) ([]Delivery, error) {
	query := url.Values{"limit": {"250"}}
	for name, value := range map[string]string{
		"status": filter.Status, "tenant": filter.Tenant, "endpoint": filter.Endpoint, "event": filter.Event,
	} {
		if value != "" {
			query.Set(name, value)
		}
	}
	var deliveries []Delivery
	for {
		var page struct {
			Data       []Delivery `json:"data"`
			NextCursor string     `json:"next_cursor"`
		}
		if err := c.do(ctx, http.MethodGet, "/v1/deliveries?"+query.Encode(), nil, &page); err != nil {
			return nil, err
		}
		deliveries = append(deliveries, page.Data...)
		if page.NextCursor == "" {
			return deliveries, nil
		}
		query.Set("cursor", page.NextCursor)
	}
}
