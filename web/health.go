package web

import (
	"time"

	"example.com/postrider/internal/endpoints"
)

// tellHealth says how an endpoint is doing.
func tellHealth(e endpoints.Endpoint, now time.Time) string {
	var failing string
	if since := e.Health.FailingSince; since != nil {
		failing = "Failing since " + moment(*since) + " (" + relative(*since, now) + "). "
	}
	switch health := e.Health; {
	case e.State == endpoints.Disabled:
		why := map[string]string{
			endpoints.DisabledByHand: "by hand", endpoints.DisabledGone: "because it answered 410 (“gone for good”)",
			endpoints.DisabledFailing: "after five days of nothing but failure",
		}[*health.DisabledReason]
		return failing + "Disabled " + why + ". New events are recorded as skipped, and are not sent."
	case e.State == endpoints.Paused:
		return failing + "Paused. Deliveries wait until it is resumed, and none is lost."
	case health.HeldUntil != nil:
		return failing + "It asked us to wait until " + moment(*health.HeldUntil) + "."
	case health.NextProbeAt != nil:
		return failing + "Until it answers again, only one webhook at a time is tried."
	case failing != "":
		return failing + "Nothing has got through since."
	default:
		return "It is not failing."
	}
}
