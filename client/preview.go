package client

import (
	"context"
	"net/http"
)

// PreviewRequest names an event, or a type whose example stands for one. With neither, a test event does.
type PreviewRequest struct {
	Event string
	Type  string
	// Settings are applied as an update would apply them, and are not saved.
	Settings EndpointSettings
}

// Preview is a request that was not sent. Its signatures and the endpoint's own headers are masked.
type Preview struct {
	URL     string            `json:"url"`
	Headers map[string]string `json:"headers"`
	Body    string            `json:"body"`
}

// PreviewEndpoint returns the request that an endpoint would get, and sends nothing.
func (c *Client) PreviewEndpoint(ctx context.Context, id string, r PreviewRequest) (Preview, error) {
	type settings EndpointSettings // without its MarshalJSON, which would leave the other two out
	body, err := marshalWithNulls(struct {
		settings
		Event string `json:"event,omitzero"`
		Type  string `json:"type,omitzero"`
	}{settings(r.Settings), r.Event, r.Type}, r.Settings.Reset)
	if err != nil {
		return Preview{}, err
	}
	return call[Preview](ctx, c, request{method: http.MethodPost, path: "/endpoints/{}/preview", id: id, body: body})
}
