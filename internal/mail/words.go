package mail

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/values/cause"
	"example.com/postrider/internal/values/ids"
)

// listed is how many endpoints a report tells of one by one.
const listed = 10

// pullPlace starts the place of an endpoint that has no URL.
const pullPlace = "Pull endpoint "

// letter is a message in words, for both templates.
type letter struct {
	Subject, Heading, Intro string
	Sections                []section
	Outro                   string
	Action                  link // may be empty
	Why                     string
	Stop                    link
}

type link struct{ Label, URL string }

// section tells of one endpoint.
type section struct {
	Label, Tone      string
	Place            string
	Story, Cause, Do string

	kind kind
}

// kind is what mainly happened to an endpoint. The gravest is first.
type kind int

const (
	wasDisabled kind = iota
	isDown
	lostSome
	certificateEnds
	hasRecovered
	isOnAgain
)

var wordsFor = [...]struct{ label, tone, subject, tally string }{
	wasDisabled:     {"Disabled", "bad", "ENDPOINT was disabled", "disabled"},
	isDown:          {"Failing", "bad", "Webhooks to HOST are failing", "failing"},
	lostSome:        {"Not delivered", "warning", "Some webhooks to HOST were not delivered", "with undelivered webhooks"},
	certificateEnds: {"Certificate", "warning", "Replace a certificate of ENDPOINT", "with a certificate to replace"},
	hasRecovered:    {"Recovered", "good", "ENDPOINT has recovered", "recovered"},
	isOnAgain:       {"On again", "good", "ENDPOINT is no longer disabled", "on again"},
}

func (s *Service) compose(m message) letter {
	stop := s.sender.PublicURL + StopPath + m.Content.Token
	from := cmp.Or(s.sender.Brand.Name, "us")
	if m.Recipient == nil { // No word of this is the customer's.
		return letter{
			Subject: "Confirm that you want mail about webhooks", Heading: "Do you want mail about webhooks?",
			Intro:  "Someone who gets webhooks from " + from + " has asked that this address be told when they fail, and when they work again.",
			Outro:  "The link works for 7 days. If you do not know what this is about, do nothing, and you will get no such mail.",
			Action: link{"Review and confirm", s.sender.PublicURL + ConfirmPath + m.Content.Token},
			Why:    "You get this because someone entered your address.", Stop: link{"Stop these invitations", stop},
		}
	}
	l := letter{
		Intro: "As of " + moment(m.CreatedAt) + ".",
		Why:   "You get this as a contact for the webhooks of the account “" + m.Tenant + "”.", Stop: link{"Stop this mail", stop},
	}
	if s.sender.Brand.URL != "" {
		l.Action = link{"Sign in to " + cmp.Or(s.sender.Brand.Name, "your account"), s.sender.Brand.URL}
	}
	for _, n := range m.Content.News {
		l.Sections = append(l.Sections, n.section(m.CreatedAt))
	}
	slices.SortStableFunc(l.Sections, func(a, b section) int { return cmp.Compare(a.kind, b.kind) })
	l.Subject = subject(l.Sections)
	if l.Heading = l.Subject; len(l.Sections) > 1 {
		l.Heading = fmt.Sprintf("News of %d webhook endpoints", len(l.Sections))
	}
	if more := len(l.Sections) - listed; more > 0 {
		l.Sections, l.Outro = l.Sections[:listed], fmt.Sprintf("Your webhook settings show these and the other %d.", more)
	}
	return l
}

func subject(sections []section) string {
	if len(sections) == 1 {
		host, _, _ := strings.Cut(sections[0].Place, "/")
		named := "your webhook endpoint at " + host
		if strings.HasPrefix(host, pullPlace) {
			host, named = "your pull endpoint", "your pull endpoint"
		}
		text := strings.NewReplacer("HOST", host, "ENDPOINT", named).Replace(wordsFor[sections[0].kind].subject)
		return strings.ToUpper(text[:1]) + text[1:]
	}
	var counts [len(wordsFor)]int
	for _, s := range sections {
		counts[s.kind]++
	}
	var parts []string
	for kind, count := range counts {
		if count > 0 {
			parts = append(parts, fmt.Sprint(count, " ", wordsFor[kind].tally))
		}
	}
	return "Your webhook endpoints: " + strings.Join(parts, ", ")
}

func (n news) section(now time.Time) section {
	const resend = "Once it works, resend what we gave up on from your webhook settings."
	s := section{Place: n.Place}
	if n.Cause != "" {
		s.Cause, s.Do = n.Cause.Advise().Title, remedy(n.Cause)
	}
	switch {
	case n.Is == n.Was && n.Dead == 0:
		s.kind = certificateEnds
	case n.Is == n.Was:
		s.kind = lostSome
	case n.Is == disabled:
		s.kind = wasDisabled
		s.tellDisabling(n.DisabledReason)
	case n.Is == failing:
		s.kind, s.Story = isDown, "Webhooks to this endpoint keep failing."
		if n.FailingSince != nil {
			s.Story = "Webhooks to this endpoint have been failing since " + moment(*n.FailingSince) + "."
		}
		s.Story += " We try each again until its retries run out. After five days of nothing but failure, we disable the endpoint."
	case n.Was == disabled:
		s.kind, s.Story = isOnAgain, "This endpoint is no longer disabled."
		s.Do = "If you need the webhooks that it missed, and have not asked for them yet, recover it in your webhook settings."
	default:
		s.kind, s.Story = hasRecovered, "Your server is taking webhooks again. Those that are still waiting are sent by themselves."
		s.Do = "If we gave up on any webhooks meanwhile, resend them from your webhook settings."
	}
	if n.Dead > 0 {
		s.Story = sentences(s.Story, tellDead(n.Dead))
		if s.kind == lostSome || s.kind == isDown {
			s.Do = sentences(s.Do, resend)
		}
	}
	if n.CertificateEnds != nil {
		s.tellCertificate(*n.CertificateEnds, now)
	}
	s.Label, s.Tone = wordsFor[s.kind].label, wordsFor[s.kind].tone
	return s
}

func (s *section) tellCertificate(ends, now time.Time) {
	verb := "expires"
	if ends.Before(now) {
		verb = "expired"
	}
	s.kind = min(s.kind, certificateEnds)
	s.Story = sentences(s.Story, "The client certificate or the authority in this endpoint’s TLS settings "+verb+" on "+moment(ends)+
		". From then on, webhooks may fail.")
	s.Do = sentences(s.Do, "Give the endpoint a new certificate in your webhook settings.")
}

func (s *section) tellDisabling(reason string) {
	const (
		effect    = " Nothing is sent to it until it is turned on again."
		recoverIt = "recover the endpoint in your webhook settings. That turns it on, and sends what it missed."
	)
	switch reason {
	case endpoints.DisabledGone:
		s.Story = "Your server answered “410 Gone”, which asks us to stop, so we disabled this endpoint." + effect
		s.Cause, s.Do = "", "If that was a mistake, "+recoverIt
	case endpoints.DisabledFailing:
		s.Story = "Every webhook has failed for five days, so we disabled this endpoint." + effect
		s.Do = sentences(s.Do, "Once your server works, "+recoverIt)
	default:
		s.Story = "This endpoint was switched off by hand, and not automatically after failures." + effect
		s.Cause, s.Do = "", "If you did not expect that, ask our support."
	}
}

func tellDead(n int64) string {
	if n == 1 {
		return "We have given up on 1 webhook, and will not send it again unless you ask."
	}
	return fmt.Sprintf("We have given up on %d webhooks, and will not send them again unless you ask.", n)
}

// remedy is the first thing to check. The portal has the longer advice, beside the attempts that it refers to.
func remedy(failure cause.Cause) string {
	switch status := failure.Status(); {
	case failure == cause.Timeout:
		return "Have your server answer first, and do slow work afterwards."
	case failure == cause.NoSuchHost:
		return "Check the URL’s spelling and your DNS records."
	case failure == cause.ConnectionRefused, failure == cause.ConnectionFailed:
		return "Check that your application is running, and that no firewall keeps us out."
	case failure == cause.CertificateExpired:
		return "Renew your server’s HTTPS certificate."
	case failure == cause.CertificateUntrusted, failure == cause.CertificateWrongHost:
		return "Install an HTTPS certificate for this host name from a public authority, with its full chain, or add your own authority to the endpoint."
	case failure == cause.ClientCertificateRequired, failure == cause.ClientCertificateRejected:
		return "Give the endpoint a current client certificate that your server trusts."
	case failure == cause.TokenFailed:
		return "Check that your token server is up, and the endpoint’s token URL, client id, client secret and scopes."
	case failure == cause.TransformFailed:
		return "Check the endpoint’s transform and format."
	case failure == cause.LeaseExpired:
		return "Acknowledge each webhook that you pull before its lease ends."
	case failure == cause.BlockedAddress:
		return "Change the URL to one that can be reached from the internet."
	case failure == cause.TLS, failure == cause.InvalidAnswer, status == http.StatusNotFound, status == http.StatusMethodNotAllowed:
		return "Check that the endpoint’s URL is right."
	case status/100 == 3:
		return "Webhooks follow no redirect, so give the endpoint the final URL."
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return "Check your signing secret, your firewall, and any password, header or OAuth2 settings on the endpoint."
	case status == http.StatusRequestEntityTooLarge:
		return "Raise your server’s limit on the size of a request."
	case status == http.StatusTooManyRequests:
		return "Let our webhooks past your rate limit, or ask our support to send them more slowly."
	default:
		return "Look for the error in your server’s logs."
	}
}

// placeOf names an endpoint by its masked URL's host and path. Mail travels
// further than a page does, so the user and the query are left out altogether.
// A pull endpoint has no URL, and goes by its id as it does in the portal.
func placeOf(masked string, id ids.Endpoint) string {
	if masked == "" {
		return pullPlace + id.String()
	}
	u, err := url.Parse(masked)
	if err != nil {
		return "your server"
	}
	const longest = 120
	place := []rune(u.Host + strings.TrimSuffix(cmp.Or(u.RawPath, u.EscapedPath()), "/"))
	if len(place) > longest {
		return string(place[:longest]) + "…"
	}
	return string(place)
}

func sentences(first, second string) string { return strings.TrimSpace(first + " " + second) }

func moment(t time.Time) string { return t.UTC().Format("2 January at 15:04 UTC") }
