package svix

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"example.com/postrider/client"
)

const (
	// userAgent makes Postrider's audit log tell an import's writes from everybody else's.
	userAgent = "postrider-import"
	// maxAnswer is far above any real answer, and stops an endless one.
	maxAnswer = 256 << 20
	// maxRetryAfter is the longest wait that a server may ask for before the import stops.
	maxRetryAfter = 15 * time.Minute
)

// Server is either end of an import. Both speak Svix's API.
type Server struct {
	// Retries is how often a call is tried again after a failure that may pass.
	Retries int
	// Notify is told of each wait, by any goroutine.
	Notify func(err error, wait time.Duration)

	name, base, token string
	http              *http.Client

	mutex sync.Mutex
	// heldUntil holds back every call, as a 429 is meant for them all.
	heldUntil time.Time
}

// NewServer sends nothing yet. The name stands in its errors.
func NewServer(name, address, token string) (*Server, error) {
	base, err := url.Parse(strings.TrimSpace(address))
	if err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Host == "" || base.User != nil || base.RawQuery != "" || base.Fragment != "" {
		return nil, fmt.Errorf("%s's URL must start with https:// or http://, and have no password or query", name)
	}
	if token = strings.TrimSpace(token); token == "" || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' || r == '"' }) {
		return nil, fmt.Errorf("%s's token must stand alone: one word, with no quotes and no second line", name)
	}
	root := strings.TrimRight(base.String(), "/")
	if root = strings.TrimSuffix(root, "/api/v1"); base.Path != "" {
		root = strings.TrimSuffix(root, "/v1")
	}
	transport := &http.Transport{Proxy: http.ProxyFromEnvironment, MaxIdleConnsPerHost: workers}
	return &Server{name: name, base: root, token: token, http: &http.Client{
		Transport: transport,
		Timeout:   45 * time.Second,
		// The token goes to the address that was given, and to no other.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// SameAddress reports whether two servers are plainly one.
func (s *Server) SameAddress(other *Server) bool { return strings.EqualFold(s.base, other.base) }

// Close closes the connections that are kept for reuse.
func (s *Server) Close() { s.http.CloseIdleConnections() }

// request is one call. Each that an import makes is safe to repeat.
type request struct {
	method, path string
	body         any
	ifMatch      string
	into         any          // receives the answer
	header       *http.Header // receives its headers
}

func get[T any](ctx context.Context, s *Server, path string) (value T, err error) {
	err = s.call(ctx, request{method: http.MethodGet, path: path, into: &value})
	return value, err
}

func (s *Server) post(ctx context.Context, path string, body any) error {
	return s.call(ctx, request{method: http.MethodPost, path: path, body: body})
}

func (s *Server) call(ctx context.Context, r request) error {
	delay := 200 * time.Millisecond
	for retries := 0; ; retries++ {
		if err := s.awaitTurn(ctx); err != nil {
			return err
		}
		err := s.try(ctx, r)
		if err == nil {
			return nil
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		err = fmt.Errorf("%s: %w", s.name, err)
		var asked time.Duration
		if refusal, ok := errors.AsType[*client.Error](err); ok {
			asked = refusal.RetryAfter
		}
		switch {
		case !mayPass(err) || retries == s.Retries:
			return err
		case asked > maxRetryAfter:
			return fmt.Errorf("%w, and asks for a wait of %v", err, asked)
		}
		s.hold(err, asked+delay-rand.N(delay/2))
		delay = min(2*delay, 30*time.Second)
	}
}

func mayPass(err error) bool {
	status := statusOf(err)
	return errors.Is(err, client.ErrUnavailable) || status == http.StatusRequestTimeout || status >= 500 && status != http.StatusNotImplemented
}

func (s *Server) hold(cause error, wait time.Duration) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	now := time.Now()
	if s.Notify != nil && !s.heldUntil.After(now) { // Calls that failed together are told of once.
		s.Notify(cause, wait)
	}
	if until := now.Add(wait); until.After(s.heldUntil) {
		s.heldUntil = until
	}
}

func (s *Server) awaitTurn(ctx context.Context) error {
	for {
		s.mutex.Lock()
		wait := time.Until(s.heldUntil)
		s.mutex.Unlock()
		if wait <= 0 {
			return ctx.Err()
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(wait):
		}
	}
}

func (s *Server) try(ctx context.Context, r request) error {
	var body bytes.Buffer
	if r.body != nil {
		encoder := json.NewEncoder(&body)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(r.body); err != nil {
			return err
		}
	}
	sent, err := http.NewRequestWithContext(ctx, r.method, s.base+r.path, &body)
	if err != nil {
		return err
	}
	sent.Header.Set("Authorization", "Bearer "+s.token)
	sent.Header.Set("User-Agent", userAgent)
	if r.body != nil {
		sent.Header.Set("Content-Type", "application/json")
	}
	if r.ifMatch != "" {
		sent.Header.Set("If-Match", r.ifMatch)
	}
	response, err := s.http.Do(sent)
	if err != nil {
		return &client.NetworkError{Err: err}
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	switch {
	case response.StatusCode/100 != 2:
		return s.refusalOf(response, answer)
	case err != nil:
		return &client.NetworkError{Err: err}
	case r.into != nil && json.Unmarshal(answer, r.into) != nil:
		return strangeAnswer(r.path) // The decoder's own error could quote a secret.
	}
	if r.header != nil {
		*r.header = response.Header
	}
	return nil
}
