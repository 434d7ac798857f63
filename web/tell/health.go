package tell

import (
	"cmp"

	"example.com/postrider/web/display"
	"example.com/postrider/web/story"
)

// Health says how an endpoint is doing.
func (v Voice) Health(h story.Health) string {
	var failing, held, filter string
	if at := h.FailingSince; at != nil {
		failing = "Failing since " + display.Moment(*at) + " (" + display.Relative(*at, h.Now) + ")."
	}
	if at := h.FilterFailingSince; at != nil {
		filter = "Its filter has been failing since " + display.Moment(*at) + ", and the events that it fails on are not sent."
	}
	if h.Held {
		held = "A dead letter holds back what follows it. Resend it, or " + v.GetDiscarded + " it to let sending go on without it. One that has expired cannot be resent."
	}
	return cmp.Or(display.Sentences(failing, v.obstacle(h), display.RecentFailures(h.Recent), filter, held), "It is not failing.")
}

func (v Voice) obstacle(h story.Health) string {
	const skipped = " New events are not sent. They are recorded as skipped, until it has been disabled for longer than history is kept."
	switch h.Obstacle {
	case story.DisabledByHand:
		return "Disabled " + v.ByStaff + "." + skipped
	case story.DisabledAsGone:
		return "Disabled because it answered 410 (“gone for good”)." + skipped
	case story.DisabledFailing:
		return "Disabled after five days of nothing but failure." + skipped
	case story.Paused:
		return "Paused. Deliveries wait until it is resumed, and none is lost."
	case story.SendingPaused:
		return v.SendingPaused + ", which is no fault of this endpoint. Deliveries wait until that ends."
	case story.AskedToWait:
		return "It asked us to wait until " + display.Moment(h.Until) + "."
	case story.NotPulled:
		return "Webhooks are waiting, and nobody has pulled for over five minutes. Check that " + v.Receiver + " is running, and has the present token."
	case story.Probing:
		return "Until it answers again, only one webhook at a time is tried. The next is due on " + display.Moment(h.Until) + "."
	case story.Failing:
		return "Nothing has got through since."
	default:
		return ""
	}
}
