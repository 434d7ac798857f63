// Package cause names what went wrong with an attempt. The names are stored,
// logged and filtered by, and this is the one place that puts them into words.
package cause

import (
	"strconv"
	"strings"
)

// Cause is why an attempt failed. It is empty for a success.
type Cause string

// The causes of an attempt that got no valid answer.
const (
	Timeout              Cause = "timeout"
	NoSuchHost           Cause = "dns"
	ConnectionRefused    Cause = "connection_refused"
	ConnectionFailed     Cause = "connection_failed"
	ConnectionBroken     Cause = "connection_broken"
	InvalidAnswer        Cause = "invalid_answer"
	CertificateExpired   Cause = "certificate_expired"
	CertificateUntrusted Cause = "certificate_untrusted"
	CertificateWrongHost Cause = "certificate_wrong_host"
	TLS                  Cause = "tls"
	BlockedAddress       Cause = "blocked_address"
	Interrupted          Cause = "interrupted" // by us: the node was stopping or had lost its lease
)

// The causes of an attempt that the receiver turned away for its client certificate.
const (
	ClientCertificateRequired Cause = "client_certificate_required"
	ClientCertificateRejected Cause = "client_certificate_rejected"
)

// The causes of an attempt that could not be prepared.
const (
	TokenFailed     Cause = "token_failed"
	TransformFailed Cause = "transform_failed"
)

// The causes of a pull's failed attempt.
const (
	Nacked       Cause = "nacked"
	LeaseExpired Cause = "lease_expired"
)

// OfStatus is the cause of an attempt that was answered with a failure.
func OfStatus(code int) Cause { return Cause("http_" + strconv.Itoa(code)) }

// Status returns the HTTP status behind the cause, or 0.
func (c Cause) Status() int {
	code, _ := strconv.Atoi(strings.TrimPrefix(string(c), "http_"))
	return code
}

var phrases = map[Cause]string{
	Timeout:              "timeout: the receiver did not answer in time",
	NoSuchHost:           "the host name could not be resolved",
	ConnectionRefused:    "connection refused: nothing is listening at that address",
	ConnectionFailed:     "the connection could not be made",
	ConnectionBroken:     "the connection broke before a valid answer came",
	InvalidAnswer:        "the answer was not valid HTTP",
	CertificateExpired:   "the TLS certificate has expired or is not yet valid",
	CertificateUntrusted: "the TLS certificate is not signed by a trusted authority",
	CertificateWrongHost: "the TLS certificate is for another host name",
	TLS:                  "the TLS handshake failed",
	BlockedAddress:       "the address is not public and is not allowed, so nothing was sent",
	TokenFailed:          "no OAuth2 token could be had",
	TransformFailed:      "the transform or the format failed on this event, so nothing was sent",
	Nacked:               "the subscriber pulled it, and said that it could not take it",
	LeaseExpired:         "the subscriber pulled it, and did not acknowledge it in time",
	Interrupted:          "the request was cut short because the sending node was stopping or had lost the database",

	ClientCertificateRequired: "the receiver demands a client certificate, and the endpoint has none",
	ClientCertificateRejected: "the receiver rejected the endpoint's client certificate",
}

// Phrase says what happened, in a few plain words.
func (c Cause) Phrase() string {
	if phrase, ok := phrases[c]; ok {
		return phrase
	}
	if code := c.Status(); code != 0 {
		return "the receiver answered " + strconv.Itoa(code)
	}
	return strings.ReplaceAll(string(c), "_", " ")
}
