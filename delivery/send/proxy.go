package send

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
)

// The egress proxy is the operator's own, so the guard does not judge it; the
// targets are looked up and judged here. An https target is tunnelled to the very
// address that was judged. An http one has to be asked for by name, and the proxy
// looks that up again.

// errProxyCredentials is our fault, so it makes no dead letter. The request went no further.
var errProxyCredentials = proxyFailure(errors.New("it refused our credentials"))

// forwards reports whether the route's requests are handed to the proxy to make.
func (s *Sender) forwards(to route) bool { return s.config.Proxy != nil && to.scheme == "http" }

// judgeForwarded runs for each request, since the proxy may look the name up for
// each. It may pick any of the addresses, so all must be allowed.
func (s *Sender) judgeForwarded(ctx context.Context, to route) error {
	addresses, err := s.lookUp(ctx, to.host)
	if slices.ContainsFunc(addresses, s.config.Guard.blocks) {
		return blockedError{to.host}
	}
	return err
}

// proxyFailure reads as a connection that could not be made, which is retried.
// Subscribers read it, so it does not say where the proxy is.
func proxyFailure(err error) error {
	detail := withoutAddresses(err)
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		detail = explainLookup(lookup)
	}
	if certificate, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		detail = classifyCertificate(certificate.Err).Phrase()
	}
	return &net.OpError{Op: "dial", Err: errors.New("the egress proxy failed: " + detail)}
}

func (s *Sender) dialProxy(ctx context.Context) (net.Conn, error) {
	proxy := routeTo(s.config.Proxy)
	addresses, err := s.lookUp(ctx, proxy.host)
	if err != nil {
		return nil, proxyFailure(err)
	}
	conn, err := s.dialFirst(ctx, addresses, proxy.port, dialTCP)
	if err != nil {
		return nil, proxyFailure(err)
	}
	if proxy.scheme == "http" {
		return conn, nil
	}
	secure := tls.Client(conn, &tls.Config{ServerName: proxy.host, RootCAs: s.config.RootCAs})
	if err := secure.HandshakeContext(ctx); err != nil {
		_ = conn.Close()
		return nil, proxyFailure(err)
	}
	return secure, nil
}

// tunnel connects to an address through the proxy.
func (s *Sender) tunnel(ctx context.Context, address string) (net.Conn, error) {
	conn, err := s.dialProxy(ctx)
	if err != nil {
		return nil, err
	}
	stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
	err = s.askForTunnel(conn, address)
	if !stop() {
		return nil, ctx.Err()
	}
	if err != nil {
		_ = conn.Close()
		return nil, proxyFailure(err)
	}
	return conn, nil
}

func (s *Sender) askForTunnel(conn net.Conn, target string) error {
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: target}, Host: target, Header: http.Header{"User-Agent": {s.config.UserAgent}}}
	if user := s.config.Proxy.User; user != nil {
		password, _ := user.Password()
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	if err := request.Write(conn); err != nil {
		return err
	}
	// The buffer can be dropped, as a TLS server says nothing until it is spoken to.
	response, err := http.ReadResponse(bufio.NewReader(io.LimitReader(conn, maxHeaderBytes)), request) //nolint:bodyclose // its body is the tunnel
	if err != nil {
		return err
	}
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("it answered %d", response.StatusCode)
	}
	return nil
}
