package rig

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"

	"example.com/postrider/client"
)

// The bodies are the public client's, so that the rig has no list of fields of its own.
type (
	Endpoint       = client.Endpoint
	EndpointFields = client.EndpointSettings
	Event          = client.Event
	Published      = client.Receipt
	Delivery       = client.Delivery
)

const gzipMagic = "\x1f\x8b"

// Client calls the API. It never retries, so a test sees every refusal.
type Client struct {
	baseURL string
	key     string
	http    *http.Client
}

// NewClient returns a client that is safe for many goroutines.
func NewClient(baseURL, key string) *Client {
	transport := &http.Transport{MaxIdleConnsPerHost: 128}
	return &Client{baseURL: baseURL, key: key, http: &http.Client{Transport: transport, Timeout: time.Minute}}
}

// Close drops the client's idle connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// Ready returns nil when /readyz answers 200.
func (c *Client) Ready(ctx context.Context) error {
	return c.do(ctx, http.MethodGet, "/readyz", nil, nil)
}

// Problem is an answer outside 2xx.
type Problem struct {
	Status     int           `json:"-"`
	Code       string        `json:"code"`
	Detail     string        `json:"detail"`
	RetryAfter time.Duration `json:"-"`
}

func (p *Problem) Error() string {
	return fmt.Sprintf("status %d %s: %s", p.Status, p.Code, p.Detail)
}

func (c *Client) doJSON(ctx context.Context, method, path string, request, answer any) error {
	body, err := json.Marshal(request)
	if err != nil {
		return err
	}
	return c.do(ctx, method, path, body, answer)
}

// do decodes the answer into answer, unless that is nil.
func (c *Client) do(ctx context.Context, method, path string, body []byte, answer any) error {
	_, content, err := c.Call(ctx, method, path, body)
	if err != nil || answer == nil {
		return err
	}
	if err := json.Unmarshal(content, answer); err != nil {
		return fmt.Errorf("%s %s: %w", method, path, err)
	}
	return nil
}

// Call returns any route's answer as it came. One outside 2xx is a *Problem.
// A body that is gzipped is declared so.
func (c *Client) Call(ctx context.Context, method, path string, body []byte) (status int, content []byte, err error) {
	request, err := http.NewRequestWithContext(ctx, method, c.baseURL+path, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.key)
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	if bytes.HasPrefix(body, []byte(gzipMagic)) {
		request.Header.Set("Content-Encoding", "gzip")
	}
	response, err := c.http.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer func() { _ = response.Body.Close() }()

	if content, err = io.ReadAll(response.Body); err == nil && response.StatusCode/100 != 2 {
		err = newProblem(response, content)
	}
	if err != nil {
		err = fmt.Errorf("%s %s: %w", method, path, err)
	}
	return response.StatusCode, content, err
}

func newProblem(response *http.Response, content []byte) *Problem {
	problem := &Problem{Status: response.StatusCode}
	if json.Unmarshal(content, problem) != nil || problem.Detail == "" {
		problem.Detail = string(bytes.TrimSpace(content))
	}
	if seconds, err := strconv.Atoi(response.Header.Get("Retry-After")); err == nil {
		problem.RetryAfter = time.Duration(seconds) * time.Second
	}
	return problem
}
