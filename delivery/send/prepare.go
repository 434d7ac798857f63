package send

import (
	"context"
	"time"

	"example.com/postrider/delivery/policy"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/endpoints/shape"
	"example.com/postrider/internal/share/turns"
	"example.com/postrider/internal/values/cause"
)

const (
	// sureGrowth is by how much a body may pass its payload, which has been admitted, and still need no room of its own.
	sureGrowth = 16 << 10
	// memoryPause keeps a delivery whose body found no room from being read again at once.
	memoryPause = 250 * time.Millisecond
)

// Prepare shapes and signs the request of an attempt that starts at the given time, and must leave by startBy
// unless that is zero. If there is no request to be had, it returns the attempt's result instead.
func (s *Sender) Prepare(ctx context.Context, w Webhook, to *endpoints.Target, at, startBy time.Time) (Request, *Result) {
	body := Body{Content: w.Payload, ContentType: "application/json"}
	if wanted := to.Shape(); !wanted.IsPlain() {
		var instead *Result
		if body, instead = s.shapeInTime(ctx, w, wanted, startBy); instead != nil {
			return Request{}, instead
		}
	}
	request := s.Sign(w, body, to, at)
	request.StartBy = startBy
	return request, nil
}

func (s *Sender) shapeInTime(ctx context.Context, w Webhook, wanted shape.Shape, startBy time.Time) (Body, *Result) {
	if !startBy.IsZero() {
		// It waits for only half of its time. In a long line each would otherwise get its turn too late to use it.
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Until(startBy)/2)
		defer cancel()
	}
	body, took, err := s.applyShape(wanted, turns.For(ctx, w.Tenant), w.toShape())
	if failure := shape.AsFailure(err); failure != nil {
		return Body{}, &Result{Answer: policy.Answer{Failure: cause.TransformFailed}, Error: failure.Error()}
	}
	if err != nil || !startBy.IsZero() && time.Now().After(startBy) {
		return Body{}, s.slow.judge(w, took)
	}
	if !w.Memory.Take(w.Tenant, int64(cap(body.Content)), int64(2*len(w.Payload)+sureGrowth)) {
		select {
		case <-ctx.Done():
		case <-time.After(memoryPause):
		}
		return Body{}, &Result{Late: true}
	}
	return Body(body), nil
}

// Shaped is [shape.Shape.Apply] for the webhook's event.
func (w Webhook) Shaped(ctx context.Context, wanted shape.Shape) (Body, error) {
	body, err := wanted.Apply(ctx, w.toShape())
	return Body(body), err
}

func (w Webhook) toShape() shape.Event {
	return shape.Event{ID: w.Event, Tenant: w.Tenant, Type: w.Type, Tags: w.Tags, Payload: w.Payload}
}
