package client

import (
	"context"
	"net/http"
	"time"
)

// PullOptions shape one pull. A zero field means the server's default.
type PullOptions struct {
	// Max is the most webhooks to take, up to 100.
	Max int `json:"max,omitzero"`
	// Wait is how long to wait for the first, up to 30 seconds. A pointer to zero asks for an answer at once.
	Wait *Duration `json:"wait,omitempty"`
	// Lease is the time in which to acknowledge them all. It is from a second to an hour, and running out of it is a failed attempt.
	Lease Duration `json:"lease,omitzero"`
}

// Pulled is a leased webhook, signed as one that is sent would be.
type Pulled struct {
	Receipt string            `json:"receipt"`
	Headers map[string]string `json:"headers"`
	Body    string            `json:"body"`
}

// Header returns the headers in the form that a verifier takes.
func (p Pulled) Header() http.Header {
	header := make(http.Header, len(p.Headers))
	for name, value := range p.Headers {
		header.Set(name, value)
	}
	return header
}

// Settled says what became of the receipts of a [Client.Ack] or a [Client.Nack].
type Settled struct {
	Accepted int `json:"accepted"`
	// Stale receipts changed nothing, as their leases had already ended.
	Stale []string `json:"stale"`
}

// Pull leases what is due for a pull endpoint, and returns none if the wait ends first.
// The client's key must be the endpoint's pull token. If an answer is lost, its webhooks
// come again once their leases have run out.
func (c *Client) Pull(ctx context.Context, endpointID string, options PullOptions) ([]Pulled, error) {
	patient := *c
	if options.Wait != nil && patient.http.Timeout > 0 {
		patient.http.Timeout += max(0, time.Duration(*options.Wait))
	}
	answer, err := call[struct {
		Data []Pulled `json:"data"`
	}](ctx, &patient, request{method: http.MethodPost, path: "/endpoints/{}/pull", id: endpointID, body: options})
	if err == nil && answer.Data == nil {
		err = errStrangeAnswer
	}
	return answer.Data, err
}

// Ack marks pulled webhooks delivered.
func (c *Client) Ack(ctx context.Context, endpointID string, receipts ...string) (Settled, error) {
	return c.endLeases(ctx, "/endpoints/{}/ack", endpointID, receipts)
}

// Nack ends the leases of pulled webhooks as failed attempts, so that they are retried by the endpoint's schedule.
func (c *Client) Nack(ctx context.Context, endpointID string, receipts ...string) (Settled, error) {
	return c.endLeases(ctx, "/endpoints/{}/nack", endpointID, receipts)
}

func (c *Client) endLeases(ctx context.Context, path, endpointID string, receipts []string) (Settled, error) {
	if len(receipts) == 0 { // as after a pull that brought nothing
		return Settled{}, nil
	}
	body := struct {
		Receipts []string `json:"receipts"`
	}{receipts}
	return call[Settled](ctx, c, request{method: http.MethodPost, path: path, id: endpointID, body: body})
}
