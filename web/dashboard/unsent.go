package dashboard

import (
	"cmp"

	"example.com/postrider/web/site"
)

// passwordRoute is the one form that is not kept, as a page never holds a password that was typed.
const passwordRoute = "/account/password"

// purposes say what a form does, by its route and, where that has several, by its button.
var purposes = map[string]string{
	"/refusals/:id/dismiss":   "Dismiss a refused event",
	"/events/:id/copy":        "Send a copy of an event",
	"/deliveries/:id resend":  "Resend a delivery",
	"/deliveries/:id discard": "Discard a delivery",
	"/deliveries/:id check":   "Mark a suspect delivery as checked",
	"/deliveries/:id/try":     "Send a webhook to a sandbox",
	"/suspects/check":         "Mark the ticked deliveries as checked",
	"/bulk resend":            "Resend the deliveries that were counted",
	"/bulk discard":           "Discard the deliveries that were counted",
	"/pauses everything":      "Pause all sending",
	"/pauses part":            "Pause sending for a tenant or a type",
	"/pauses/:id/end":         "End a pause",
	"/recall":                 "Recall the events that were counted",
	"/erase":                  "Erase the events that were counted, for good",
	"/runs/:id/cancel":        "Cancel the rest of a run",

	"/endpoints":                    "Add an endpoint",
	"/endpoints/:id/edit":           "Save an endpoint",
	"/endpoints/:id/delete":         "Delete an endpoint for good",
	"/endpoints/:id/secret":         "Reveal an endpoint's secret",
	"/endpoints/:id/rotate":         "Rotate an endpoint's secret",
	"/endpoints/:id/state active":   "Turn an endpoint on",
	"/endpoints/:id/state paused":   "Pause an endpoint",
	"/endpoints/:id/state disabled": "Disable an endpoint",
	"/endpoints/:id/test":           "Send a test",
	"/endpoints/:id/recover":        "Recover an endpoint",

	"/endpoints/preview":               "Preview a new endpoint's webhook",
	"/endpoints/:id/preview":           "Preview an endpoint's webhook",
	"/endpoints/:id/pull-token":        "Reveal an endpoint's pull token",
	"/endpoints/:id/pull-token/rotate": "Rotate an endpoint's pull token",

	"/tenants/:id/edit": "Save a tenant",

	"/sign-out":               "Sign out",
	"/time-zone":              "Choose a time zone",
	"/access/users add":       "Add a person",
	"/access/users role":      "Change a person's role",
	"/access/users password":  "Give a person a new password",
	"/access/users sign-out":  "Sign a person out",
	"/access/users remove":    "Remove a person's account",
	"/access/users shut-out":  "Shut a person out",
	"/access/users let-in":    "Let a person in again",
	"/access/keys":            "Make an API key",
	"/access/keys/:id/revoke": "Revoke an API key",
}

type unsentPage struct {
	site.Unsent
	Purpose string
}

// unsentView offers to send a form again under the present sign-in. It reports false for one that is not kept.
func unsentView(form site.Unsent) (site.Page, bool) {
	form.Action = localPath(form.Action)
	button := cmp.Or(form.Fields.Get("action"), form.Fields.Get("state"))
	purpose := cmp.Or(purposes[form.Route+" "+button], purposes[form.Route], "Your form")
	return site.Page{Template: "unsent", Title: "Not sent yet", Data: unsentPage{form, purpose}}, form.Route != passwordRoute
}
