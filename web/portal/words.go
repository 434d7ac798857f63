package portal

import (
	"errors"
	"net/http"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/values/problem"
	"example.com/postrider/web/pages"
	"example.com/postrider/web/site"
)

const (
	paused  site.Notice = "paused"
	resumed site.Notice = "resumed"
	deleted site.Notice = "deleted"
)

var notices = map[site.Notice]string{
	paused:  "The endpoint is paused. A request that was on its way may still arrive.",
	resumed: "The endpoint is resumed, and what has waited is being sent.",
	deleted: "The endpoint was deleted.",

	pages.Resent:         "It was queued to be sent.",
	pages.ResentHeld:     "It was queued, but cannot go yet. Below is what it waits for.",
	pages.ResentPaused:   "It was queued, but nothing is sent until the endpoint is resumed.",
	pages.Tested:         "A test webhook is on its way.",
	pages.Saved:          "Saved.",
	pages.Unchanged:      "It has these settings already, so there was nothing to save.",
	pages.Created:        "The endpoint was added. Reveal its secret at the foot of this page, so that your server can check our signatures.",
	pages.Rotated:        "The secret was rotated. Reveal the new one below, and put it on your server before the old one stops signing.",
	pages.Cancelled:      "Cancelled. It goes no further, and what it has done stands.",
	pages.OverAlready:    "It had come to its end already, so there was nothing to cancel.",
	pages.AlreadyRunning: "This was under way already, so nothing new was started, and your pace was not used. To change the pace, cancel it and start again.",
	pages.SomeLeftOut:    "Some of those that you confirmed had changed since they were counted, and were left out.",

	pages.RotatedPullToken: "The pull token was rotated. Reveal the new one below, and give it to your application before the old one stops working.",
	pages.CreatedWithLimits: "The endpoint was added. It has taken the strictest pace, timeout and retries of your other endpoints, as shown under Settings; our support can change them. " +
		"Reveal its secret at the foot of this page, so that your server can check our signatures.",
}

// person says which side acted. A customer is never told a name.
func person(actor string) string {
	if actor == access.SubscriberSide {
		return "your team"
	}
	return "our team"
}

type errorPage struct {
	Detail         string
	Missing, Ended bool
}

func errorView(p *problem.Error) site.Page {
	title := "That did not work"
	switch {
	case errors.Is(p, access.ErrLinkRefused):
		title = "This link no longer works"
	case p.Status == http.StatusNotFound:
		title = "Not found"
	case p.Status == http.StatusForbidden:
		title = "Not allowed"
	}
	return site.Page{Template: "error", Title: title, Data: errorPage{
		Detail: wording.Complaint(p), Missing: p.Status == http.StatusNotFound, Ended: errors.Is(p, access.ErrLinkRefused),
	}}
}
