package client

import (
	"context"
	"errors"
	"net/http"
	"time"
)

// The server's limits for one request.
const (
	maxBatchEvents = 1000
	maxBatchBytes  = 32<<20 - len(`{"events":[]}`)
)

// Result is what became of one event of a batch: a Receipt, or else Err.
type Result struct {
	Receipt
	Err error
}

// PublishBatch publishes any number of events, each tenant's in order, in as few requests
// as the limits allow. It always returns one Result for each event, and a bad
// event fails alone: check every Result.
//
// Only the events that got 429 or 503 are sent again, in their order, before
// any later request is sent. Events of the same request that were accepted at
// once do overtake them.
//
// The error is not nil when a whole request failed, as with a bad API key or no
// server. Every event that was not settled by then has it as its Err.
func (c *Client) PublishBatch(ctx context.Context, events []Event) ([]Result, error) {
	results := make([]Result, len(events))
	var waiting []item
	var size int
	var err error
	for i, event := range events {
		body, fault := event.encode()
		if fault != nil {
			results[i].Err = fault
			continue
		}
		if len(waiting) == maxBatchEvents || len(waiting) > 0 && size+len(body) > maxBatchBytes {
			err = c.settle(ctx, waiting, err)
			waiting, size = nil, 0
		}
		waiting, size = append(waiting, item{body, &results[i]}), size+len(body)+len(",")
	}
	return results, c.settle(ctx, waiting, err)
}

// item is an encoded event, and the place for its result.
type item struct {
	body   []byte
	result *Result
}

// settle gives every item its result. After an earlier failure it sends nothing.
func (c *Client) settle(ctx context.Context, items []item, err error) error {
	if err == nil && len(items) > 0 {
		answered := false
		err = c.retry.do(ctx, temporary, func() error {
			refused, err := c.tryBatch(ctx, items)
			if answered = err == nil; !answered {
				return err
			}
			items = refused
			return longestWait(refused)
		})
		if answered && (len(items) == 0 || ctx.Err() == nil) {
			return nil
		}
		if answered {
			err = ctx.Err()
		}
	}
	if errors.Is(err, ErrInvalid) {
		return c.halve(ctx, items, err)
	}
	for _, item := range items {
		item.result.Err = err
	}
	return err
}

// halve gets past a request that was refused whole, such as by a proxy with a
// smaller size limit, until the event at fault stands alone.
func (c *Client) halve(ctx context.Context, items []item, refusal error) error {
	if len(items) == 1 {
		items[0].result.Err = refusal
		return nil
	}
	half := len(items) / 2
	return c.settle(ctx, items[half:], c.settle(ctx, items[:half], nil))
}

func longestWait(refused []item) (err error) {
	for _, item := range refused {
		if err == nil || retryAfter(item.result.Err) > retryAfter(err) {
			err = item.result.Err
		}
	}
	return err
}

type batchAnswer struct {
	Results []struct {
		Receipt
		Status     int     `json:"status"`
		Error      *Error  `json:"error"`
		RetryAfter float64 `json:"retry_after"`
	} `json:"results"`
}

// tryBatch sends one request, and returns the items that are worth sending again.
func (c *Client) tryBatch(ctx context.Context, items []item) (refused []item, err error) {
	raw, err := c.try(ctx, request{method: http.MethodPost, path: "/events/batch"}, batchBody(items))
	if err != nil {
		return nil, err
	}
	var answer batchAnswer
	if err := decode(raw, &answer); err != nil {
		return nil, err
	}
	if len(answer.Results) != len(items) {
		return nil, errStrangeAnswer
	}
	for i, got := range answer.Results {
		result := Result{Receipt: got.Receipt}
		if got.Error != nil {
			got.Error.Status, got.Error.RetryAfter = got.Status, time.Duration(got.RetryAfter*float64(time.Second))
			result = Result{Err: got.Error}
		} else if got.ID == "" {
			result.Err = errStrangeAnswer
		}
		if *items[i].result = result; temporary(result.Err) {
			refused = append(refused, items[i])
		}
	}
	return refused, nil
}

func batchBody(items []item) []byte {
	size := len(`{"events":[]}`)
	for _, item := range items {
		size += len(item.body) + len(",")
	}
	body := append(make([]byte, 0, size), `{"events":[`...)
	for _, item := range items {
		body = append(append(body, item.body...), ',')
	}
	return append(body[:len(body)-1], "]}"...)
}
