package send

import (
	"context"
	"strings"
	"testing"
	"time"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/endpoints/shape"
	"example.com/postrider/internal/values/cause"
	"example.com/postrider/internal/values/ids"
)

func TestATransformThatIsAlwaysTooSlowFails(t *testing.T) {
	t.Parallel()
	sender, target := New(Config{}), &endpoints.Target{Endpoint: endpoints.Endpoint{Transform: new("payload")}}
	webhook := Webhook{Delivery: ids.New[ids.Delivery](), Attempt: 1}
	missStart := func(took time.Duration) *Result {
		sender.applyShape = func(shape.Shape, context.Context, shape.Event) (shape.Body, time.Duration, error) {
			return shape.Body{}, took, nil
		}
		_, instead := sender.Prepare(t.Context(), webhook, target, time.Now(), time.Now().Add(-time.Second))
		return instead
	}

	for range 2 * slowTries {
		if !missStart(time.Millisecond).Late {
			t.Fatal("a quick transform was blamed for its wait")
		}
	}
	for range slowTries - 1 {
		if !missStart(2 * time.Second).Late {
			t.Fatal("a transform was blamed before it had all its tries")
		}
	}
	if result := missStart(2 * time.Second); result.Late || result.Failure != cause.TransformFailed || !strings.Contains(result.Error, "took 2s") {
		t.Errorf("the last try gave %+v, want a failure that says how long it took", result)
	}
	if webhook.Attempt++; !missStart(2 * time.Second).Late {
		t.Error("a resend got no tries of its own")
	}
}
