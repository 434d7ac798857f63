package web

import (
	"cmp"
	"strings"
	"time"

	"example.com/postrider/internal/endpoints"
)

// tellHealth says how an endpoint is doing.
func tellHealth(e endpoints.Endpoint, now time.Time) string {
	since := e.Health.FilterFailingSince
	if since == nil || e.State == endpoints.Disabled {
		return cmp.Or(tellSending(e, now), "It is not failing.")
	}
	return strings.TrimSpace(tellSending(e, now) + " Its filter has been failing since " + moment(*since) +
		", and the events that it fails on are not sent.")
}

// tellSending says what keeps webhooks from an endpoint, if anything does.
func tellSending(e endpoints.Endpoint, now time.Time) string {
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
		return failing + "Disabled " + why + ". New events are not sent. " +
			"They are recorded as skipped, until it has been disabled for longer than history is kept."
	case e.State == endpoints.Paused:
		return failing + "Paused. Deliveries wait until it is resumed, and none is lost."
	case health.HeldUntil != nil:
		return failing + "It asked us to wait until " + moment(*health.HeldUntil) + "."
	case health.NextProbeAt != nil:
		return failing + "Until it answers again, only one webhook at a time is tried. The next is due on " + moment(*health.NextProbeAt) + "."
	case failing != "":
		return failing + "Nothing has got through since."
	default:
		return ""
	}
}
