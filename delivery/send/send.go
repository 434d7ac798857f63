// Package send signs a webhook and puts it on the wire, through the address
// guard. Whatever the receiver does, it returns a result that can be stored.
package send

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"sync/atomic"
	"time"

	"example.com/postrider/delivery/policy"
)

const (
	keptBody    = 4 << 10
	drainedBody = 64 << 10 // a body up to this long is read out, to keep the connection
	// bodyPatience is how long a body may take once the status has decided the matter.
	bodyPatience   = 500 * time.Millisecond
	maxHeaderBytes = 64 << 10
)

// Config describes a sender.
type Config struct {
	UserAgent string
	Namespace string // leads the idempotency key
	Guard     Guard
	Proxy     *url.URL       // nil for none
	Resolver  *net.Resolver  // nil for the system's
	RootCAs   *x509.CertPool // nil for the system's
}

// Sender holds the node's connections to receivers.
type Sender struct {
	config    Config
	transport transport
}

type transport interface {
	http.RoundTripper
	CloseIdleConnections()
}

// New returns a sender. It ignores the proxy variables of the environment.
func New(config Config) *Sender {
	if config.Proxy != nil {
		return &Sender{config: config, transport: newProxied(config)}
	}
	return &Sender{config: config, transport: newTransport(config, func(ctx context.Context, network, host string) (net.Conn, error) {
		return config.Guard.dial(ctx, config.Resolver, network, host)
	})}
}

func newTransport(config Config, dial func(ctx context.Context, network, host string) (net.Conn, error)) *http.Transport {
	return &http.Transport{
		DialContext:            dial,
		TLSClientConfig:        &tls.Config{RootCAs: config.RootCAs, ClientSessionCache: tls.NewLRUClientSessionCache(1024)},
		TLSHandshakeTimeout:    time.Minute,
		ForceAttemptHTTP2:      true,
		HTTP2:                  &http.HTTP2Config{SendPingTimeout: 15 * time.Second, PingTimeout: 10 * time.Second},
		DisableCompression:     true,
		MaxResponseHeaderBytes: maxHeaderBytes,
		MaxIdleConns:           2048,
		MaxIdleConnsPerHost:    1024, // many endpoints can share one host
		IdleConnTimeout:        30 * time.Second,
	}
}

// Close drops the idle connections.
func (s *Sender) Close() { s.transport.CloseIdleConnections() }

// Result is what came of a request.
type Result struct {
	policy.Answer
	Error    string // in plain words, when the status does not say it all
	Header   map[string]string
	Body     []byte // the first 4 KiB
	Duration time.Duration
}

// Send makes one attempt. Redirects are never followed. Because the request
// carries X-Idempotency-Key, net/http sends it again by itself when a reused
// connection turns out to be closed, so one attempt can be two requests.
func (s *Sender) Send(ctx context.Context, request Request) Result {
	started := time.Now()
	// A little extra, so that requests which hung together do not all end, and start again, in one burst.
	exchange, cancel := context.WithTimeout(ctx, request.Timeout+rand.N(min(request.Timeout/20, time.Second)+1))
	defer cancel()
	var sent atomic.Int32
	trace := &httptrace.ClientTrace{WroteHeaders: func() { sent.Add(1) }}

	var result Result
	response, err := s.roundTrip(httptrace.WithClientTrace(exchange, trace), request)
	if err != nil {
		result.Failure, result.Error = explain(ctx, exchange, err, request.Timeout)
		result.Unanswered = sent.Load() > 0 && !errors.Is(err, errProxyCredentials)
	} else {
		result.Status, result.RetryAfter = response.StatusCode, response.Header.Get("Retry-After")
		result.Unanswered = sent.Load() > 1
		result.Header, result.Error = keepHeaders(response.Header), explainRedirect(response)
		result.Body = readBody(response, cancel)
		_ = response.Body.Close()
	}
	result.Duration = time.Since(started)
	return result
}

func (s *Sender) roundTrip(ctx context.Context, request Request) (*http.Response, error) {
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, request.URL, bytes.NewReader(request.Body))
	if err != nil {
		return nil, errBadURL // err would quote the password
	}
	post.Header = request.Header
	if user := post.URL.User; user != nil && post.Header.Get("Authorization") == "" {
		password, _ := user.Password()
		post.SetBasicAuth(user.Username(), password)
	}
	return s.transport.RoundTrip(post)
}

// readBody keeps the start of the body. Failing to read it changes nothing.
func readBody(response *http.Response, cutOff func()) []byte {
	// The body of a 101 is the bare connection, which no context can interrupt.
	if response.Body == http.NoBody || response.StatusCode == http.StatusSwitchingProtocols {
		return nil
	}
	defer time.AfterFunc(bodyPatience, cutOff).Stop()
	body, err := io.ReadAll(io.LimitReader(response.Body, keptBody))
	if err == nil && len(body) == keptBody {
		_, _ = io.CopyN(io.Discard, response.Body, drainedBody)
	}
	return body
}
