package send

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/httptrace"
	"sync"
	"sync/atomic"
	"time"

	"example.com/postrider/internal/share/turns"
)

// uploadPatience is the longest that an early answer waits for the rest of the body to go out.
const uploadPatience = 2 * time.Second

// exchange is one request on one connection, and how far it got.
type exchange struct {
	conn     *connection
	response *http.Response // unless err is set
	err      error
	sent     bool // some of the request left this machine
	heard    bool // some of an answer came back
}

// post sends the request, on an idle connection if there is one. The receiver
// may have been closing that one just then, so if it breaks before any answer,
// the request goes once more, on a new connection. lost is then set if the
// first request may have arrived.
func (s *Sender) post(ctx context.Context, request Request, as *identity) (last exchange, lost bool) {
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, request.URL, bytes.NewReader(request.Body))
	if err != nil {
		return exchange{err: errBadURL}, false // err would quote the password
	}
	post.Header = request.Header
	if user := post.URL.User; user != nil && post.Header.Get("Authorization") == "" {
		password, _ := user.Password()
		post.SetBasicAuth(user.Username(), password)
	}
	to := routeTo(post.URL)
	to.identity = as
	if s.forwards(to) {
		if err := s.judgeForwarded(ctx, to); err != nil {
			return exchange{err: err}, false
		}
	}

	if conn := s.idle.take(to); conn != nil {
		first := s.exchange(conn, post)
		if first.err == nil || first.heard || ctx.Err() != nil {
			return first, false
		}
		lost = first.sent
		post.Body = io.NopCloser(bytes.NewReader(request.Body))
	}
	conn, err := s.connect(turns.For(ctx, request.Tenant), to)
	if err != nil {
		return exchange{conn: conn, err: err}, lost
	}
	return s.exchange(conn, post), lost
}

// exchange waits for the answer's headers. After an error the connection is closed.
func (s *Sender) exchange(conn *connection, post *http.Request) exchange {
	var begun, heard atomic.Bool
	uploaded := make(chan struct{})
	endUpload := sync.OnceFunc(func() { close(uploaded) })
	trace := &httptrace.ClientTrace{
		WroteHeaders: func() { begun.Store(true) },
		WroteRequest: func(httptrace.WroteRequestInfo) { endUpload() },
		GotFirstResponseByte: func() {
			heard.Store(true)
			awaitUpload(post.Context(), uploaded)
		},
	}
	before := conn.socket.written.Load()
	response, err := conn.client.RoundTrip(post.WithContext(httptrace.WithClientTrace(post.Context(), trace))) //nolint:bodyclose // Send does
	if err == nil && s.forwards(conn.route) && response.StatusCode == http.StatusProxyAuthRequired {
		_ = response.Body.Close()
		conn.close()
		return exchange{err: errProxyCredentials, heard: true}
	}
	if err != nil {
		conn.close()
	}
	sent := begun.Load() && conn.socket.written.Load() > before
	return exchange{conn: conn, response: response, err: err, sent: sent || heard.Load(), heard: heard.Load()}
}

// awaitUpload holds an early answer back. Some receivers answer first and read
// afterwards, and net/http would cut the body short once it had their answer.
func awaitUpload(ctx context.Context, uploaded <-chan struct{}) {
	select {
	case <-uploaded:
		return
	default:
	}
	deadline, _ := ctx.Deadline()
	select {
	case <-uploaded:
	case <-ctx.Done():
	case <-time.After(min(uploadPatience, time.Until(deadline)/2)):
	}
}
