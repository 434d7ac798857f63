package send

import (
	"cmp"
	"context"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"golang.org/x/net/idna"
)

// route is everything that decides how a connection is made. Requests share
// connections only if their routes are equal.
type route struct {
	scheme, host, port string
	identity           *identity // nil unless the endpoint has TLS settings
}

func routeTo(target *url.URL) route {
	to := route{scheme: target.Scheme, host: target.Hostname(), port: cmp.Or(target.Port(), defaultPorts[target.Scheme])}
	if utf8.RuneCountInString(to.host) < len(to.host) {
		if ascii, err := idna.Lookup.ToASCII(to.host); err == nil {
			to.host = ascii
		}
	}
	return to
}

var defaultPorts = map[string]string{"http": "80", "https": "443"}

// connection carries one request at a time, even over HTTP/2, so that an
// endpoint that hangs cannot hold up another on the same host.
type connection struct {
	client  *http.ClientConn
	socket  *socket
	route   route
	expires time.Time // no request starts on it after this

	askedForCertificate atomic.Bool
}

func (c *connection) usable() bool {
	return c.client.Available() > 0 && !c.socket.broken.Load() && time.Now().Before(c.expires)
}

func (c *connection) close() { _ = c.client.Close() }

// socket hides failed writes. A receiver may answer and hang up without reading
// the whole body, and net/http would report the write's failure and drop the
// answer. The read that follows gives the answer if there is one, or else the error.
type socket struct {
	net.Conn
	written atomic.Int64
	broken  atomic.Bool
}

func (s *socket) Write(data []byte) (int, error) {
	if !s.broken.Load() {
		n, err := s.Conn.Write(data)
		s.written.Add(int64(n))
		s.broken.Store(err != nil)
	}
	return len(data), nil
}

// connect makes a new connection. It speaks HTTP/2 only to a receiver that
// refuses HTTP/1.1, as many that offer both cannot serve every path over HTTP/2.
// After a failed handshake it returns the closed connection too, which knows how far it got.
func (s *Sender) connect(ctx context.Context, to route) (*connection, error) {
	conn, err := s.connectWith(ctx, to, "http/1.1")
	if err != nil && strings.HasSuffix(err.Error(), "tls: no application protocol") { // crypto/tls has no type for it
		return s.connectWith(ctx, to, "h2")
	}
	return conn, err
}

func (s *Sender) connectWith(ctx context.Context, to route, protocol string) (*connection, error) {
	// Connections that were made together do not all end together.
	lifetime := s.config.ConnectionLifetime
	conn := &connection{route: to, expires: time.Now().Add(lifetime - rand.N(lifetime/4+1))}
	dialled, err := s.dial(ctx, to)
	if err != nil {
		return nil, err
	}
	conn.socket = &socket{Conn: dialled}

	transport := &http.Transport{
		DialContext:            func(context.Context, string, string) (net.Conn, error) { return conn.socket, nil },
		TLSClientConfig:        s.tlsConfig(conn, protocol),
		ForceAttemptHTTP2:      protocol == "h2",
		DisableCompression:     true,
		MaxResponseHeaderBytes: maxHeaderBytes,
	}
	if s.forwards(to) {
		// dial has made any TLS to the proxy already.
		transport.Proxy = http.ProxyURL(&url.URL{Scheme: "http", Host: s.config.Proxy.Host, User: s.config.Proxy.User})
	}
	if conn.client, err = transport.NewClientConn(ctx, to.scheme, net.JoinHostPort(to.host, to.port)); err != nil {
		_ = dialled.Close()
		return conn, err
	}
	return conn, nil
}
