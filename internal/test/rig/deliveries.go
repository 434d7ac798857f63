package rig

import (
	"context"
	"net/http"
	"net/url"
)

// Delivery is a delivery as the list shows it.
type Delivery struct {
	ID           string `json:"id"`
	EventID      string `json:"event_id"`
	EndpointID   string `json:"endpoint_id"`
	Status       string `json:"status"`
	Reason       string `json:"reason"`
	Suspect      bool   `json:"suspect"`
	AttemptCount int    `json:"attempt_count"`
}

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
