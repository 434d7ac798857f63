package web

import (
	"cmp"
	"net/http"
	"strings"

	"example.com/postrider/internal/values/cause"
	"example.com/postrider/internal/values/problem"
)

// The dashboard speaks about the customer. This file makes the portal speak to them.

var toSubscriber = strings.NewReplacer(
	"Ask the customer whether they processed it; if not, send a copy.", "Check that you processed it; if not, ask our support for a copy.",
	"An admin can delete all but one.", "Ask our support to delete all but one.",
	"endpoint of this tenant", "of your endpoints",
	"it is about to become a dead letter", "it is about to be given up",
	"Disabled by hand", "Disabled by our team",
	"The customer may", "You may",
	"The customer's", "Your", "the customer's", "your",
	"The receiver", "Your server", "the receiver", "your server",
	"The server", "Your server",
	"One of Postrider's servers", "One of our servers",
	"Postrider does not", "we do not",
	"Postrider cut the request short because one of its own", "We cut the request short because one of our own",
)

// say turns one of our sentences to whoever reads this site.
func (s *site) say(text string) string {
	if s.portal {
		return toSubscriber.Replace(text)
	}
	return text
}

func (s *site) advise(failure cause.Cause) *cause.Advice {
	advice := failure.Advise()
	if s.portal {
		advice.Meaning, advice.NextStep = s.say(advice.Meaning), subscriberStep(failure)
	}
	return &advice
}

const thenResend = " Then send a test, and resend."

var subscriberSteps = map[cause.Cause]string{
	cause.Timeout:              "Have your server answer first and do slow work afterwards." + thenResend,
	cause.NoSuchHost:           "Check the URL's spelling and your DNS records." + thenResend,
	cause.ConnectionRefused:    "Check that your application is running." + thenResend,
	cause.ConnectionFailed:     "Check that your server is up, and that no firewall keeps us out." + thenResend,
	cause.InvalidAnswer:        "Check the URL and its port, and that your server answers with a status from 200 to 599 and valid headers." + thenResend,
	cause.CertificateExpired:   "Renew the certificate." + thenResend,
	cause.CertificateUntrusted: "Install a certificate from a public authority, with its full chain." + thenResend,
	cause.CertificateWrongHost: "Check the URL, or add its name to the certificate." + thenResend,
	cause.TLS:                  "Check the URL and its port." + thenResend,
	cause.BlockedAddress:       "Change the URL to one that can be reached from the internet." + thenResend,
	cause.Interrupted:          "Nothing: it is sent again by itself.",
	"endpoint_disabled":        "Once your server is ready, recover the endpoint. If our team switched it off, ask our support.",
	"endpoint_deleted":         "If a new endpoint replaces it, ask our support to send that one the events it never had.",
	"erased":                   "Nothing: there is nothing left to send.",
}

func subscriberStep(failure cause.Cause) string {
	switch status := failure.Status(); {
	case status/100 == 3:
		return "The attempt shows where it points. If that is right, make it the endpoint's URL." + thenResend
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return "Check your signing secret, your firewall, and any password or header on the endpoint." + thenResend
	case status == http.StatusNotFound, status == http.StatusMethodNotAllowed:
		return "Check the endpoint's URL." + thenResend
	case status == http.StatusGone:
		return "If that was a mistake, recover the endpoint."
	case status == http.StatusRequestEntityTooLarge:
		return "Raise your server's size limit, and resend."
	case status == http.StatusMisdirectedRequest:
		return "Check that the URL's host name leads to the right server, and that your server is set up for it." + thenResend
	case status == http.StatusTooManyRequests:
		return "Resend at a pace that your server can take, or ask our support to set a rate limit."
	default:
		return cmp.Or(subscriberSteps[failure], "Look in your server's logs at the time of an attempt. Resend once it is fixed.")
	}
}

var subscriberNotices = map[string]string{
	"created": "The endpoint was added. Reveal its secret at the foot of this page, so that your server can check our signatures.",
	"rotated": "The secret was rotated. Reveal the new one below, and put it on your server before the old one stops signing.",
}

func (s *site) notice(key string) string {
	if s.portal {
		return cmp.Or(subscriberNotices[key], notices[key])
	}
	return notices[key]
}

// complain is complaint, without the mends that only an operator has.
func (s *site) complain(p *problem.Error) string {
	switch {
	case !s.portal:
		return complaint(p)
	case p.Code == "too_many_endpoints":
		return "You have as many endpoints as are allowed. Edit one, or ask our support."
	case p.Code == "endpoint_disabled":
		return "The endpoint is disabled. Recover it from its page."
	case p.Field == "url" && strings.Contains(p.Detail, "POSTRIDER_"):
		return "The URL must start with https://."
	default:
		return complaint(p)
	}
}
