package rig

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
)

// Publish publishes one event. A refusal is a *Problem. After any other error
// the event may or may not be stored.
func (c *Client) Publish(ctx context.Context, event Event) (Published, error) {
	body, err := EncodeEvent(event)
	if err != nil {
		return Published{}, err
	}
	var published Published
	err = c.do(ctx, http.MethodPost, "/v1/events", body, &published)
	return published, err
}

// EncodeEvent splices the payload in, because json.Marshal rewrites even a RawMessage.
func EncodeEvent(event Event) ([]byte, error) {
	payload := event.Payload
	event.Payload = nil
	head, err := json.Marshal(event)
	if err != nil {
		return nil, err
	}
	return fmt.Appendf(head[:len(head)-1], `,"payload":%s}`, payload), nil
}
