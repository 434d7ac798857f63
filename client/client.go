// Package client calls a Postrider server: it publishes events, and manages
// endpoints, deliveries, pauses, tenants, event types and API keys. With a pull token
// as its key, it fetches a pull endpoint's webhooks. It needs only the standard library.
//
// # Retries
//
// A call that is safe to repeat is sent again, unchanged, after a network error
// or a 429, 502, 503 or 504. Publishing is safe because of its idempotency key:
// if the server stored the event and the answer was lost, the retry finds it.
//
// A call that would act twice, such as [Client.CreateEndpoint], says so. It is
// sent again only when it cannot have acted: after a 429, or when no connection
// was made. Any other answer, 401 and 403 among them, ends a call at once.
//
// # Errors
//
// A refusal is an [*Error], and a request with no answer a [*NetworkError].
// Test for a kind with [errors.Is] and [ErrUnavailable], [ErrKeyReused] and so on.
package client

import (
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"
)

// requestTimeout outlasts the 30 seconds after which the server answers 503.
const requestTimeout = 45 * time.Second

// Client is safe for concurrent use. Make one and keep it, to reuse connections.
type Client struct {
	baseURL string
	key     string
	http    http.Client
	retry   Retry
}

// Option changes how a Client works.
type Option func(*Client)

// WithHTTPClient sends requests with a copy of h. Its Timeout bounds each try,
// and is 45 seconds by default. Redirects are never followed.
func WithHTTPClient(h *http.Client) Option { return func(c *Client) { c.http = *h } }

// WithRetry changes how long calls keep trying.
func WithRetry(retry Retry) Option { return func(c *Client) { c.retry = retry } }

// New returns a client of the server at baseURL, such as "http://127.0.0.1:8080".
// It sends nothing yet.
func New(baseURL, apiKey string, options ...Option) (*Client, error) {
	base, err := url.Parse(strings.TrimSpace(baseURL))
	if err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Host == "" || base.User != nil || base.RawQuery != "" || base.Fragment != "" {
		return nil, errors.New("the server's URL must look like http://127.0.0.1:8080, with no password or query")
	}
	apiKey = strings.TrimSpace(apiKey)
	if apiKey == "" || strings.ContainsFunc(apiKey, unicode.IsControl) {
		return nil, errors.New("the API key must be one line of text, and not empty")
	}
	c := &Client{
		baseURL: strings.TrimSuffix(strings.TrimRight(base.String(), "/"), "/v1"),
		key:     apiKey,
		http:    http.Client{Transport: newTransport(), Timeout: requestTimeout},
	}
	for _, option := range options {
		option(c)
	}
	// A redirect turns a POST into a GET, whose 200 would pass for a stored event.
	c.http.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return c, nil
}

func newTransport() http.RoundTripper {
	standard, ok := http.DefaultTransport.(*http.Transport)
	if !ok {
		return http.DefaultTransport
	}
	transport := standard.Clone()
	transport.MaxIdleConnsPerHost = transport.MaxIdleConns // with the default of 2, parallel publishers keep redialling
	return transport
}

// CloseIdleConnections closes the connections that are kept for reuse.
func (c *Client) CloseIdleConnections() { c.http.CloseIdleConnections() }
