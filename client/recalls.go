package client

import (
	"context"
	"time"
)

// EventSelection picks the events of a recall or an erasure: those that match
// every field that is set. At least one must be.
type EventSelection struct {
	Tenant        string    `json:"tenant,omitzero"`
	Type          string    `json:"type,omitzero"` // a name, or a prefix such as "invoice.*"
	Tag           string    `json:"tag,omitzero"`
	CorrelationID string    `json:"correlation_id,omitzero"`
	Since         time.Time `json:"since,omitzero"`
	Until         time.Time `json:"until,omitzero"`
	// IDs are events' ids. A nil list sets no limit, and an empty one is refused.
	IDs []string `json:"ids,omitzero"`
	// Text is looked for as in [EventFilter]. Only an erasure takes it, and with a tenant.
	Text string `json:"q,omitzero"`
}

// Recall takes events back. From two seconds after it returns, none of their deliveries
// starts, however far the run has come. To learn who already has them, list deliveries
// with [DeliveryFilter.RecallID] and Received.
func (c *Client) Recall(ctx context.Context, events EventSelection, options RunOptions) (Run, error) {
	return c.startEventRun(ctx, "/recalls", events, options)
}

// Erase starts to remove events for good, with their deliveries, copies, tags and keys.
func (c *Client) Erase(ctx context.Context, events EventSelection, options RunOptions) (Run, error) {
	return c.startEventRun(ctx, "/erasures", events, options)
}

func (c *Client) startEventRun(ctx context.Context, path string, events EventSelection, options RunOptions) (Run, error) {
	if events.IDs != nil && len(events.IDs) == 0 {
		return Run{}, invalid("ids", "is empty: name at least one event, or leave it nil")
	}
	texts := filters{"tenant": events.Tenant, "type": events.Type, "tag": events.Tag, "correlation_id": events.CorrelationID, "q": events.Text}
	if err := texts.refuseBlank(); err != nil {
		return Run{}, err
	}
	return c.startRun(ctx, request{path: path}, events, options)
}
