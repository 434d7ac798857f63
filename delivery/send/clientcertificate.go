package send

import (
	"bytes"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"example.com/postrider/internal/values/cause"
)

// tlsConfig is for one connection, which it tells if the server asks for a certificate.
func (s *Sender) tlsConfig(conn *connection, protocol string) *tls.Config {
	config := &tls.Config{
		RootCAs:            s.config.RootCAs,
		ClientSessionCache: s.sessions,
		NextProtos:         []string{protocol},
		// IIS and Apache renegotiate to ask for a client certificate, even an optional one.
		Renegotiation: tls.RenegotiateFreelyAsClient,
		// Left to itself, crypto/tls holds back a certificate whose issuer the server does not name.
		GetClientCertificate: func(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
			conn.askedForCertificate.Store(true)
			return conn.route.certificate(), nil
		},
	}
	if own := conn.route.identity; own != nil {
		config.RootCAs, config.ClientSessionCache = own.roots(), own.sessions
	}
	return config
}

// certificate is empty if the route has none to present.
func (to route) certificate() *tls.Certificate {
	if to.identity == nil {
		return &tls.Certificate{}
	}
	return to.identity.certificate()
}

// certificateAlerts are what a server ends a handshake with, when it has asked for a certificate and is not content.
var certificateAlerts = []string{
	"certificate required", "bad certificate", "unsupported certificate", "revoked certificate", "expired certificate",
	"unknown certificate", "unknown certificate authority", "access denied", "error decrypting message", "handshake failure",
}

// certificateAlert returns the alert with which the server refused the connection's certificate or the lack of one, if it did.
func (c *connection) certificateAlert(err error) string {
	if c == nil || !c.askedForCertificate.Load() {
		return ""
	}
	// In TLS 1.3 the alert comes after the handshake, and can end the connection before the request is on it.
	if c.client != nil {
		err = errors.Join(err, c.client.Err())
	}
	for line := range strings.Lines(err.Error()) {
		if _, alert, _ := strings.Cut(strings.TrimSpace(line), "remote error: tls: "); slices.Contains(certificateAlerts, alert) {
			return alert
		}
	}
	return ""
}

// nginx completes the handshake, and then answers 400 with one of these pages.
var certificatePages = []string{"No required SSL certificate was sent", "The SSL certificate error"}

// readCertificateRefusal turns an answer that refuses the client certificate into that failure. As a
// 400 it would be a dead letter, though it says nothing about the webhook.
func readCertificateRefusal(conn *connection, result *Result) {
	if result.Status/100 != 4 || conn.route.scheme != "https" {
		return
	}
	const nginxCertificateError, nginxNoCertificate = 495, 496
	onPage := func(text string) bool { return bytes.Contains(result.Body, []byte("<title>400 "+text)) }
	switch status := result.Status; {
	case status == nginxCertificateError, status == nginxNoCertificate, status == http.StatusBadRequest && slices.ContainsFunc(certificatePages, onPage):
		result.Failure, result.Error = explainRefusal(conn.route, fmt.Sprint("it answered ", status))
		result.Status = 0
	case status <= http.StatusForbidden && conn.askedForCertificate.Load() && conn.route.certificate().Leaf == nil:
		result.Error = "the server asked for a client certificate, and the endpoint has none"
	}
}

func explainRefusal(to route, detail string) (cause.Cause, string) {
	found, presented := cause.ClientCertificateRejected, to.certificate().Leaf
	if presented == nil {
		found = cause.ClientCertificateRequired
	} else if time.Now().After(presented.NotAfter) {
		detail += "; it expired on " + presented.NotAfter.UTC().Format("2 January 2006")
	}
	return found, fmt.Sprintf("%s (%s)", found.Phrase(), detail)
}
