package pull

import (
	"context"
	"errors"
	"strings"
	"time"

	"example.com/postrider/delivery/lane"
	"example.com/postrider/delivery/send"
	"example.com/postrider/internal/observe/tracing"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/share/intake"
	"example.com/postrider/internal/values/ids"
)

// prepared is a leased delivery that is ready for the answer.
type prepared struct {
	Webhook
	delivery ids.Delivery
	startBy  time.Time
}

// handOver loads and prepares what a look has leased, and answers with it if there is
// any. It ends the leases of the rest: with their failure if they have one, or else as no attempt.
func (s *Service) handOver(ctx context.Context, c *call, leased found, answer func(Answer) error) (answered bool, err error) {
	rest := make(map[queue.Receipt]*send.Result, len(leased.Deliveries))
	for _, d := range leased.Deliveries {
		rest[leased.receipt(d.ID)] = nil
	}
	defer func() { s.takeBack(ctx, c.endpoint.Target, rest) }()

	loaded, err := s.loads.Do(ctx, queue.LoadRequest{Tenant: c.Tenant(), Deliveries: leased.Deliveries})
	if errors.Is(err, queue.ErrErased) {
		return false, nil
	}
	var ready []prepared
	for bytes, i := 0, 0; i < len(loaded) && bytes < maxAnswer && ctx.Err() == nil; i++ {
		// What is ready must not grow too old while slow transforms run.
		if i > 0 && time.Since(leased.seenAt) > lane.FreshFor/2 {
			break
		}
		switch webhook, instead := s.prepare(ctx, c, leased, loaded[i]); {
		case instead == nil:
			ready, bytes = append(ready, webhook), bytes+len(webhook.Body)
			_ = intake.AddAnswer(ctx, copies*max(0, len(webhook.Body)-int(loaded[i].Size))) // It only charges.
		case !instead.Late:
			rest[leased.receipt(loaded[i].ID)] = instead
		}
	}
	if err = errors.Join(err, ctx.Err()); err != nil {
		return false, err
	}

	var given Answer
	var receipts []queue.Receipt
	for _, webhook := range ready {
		if time.Now().Before(webhook.startBy) {
			given.Data, receipts = append(given.Data, webhook.Webhook), append(receipts, leased.receipt(webhook.delivery))
		}
	}
	if len(receipts) == 0 {
		return false, nil
	}
	if err := answer(given); err != nil {
		return true, err
	}
	for _, receipt := range receipts {
		delete(rest, receipt)
	}
	return true, nil
}

func (f found) receipt(id ids.Delivery) queue.Receipt {
	return queue.Receipt{Delivery: id, StartedAt: f.StartedAt.UnixMicro()}
}

func (s *Service) prepare(ctx context.Context, c *call, leased found, d queue.Loaded) (prepared, *send.Result) {
	target, freshFor := c.endpoint.Target, lane.FreshFor
	if !d.ExpiresAt.IsZero() {
		freshFor = min(freshFor, d.ExpiresAt.Sub(leased.StartedAt))
	}
	attempt, span := lane.Attempt{Loaded: d, Target: target}, s.config.Tracer.Attempt(d.Event.Traceparent)
	request, instead := s.config.Sender.Prepare(ctx, attempt.Webhook(span.Traceparent), target, leased.StartedAt, leased.seenAt.Add(freshFor))
	span.End(func() tracing.Facts {
		facts := tracing.Facts{Event: d.EventID, Delivery: d.ID, Endpoint: target.ID, Tenant: target.Tenant, Type: d.Type, Attempt: d.Attempts + 1}
		if instead != nil {
			facts.Failure = string(instead.Failure)
		}
		return facts
	})
	if instead != nil {
		return prepared{}, instead
	}
	headers := make(map[string]string, len(request.Header))
	for name, values := range request.Header {
		headers[strings.ToLower(name)] = strings.Join(values, ", ")
	}
	return prepared{Webhook{formatReceipt(leased.receipt(d.ID)), headers, string(request.Body)}, d.ID, request.StartBy}, nil
}
