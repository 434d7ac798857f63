package cause

import (
	"net/http"
	"strconv"
	"strings"
)

// Advice explains a cause to someone who is not an engineer.
type Advice struct {
	Title    string
	Meaning  string
	NextStep string
}

const thenResend = " Then test the endpoint and resend."

var advice = map[Cause]Advice{
	Timeout: {"No answer in time", "The customer's server did not answer before the endpoint's timeout. It may still have processed the webhook.",
		"Ask the customer whether their server is overloaded, and to answer first and do slow work afterwards." + thenResend},
	NoSuchHost: {"Host name not found", "The name in the URL does not lead to any server. It may be misspelt, or the domain may have expired.",
		"Check the URL with the customer." + thenResend},
	ConnectionRefused: {"Connection refused", "The server exists, but nothing was listening for webhooks. The application was probably down.",
		"Ask the customer whether it is running again." + thenResend},
	ConnectionFailed: {"Could not connect", "The customer's server could not be reached at all.",
		"Ask the customer whether it is up, and whether a firewall keeps us out." + thenResend},
	ConnectionBroken: {"Connection broke", "The server hung up before it answered. It may have crashed while it processed the webhook.",
		"Ask the customer to look in their logs at the time of the attempts." + thenResend},
	InvalidAnswer: {"Invalid answer", "The server answered with something that is not valid HTTP. It may still have processed the webhook.",
		"Check the URL and its port with the customer, and send them the attempt's error." + thenResend},
	CertificateExpired: {"Expired certificate", "The HTTPS certificate of the customer's server has expired, so nothing was sent to it.",
		"Ask the customer to renew the certificate." + thenResend},
	CertificateUntrusted: {"Untrusted certificate", "The server's HTTPS certificate is self-signed or incomplete, so nothing was sent to it.",
		"Ask the customer to install a certificate from a public authority, with its full chain, or to add their own authority to the endpoint." + thenResend},
	CertificateWrongHost: {"Certificate for another name", "The server's HTTPS certificate does not cover the name in the URL, so nothing was sent to it.",
		"Check the URL with the customer, or ask them to add the name to the certificate." + thenResend},
	TLS: {"HTTPS failed", "A secure connection could not be set up. The server may speak plain HTTP on that port, or only an outdated TLS.",
		"Check the URL and its port with the customer." + thenResend},
	ClientCertificateRequired: {"Client certificate needed", "The server takes requests only with a client certificate, and the endpoint has none.",
		"Ask the customer to add a client certificate and its key to the endpoint." + thenResend},
	ClientCertificateRejected: {"Client certificate rejected", "The server refused the endpoint's client certificate. It may have expired, or come from an authority that the server does not trust.",
		"Ask the customer to give the endpoint a current certificate with its full chain, or to have their server trust this one." + thenResend},
	TokenFailed: {"No OAuth2 token", "The customer's token server gave no token, so the webhook could not be sent. It may be down, or the client secret may have expired.",
		"Send the customer the attempt's error, and ask them to check the token URL, the client id, the client secret and the scopes." + thenResend},
	BlockedAddress: {"Private address", "The URL leads to a private or internal address, which Postrider does not call. Nothing was sent.",
		"Ask the customer for a public URL, or an operator to allow that network. Then resend."},
	TransformFailed: {"Transform failed", "The endpoint's transform or format does not work on this event, so nothing was sent.",
		"Read the attempt's error, and have the transform mended or another format chosen. Then resend."},
	Nacked: {"Turned down", "The customer's application pulled the webhook, and said that it could not take it.",
		"Ask the customer to look in their logs at the time of the attempts. Resend once it is fixed."},
	LeaseExpired: {"Not acknowledged", "The customer's application pulled the webhook, and did not acknowledge it in time. It may still have processed it.",
		"Ask the customer to acknowledge each webhook before its lease ends, or to pull fewer or with a longer lease. Then resend."},
	Interrupted: {"Interrupted by us", "Postrider cut the request short because one of its own servers stopped.",
		"Nothing: it is sent again by itself, and the attempt does not count against its retries."},
	"endpoint_disabled": {"Endpoint was disabled", "These were waiting or were published while the endpoint was switched off.",
		"Once the customer is ready, recover the endpoint. That enables it and sends what it is owed."},
	"endpoint_deleted": {"Endpoint was deleted", "These were waiting when the endpoint was deleted, so they have nowhere to go.",
		"If a new endpoint replaces it, recover that one and include the events it never had. Then discard these."},
	"erased": {"Payload was erased", "The event's payload was erased before it could be sent.", "Discard these: there is nothing left to send."},
}

// Advise returns the explanation and the next step for a cause.
func (c Cause) Advise() Advice {
	if known, ok := advice[c]; ok {
		return known
	}
	status := c.Status()
	if status == 0 {
		return Advice{c.Phrase(), "The delivery failed.", "Open one of the deliveries to see its attempts."}
	}
	meaning, next := adviseOnStatus(status)
	return Advice{strings.TrimSpace(strconv.Itoa(status) + " " + http.StatusText(status)), meaning, next}
}

func adviseOnStatus(status int) (meaning, next string) {
	switch {
	case status/100 == 3:
		return "The server answered with a redirect. Webhooks never follow one.",
			"The attempt shows where it points. If the customer confirms that address, have an admin make it the URL. Then resend."
	case status == http.StatusUnauthorized:
		return "The server refused our credentials or signature. The customer may be checking with an old or wrong secret.",
			"Ask the customer to check their signing secret, and any password, header or OAuth2 settings on the endpoint." + thenResend
	case status == http.StatusForbidden:
		return "The server, or a firewall in front of it, refused us.",
			"Ask the customer to check their firewall, bot protection and signing secret." + thenResend
	case status == http.StatusNotFound, status == http.StatusMethodNotAllowed:
		return "The server takes no webhooks at that path. The URL may be wrong, or a release may have moved it.",
			"Check the URL with the customer." + thenResend
	case status == http.StatusGone:
		return "The server said that this URL is gone for good, so the endpoint was disabled.",
			"If that was a mistake, recover the endpoint. If not, discard these."
	case status == http.StatusRequestEntityTooLarge:
		return "The payload is larger than the server accepts.", "Ask the customer to raise their size limit. Then resend."
	case status == http.StatusMisdirectedRequest:
		return "The server said that it does not serve the host name in the URL.",
			"Ask the customer to check that the name leads to the right server, and that the server is set up for it." + thenResend
	case status == http.StatusTooManyRequests:
		return "The server asked us to slow down.",
			"Agree a rate with the customer and have an admin set it as the rate limit. Then resend at that pace."
	case status == http.StatusBadGateway, status == http.StatusServiceUnavailable, status == http.StatusGatewayTimeout:
		return "The customer's application was down, overloaded or too slow.", "Ask the customer whether it is back." + thenResend
	case status/100 == 4:
		return "The server rejected the webhook itself.",
			"Read its answer in the attempt. If the payload is wrong, send a corrected copy; if their code is, resend once it is fixed."
	default:
		return "The customer's application failed while it handled the webhook.",
			"Send the customer its answer and the time of an attempt, so that they can find the error. Resend once it is fixed."
	}
}
