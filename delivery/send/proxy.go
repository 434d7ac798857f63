package send

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"time"

	"golang.org/x/net/idna"
)

// proxied sends through an egress proxy. The proxy is the operator's own, so
// the guard does not judge it; the targets are looked up and judged here.
//
// An https target is tunnelled to the very address that was judged. An http one
// has to be asked for by name, and the proxy looks that up again.
type proxied struct {
	config         Config
	tunnels, plain *http.Transport
}

// errProxyCredentials is our fault, so it makes no dead letter. The request went no further.
var errProxyCredentials = proxyFailure(errors.New("it refused our credentials"))

func newProxied(config Config) *proxied {
	p := &proxied{config: config}
	p.tunnels = newTransport(config, p.tunnel)
	p.plain = newTransport(config, func(ctx context.Context, _, _ string) (net.Conn, error) { return p.connect(ctx) })
	// connect has made any TLS to the proxy already.
	p.plain.Proxy = http.ProxyURL(&url.URL{Scheme: "http", Host: config.Proxy.Host, User: config.Proxy.User})
	return p
}

func (p *proxied) CloseIdleConnections() {
	p.tunnels.CloseIdleConnections()
	p.plain.CloseIdleConnections()
}

func (p *proxied) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Scheme == "https" {
		return p.tunnels.RoundTrip(request)
	}
	// The proxy may pick any of the addresses, so all must be allowed.
	addresses, err := p.lookUp(request.Context(), request.URL.Hostname())
	if err != nil {
		return nil, err
	}
	if at := slices.IndexFunc(addresses, p.blocks); at >= 0 {
		return nil, blockedError{addresses[at]}
	}
	response, err := p.plain.RoundTrip(request)
	if wrapped, ok := errors.AsType[*net.OpError](err); ok && wrapped.Op == "proxyconnect" {
		return nil, wrapped.Err
	}
	if err == nil && response.StatusCode == http.StatusProxyAuthRequired {
		_ = response.Body.Close()
		return nil, errProxyCredentials
	}
	return response, err
}

func (p *proxied) blocks(address netip.Addr) bool { return !p.config.Guard.Allows(address) }

func (p *proxied) lookUp(ctx context.Context, host string) ([]netip.Addr, error) {
	if ascii, err := idna.Lookup.ToASCII(host); err == nil {
		host = ascii
	}
	return p.config.Resolver.LookupNetIP(ctx, "ip", host)
}

// proxyFailure reads as a connection that could not be made, which is retried.
func proxyFailure(err error) error {
	if operation, ok := errors.AsType[*net.OpError](err); ok {
		err = operation.Err // without the proxy's address
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		err = errors.New(explainLookup(lookup))
	}
	return &net.OpError{Op: "dial", Err: errors.New("the egress proxy failed: " + err.Error())}
}

func (p *proxied) connect(ctx context.Context) (conn net.Conn, err error) {
	proxy := p.config.Proxy
	address := net.JoinHostPort(proxy.Hostname(), cmp.Or(proxy.Port(), proxy.Scheme))
	dialer := &net.Dialer{Timeout: time.Minute, Resolver: p.config.Resolver}
	if proxy.Scheme == "https" {
		conn, err = (&tls.Dialer{NetDialer: dialer, Config: &tls.Config{RootCAs: p.config.RootCAs}}).DialContext(ctx, "tcp", address)
	} else {
		conn, err = dialer.DialContext(ctx, "tcp", address)
	}
	if err != nil {
		return nil, proxyFailure(err)
	}
	return conn, nil
}

func (p *proxied) tunnel(ctx context.Context, _, target string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(target)
	if err != nil {
		return nil, err
	}
	addresses, err := p.lookUp(ctx, host)
	if err != nil {
		return nil, err
	}
	err = blockedError{addresses[0]}
	for _, address := range slices.DeleteFunc(addresses, p.blocks) {
		var conn net.Conn
		if conn, err = p.connect(ctx); err != nil {
			return nil, err
		}
		if err = p.askForTunnel(conn, net.JoinHostPort(address.Unmap().String(), port)); err == nil {
			return conn, nil
		}
		_ = conn.Close()
		err = proxyFailure(err)
	}
	return nil, err
}

func (p *proxied) askForTunnel(conn net.Conn, target string) error {
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: target}, Host: target, Header: http.Header{"User-Agent": {p.config.UserAgent}}}
	if user := p.config.Proxy.User; user != nil {
		password, _ := user.Password()
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	if err := errors.Join(conn.SetDeadline(time.Now().Add(30*time.Second)), request.Write(conn)); err != nil {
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
	return conn.SetDeadline(time.Time{})
}
