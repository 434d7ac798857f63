package send

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"slices"
	"strings"
	"syscall"
	"time"

	"example.com/postrider/internal/values/cause"
)

var errBadURL = errors.New("the URL cannot be parsed")

// explain names the cause of a request that got no valid answer, and words it.
func explain(lane, attempt context.Context, failed exchange, timeout time.Duration) (cause.Cause, string) {
	switch {
	case lane.Err() != nil:
		return cause.Interrupted, cause.Interrupted.Phrase()
	case attempt.Err() != nil:
		return cause.Timeout, fmt.Sprintf("%s (%v)", cause.Timeout.Phrase(), timeout)
	case strings.Contains(failed.err.Error(), "response headers exceeded"): // net/http has no type for it
		return cause.InvalidAnswer, cause.InvalidAnswer.Phrase() + " (its headers had not ended after 64 KiB)"
	}
	found, detail := classify(failed.err)
	if found == cause.ConnectionBroken && failed.heard && !hungUp(failed.err) {
		found = cause.InvalidAnswer
	}
	return found, storable(fmt.Sprintf("%s (%s)", found.Phrase(), detail), 500)
}

// shortageIn says what this node has run out of, if that caused err.
func shortageIn(err error) string {
	if err == nil {
		return ""
	}
	lookup, inLookup := errors.AsType[*net.DNSError](err)
	lacks := func(errno syscall.Errno) bool {
		return errors.Is(err, errno) || inLookup && strings.HasSuffix(lookup.Err, errno.Error()) // a DNSError keeps only the text
	}
	switch {
	case lacks(syscall.EMFILE), lacks(syscall.ENFILE):
		return "this node has run out of open files"
	case lacks(syscall.ENOMEM), lacks(syscall.ENOBUFS):
		return "this node has run out of memory for sockets"
	default:
		return ""
	}
}

func hungUp(err error) bool {
	_, network := errors.AsType[*net.OpError](err)
	return network || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}

// withoutAddresses words an error for subscribers to read. It leaves out both ends
// of the connection. It also ends where net/http begins to quote the answer, which
// could be an echo of a secret or of a payload that is later erased.
func withoutAddresses(err error) string {
	if operation, ok := errors.AsType[*net.OpError](err); ok {
		return withoutAddresses(operation.Err)
	}
	if address, ok := errors.AsType[*net.AddrError](err); ok {
		return address.Err
	}
	text, _, _ := strings.Cut(err.Error(), `"`)
	return strings.TrimRight(strings.TrimPrefix(text, "net/http: HTTP/1.x transport connection broken: "), ": [")
}

func classify(err error) (found cause.Cause, detail string) {
	if blocked, ok := errors.AsType[blockedError](err); ok {
		return cause.BlockedAddress, blocked.Error()
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return cause.NoSuchHost, fmt.Sprintf("DNS lookup of %s: %s", lookup.Name, explainLookup(lookup))
	}
	if certificate, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return classifyCertificate(certificate.Err), certificate.Err.Error()
	}
	found, detail = cause.ConnectionBroken, withoutAddresses(err)
	if operation, ok := errors.AsType[*net.OpError](err); ok && operation.Op == "dial" {
		return classifyDial(err), detail
	}
	switch {
	case errors.Is(err, syscall.ETIMEDOUT):
		found = cause.Timeout
	case strings.Contains(detail, "tls: "):
		found = cause.TLS
	}
	return found, detail
}

func classifyDial(err error) cause.Cause {
	switch network, _ := errors.AsType[net.Error](err); {
	case errors.Is(err, syscall.ECONNREFUSED):
		return cause.ConnectionRefused
	case network != nil && network.Timeout():
		return cause.Timeout
	default:
		return cause.ConnectionFailed
	}
}

// explainLookup quotes nothing of the error, whose text can name our DNS
// server and our own address. Those are no subscriber's business.
func explainLookup(lookup *net.DNSError) string {
	switch {
	case lookup.IsNotFound:
		return "no such host"
	case lookup.IsTimeout:
		return "no answer in time"
	default:
		return "the DNS server failed"
	}
}

func classifyCertificate(err error) cause.Cause {
	if invalid, ok := errors.AsType[x509.CertificateInvalidError](err); ok && invalid.Reason == x509.Expired {
		return cause.CertificateExpired
	}
	if _, ok := errors.AsType[x509.HostnameError](err); ok {
		return cause.CertificateWrongHost
	}
	return cause.CertificateUntrusted
}

func explainRedirect(response *http.Response) string {
	location := response.Header.Get("Location")
	if response.StatusCode/100 != 3 || location == "" {
		return ""
	}
	return "redirects are never followed; this one points to " + storable(location, 500)
}

// keepHeaders returns about 8 KiB of an answer's headers. Cookies are
// credentials, and are masked.
func keepHeaders(header http.Header) map[string]string {
	kept, room := make(map[string]string, len(header)), 8<<10
	for _, name := range slices.Sorted(maps.Keys(header)) {
		value := storable(strings.Join(header[name], ", "), 1024)
		if name == "Set-Cookie" {
			value = "****"
		}
		if size := len(name) + len(value); size <= room {
			kept[name], room = value, room-size
		}
	}
	return kept
}

// storable makes a receiver's bytes fit a text column.
func storable(text string, limit int) string {
	return strings.ToValidUTF8(strings.ReplaceAll(text[:min(len(text), limit)], "\x00", ""), "\uFFFD")
}
