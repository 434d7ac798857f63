package send

import (
	"context"
	"time"

	"example.com/postrider/internal/endpoints"
)

// Prepare shapes and signs the request of an attempt that starts at the given time, and must leave by startBy
// unless that is zero. If there is no request to be had, it returns the attempt's result instead.
func (s *Sender) Prepare(_ context.Context, w Webhook, to *endpoints.Target, at, startBy time.Time) (Request, *Result) {
	request := s.Sign(w, Body{w.Payload, "application/json"}, to, at)
	request.StartBy = startBy
	return request, nil
}
