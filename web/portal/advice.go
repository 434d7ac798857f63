package portal

import (
	"net/http"

	"example.com/postrider/internal/values/cause"
)

// advice explains a failure to the people whose server it was.
type advice struct{ Title, Meaning, NextStep string }

const (
	thenResend = " Then send a test, and resend."
	readLogs   = "Look in your server's logs at the time of an attempt. Resend once it is fixed."
)

// advise returns nil for the empty cause.
func advise(failure cause.Cause) *advice {
	if failure == "" {
		return nil
	}
	a := &advice{Title: failure.Advise().Title}
	if status := failure.Status(); status != 0 {
		a.Meaning, a.NextStep = adviseOnStatus(status)
	} else {
		a.Meaning, a.NextStep = adviseOnCause(failure)
	}
	return a
}

func adviseOnCause(failure cause.Cause) (meaning, next string) {
	switch failure {
	case cause.Timeout:
		return "Your server did not answer before the endpoint's timeout. It may still have processed the webhook.",
			"Have your server answer first and do slow work afterwards." + thenResend
	case cause.NoSuchHost:
		return "The name in the URL does not lead to any server. It may be misspelt, or the domain may have expired.",
			"Check the URL's spelling and your DNS records." + thenResend
	case cause.ConnectionRefused:
		return "Your server exists, but nothing was listening for webhooks. The application was probably down.",
			"Check that your application is running." + thenResend
	case cause.ConnectionFailed:
		return "Your server could not be reached at all.",
			"Check that your server is up, and that no firewall keeps us out." + thenResend
	case cause.ConnectionBroken:
		return "Your server hung up before it answered. It may have crashed while it processed the webhook.", readLogs
	case cause.InvalidAnswer:
		return "Your server answered with something that is not valid HTTP. It may still have processed the webhook.",
			"Check the URL and its port, and that your server answers with a status from 200 to 599 and valid headers." + thenResend
	case cause.CertificateExpired:
		return "The HTTPS certificate of your server has expired, so nothing was sent to it.", "Renew the certificate." + thenResend
	case cause.CertificateUntrusted:
		return "Your server's HTTPS certificate is self-signed or incomplete, so nothing was sent to it.",
			"Install a certificate from a public authority, with its full chain, or add your own authority to the endpoint." + thenResend
	case cause.CertificateWrongHost:
		return "Your server's HTTPS certificate does not cover the name in the URL, so nothing was sent to it.",
			"Check the URL, or add its name to the certificate." + thenResend
	case cause.TLS:
		return "A secure connection could not be set up. Your server may speak plain HTTP on that port, or only an outdated TLS.",
			"Check the URL and its port." + thenResend
	case cause.ClientCertificateRequired:
		return "Your server takes requests only with a client certificate, and the endpoint has none.",
			"Add a client certificate and its key to the endpoint." + thenResend
	case cause.ClientCertificateRejected:
		return "Your server refused the endpoint's client certificate. It may have expired, or come from an authority that your server does not trust.",
			"Give the endpoint a current certificate with its full chain, or have your server trust this one." + thenResend
	case cause.TokenFailed:
		return "Your token server gave us no token, so the webhook could not be sent. It may be down, or the client secret may have expired.",
			"Read the attempt's error, and check the token URL, the client id, the client secret and the scopes." + thenResend
	case cause.TransformFailed:
		return "The endpoint's transform or format does not work on this event, so nothing was sent.",
			"Read the attempt's error, and mend the transform or choose another format. Then resend."
	case cause.Nacked:
		return "Your application pulled the webhook, and said that it could not take it.", "Look in its logs at the time of an attempt. Resend once it is fixed."
	case cause.LeaseExpired:
		return "Your application pulled the webhook, and did not acknowledge it in time. It may still have processed it.",
			"Acknowledge each webhook before its lease ends, or pull fewer or with a longer lease. Then resend."
	case cause.BlockedAddress:
		return "The URL leads to a private or internal address, which we do not call. Nothing was sent.",
			"Change the URL to one that can be reached from the internet." + thenResend
	case cause.Interrupted:
		return "We cut the request short because one of our own servers stopped.", "Nothing: it is sent again by itself."
	case "endpoint_disabled":
		return "These were waiting or were published while the endpoint was switched off.",
			"Once your server is ready, recover the endpoint. If our team switched it off, ask our support."
	case "endpoint_deleted":
		return "These were waiting when the endpoint was deleted, so they have nowhere to go.",
			"If a new endpoint replaces it, ask our support to send that one the events it never had."
	case "erased":
		return "The event's payload was erased before it could be sent.", "Nothing: there is nothing left to send."
	default:
		return "The delivery failed.", readLogs
	}
}

func adviseOnStatus(status int) (meaning, next string) {
	const checkAccess = "Check your signing secret, your firewall, and any password, header or OAuth2 settings on the endpoint." + thenResend
	switch {
	case status/100 == 3:
		return "Your server answered with a redirect. Webhooks never follow one.",
			"The attempt shows where it points. If that is right, make it the endpoint's URL." + thenResend
	case status == http.StatusUnauthorized:
		return "Your server refused our credentials or signature. You may be checking with an old or wrong secret.", checkAccess
	case status == http.StatusForbidden:
		return "Your server, or a firewall in front of it, refused us.", checkAccess
	case status == http.StatusNotFound, status == http.StatusMethodNotAllowed:
		return "Your server takes no webhooks at that path. The URL may be wrong, or a release may have moved it.",
			"Check the endpoint's URL." + thenResend
	case status == http.StatusGone:
		return "Your server said that this URL is gone for good, so the endpoint was disabled.", "If that was a mistake, recover the endpoint."
	case status == http.StatusRequestEntityTooLarge:
		return "The payload is larger than the server accepts.", "Raise your server's size limit, and resend."
	case status == http.StatusMisdirectedRequest:
		return "Your server said that it does not serve the host name in the URL.",
			"Check that the URL's host name leads to the right server, and that your server is set up for it." + thenResend
	case status == http.StatusTooManyRequests:
		return "Your server asked us to slow down.", "Resend at a pace that your server can take, or ask our support to set a rate limit."
	case status == http.StatusBadGateway, status == http.StatusServiceUnavailable, status == http.StatusGatewayTimeout:
		return "Your application was down, overloaded or too slow.", readLogs
	case status/100 == 4:
		return "Your server rejected the webhook itself.", readLogs
	default:
		return "Your application failed while it handled the webhook.", readLogs
	}
}
