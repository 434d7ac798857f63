package dashboard

import (
	"net/http"
	"strings"

	"example.com/postrider/internal/values/problem"
	"example.com/postrider/web/pages"
	"example.com/postrider/web/site"
)

// The notices of what only staff can do.
const (
	copied          site.Notice = "copied"
	someChecked     site.Notice = "some_checked"
	noneChecked     site.Notice = "none_checked"
	dismissed       site.Notice = "dismissed"
	deleted         site.Notice = "deleted"
	passwordChanged site.Notice = "password"
	signedOut       site.Notice = "signed_out"
	signedOutHere   site.Notice = "signed_out_here"
	paused          site.Notice = "paused"
	pausedInDoubt   site.Notice = "paused_in_doubt"
	resumed         site.Notice = "resumed"
	resumedAlready  site.Notice = "resumed_already"
	keyRevoked      site.Notice = "key_revoked"
)

var notices = map[site.Notice]string{
	pages.Resent:           "It was queued to be sent.",
	pages.ResentHeld:       "It was queued, but cannot go yet. Below is what it waits for.",
	pages.ResentPaused:     "It was queued, but nothing is sent until the endpoint is resumed.",
	pages.Discarded:        "It was discarded.",
	pages.Checked:          "Marked as checked.",
	pages.Tested:           "A test webhook is on its way.",
	pages.Saved:            "Saved.",
	pages.Unchanged:        "It has these settings already, so there was nothing to save.",
	pages.Created:          "The endpoint was added. Reveal its secret and give it to the subscriber.",
	pages.RotatedPullToken: "The pull token was rotated. Reveal the new one below, and get it to the customer before the old one stops working.",
	pages.Rotated:          "The secret was rotated. Reveal the new one, and give it to the subscriber before the old one stops signing.",
	pages.Cancelled:        "Cancelled. It goes no further, and what it has done stands.",
	pages.OverAlready:      "It had come to its end already, so there was nothing to cancel.",
	pages.AlreadyRunning:   "This was under way already, so nothing new was started, and your pace and note were not used. To change the pace, cancel it and start again.",
	pages.SomeEscaped:      "Some deliveries were sent, or ended otherwise, between the count and the recall. Those that arrived are listed below.",
	pages.SomeLeftOut:      "Some of those that you confirmed had changed since they were counted, and were left out.",
	paused:                 "Paused. Within two seconds no new request starts, though one that is open may still arrive.",
	pausedInDoubt:          "Paused, but check the tenant's spelling: no event or endpoint was found under it, or another tenant has a name like it.",
	resumed:                "The pause has ended. What it held back is sent now, unless another pause covers it.",
	resumedAlready:         "That pause had ended already, so there was nothing to resume.",
	copied:                 "The copy was published as this new event.",
	dismissed:              "The refused event was dismissed.",
	deleted:                "The endpoint was deleted.",
	passwordChanged:        "Your password was changed, and other browsers were signed out.",
	signedOut:              "You are signed out.",
	signedOutHere:          "You are signed out of Postrider. On a shared computer, sign out of your sign-on provider too.",
	keyRevoked:             "The key was revoked.",
	someChecked:            "Some had changed since the page was shown, and were left alone. The others were marked as checked.",
	noneChecked:            "Nothing was done, because what you ticked had changed since the page was shown.",
}

// person turns an actor's stored name into words.
func person(actor string) string {
	switch kind, name, _ := strings.Cut(actor, ":"); kind {
	case "user":
		return name
	case "key":
		return "the API key “" + name + "”"
	case "portal":
		return "the customer (portal link " + name + ")"
	case "postrider":
		return "Postrider"
	default:
		return actor
	}
}

type errorPage struct {
	Detail  string
	Missing bool
}

func errorView(p *problem.Error) site.Page {
	title := "That did not work"
	switch p.Status {
	case http.StatusNotFound:
		title = "Not found"
	case http.StatusForbidden:
		title = "Not allowed"
	}
	return site.Page{Template: "error", Title: title, Data: errorPage{wording.Complaint(p), p.Status == http.StatusNotFound}}
}

// brief cuts a name or a note that would make a banner grow.
func brief(text string) string {
	const most = 100
	if letters := []rune(text); len(letters) > most {
		return string(letters[:most]) + "…"
	}
	return text
}
