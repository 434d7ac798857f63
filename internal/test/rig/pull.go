package rig

import (
	"context"
	"net/http"

	"example.com/postrider/client"
)

// PullEndpoint is what a subscriber needs in order to pull.
type PullEndpoint struct {
	ID    string `json:"id"`
	Token string `json:"pull_token"`
}

// PullTerms is the body of a pull.
type PullTerms struct {
	Max   int             `json:"max"`
	Wait  client.Duration `json:"wait"`
	Lease client.Duration `json:"lease"`
}

// Pulled is one webhook of a pull's answer.
type Pulled struct {
	Receipt string            `json:"receipt"`
	Headers map[string]string `json:"headers"`
	Body    string            `json:"body"`
}

// CreatePullEndpoint adds an endpoint that has no URL.
func (c *Client) CreatePullEndpoint(ctx context.Context, fields EndpointFields) (endpoint PullEndpoint, err error) {
	fields.Pull = true
	err = c.doJSON(ctx, http.MethodPost, "/v1/endpoints", fields, &endpoint)
	return endpoint, err
}

// Pull fetches webhooks with the endpoint's token.
func (c *Client) Pull(ctx context.Context, from PullEndpoint, terms PullTerms) ([]Pulled, error) {
	var answer struct {
		Data []Pulled `json:"data"`
	}
	err := c.asSubscriber(ctx, from, "pull", terms, &answer)
	return answer.Data, err
}

// Settle answers for pulled webhooks by the route "ack" or "nack", and returns how many were accepted.
func (c *Client) Settle(ctx context.Context, at PullEndpoint, route string, webhooks []Pulled) (int, error) {
	var request struct {
		Receipts []string `json:"receipts"`
	}
	for _, webhook := range webhooks {
		request.Receipts = append(request.Receipts, webhook.Receipt)
	}
	var answer struct {
		Accepted int `json:"accepted"`
	}
	err := c.asSubscriber(ctx, at, route, request, &answer)
	return answer.Accepted, err
}

func (c *Client) asSubscriber(ctx context.Context, of PullEndpoint, route string, request, answer any) error {
	subscriber := *c
	subscriber.key = of.Token
	return subscriber.doJSON(ctx, http.MethodPost, "/v1/endpoints/"+of.ID+"/"+route, request, answer)
}
