// Package send signs a webhook and puts it on the wire, through the address
// guard. Whatever the receiver does, it returns a result that can be stored.
package send

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"time"

	"example.com/postrider/delivery/policy"
	"example.com/postrider/internal/endpoints/shape"
	"example.com/postrider/internal/share/capacity"
	"example.com/postrider/internal/values/cause"
)

const (
	keptBody    = 4 << 10
	drainedBody = 64 << 10 // a body up to this long is read out, to keep the connection
	// bodyPatience is how long a body may take once the status has decided the matter.
	bodyPatience   = 500 * time.Millisecond
	maxHeaderBytes = 64 << 10
)

// bodyLimit says how much of an answer's body is kept, and how long that may take. Zero is all of the timeout.
type bodyLimit struct {
	size     int64
	patience time.Duration
}

var (
	webhookAnswer = bodyLimit{keptBody, bodyPatience}
	tokenAnswer   = bodyLimit{size: 64 << 10}
)

// Config describes a sender.
type Config struct {
	UserAgent string
	Namespace string // leads the idempotency key
	Guard     Guard
	Proxy     *url.URL       // nil for none
	Resolver  *net.Resolver  // nil for the system's
	RootCAs   *x509.CertPool // nil for the system's
	// ConnectionLifetime is how long a connection is reused, and so how long a
	// receiver's old address is called after a move. It is a minute if zero.
	ConnectionLifetime time.Duration
	// MaxIdle is how many connections are kept for reuse. It is DefaultMaxIdle if zero.
	MaxIdle int
	// SpareDials is how many sockets all requests together may have beyond their
	// first, while they try several addresses at once. It is DefaultSpareDials if zero.
	SpareDials int
}

// Sender holds the node's connections to receivers.
type Sender struct {
	config      Config
	idle        pool
	spareDials  *capacity.Capacity
	sessions    tls.ClientSessionCache // of the endpoints that have no TLS settings
	credentials *credentialCache
	slow        slowShapes
	// applyShape is a field so that a test can make it slow.
	applyShape func(shape.Shape, context.Context, shape.Event) (shape.Body, time.Duration, error)
}

// New returns a sender. It ignores the proxy variables of the environment.
func New(config Config) *Sender {
	config.ConnectionLifetime = cmp.Or(config.ConnectionLifetime, time.Minute)
	if config.RootCAs == nil {
		// Go reads the system's authorities once. If it had no file to spare just then, none would ever be trusted.
		_, _ = x509.SystemCertPool()
	}
	return &Sender{
		config:      config,
		idle:        pool{limit: cmp.Or(config.MaxIdle, DefaultMaxIdle), byRoute: map[route][]*idleConnection{}},
		spareDials:  capacity.New(int64(cmp.Or(config.SpareDials, DefaultSpareDials))),
		sessions:    tls.NewLRUClientSessionCache(1024),
		credentials: newCredentialCache(),
		slow:        newSlowShapes(),
		applyShape:  shape.Shape.ApplyTimed,
	}
}

// Close drops the idle connections.
func (s *Sender) Close() { s.idle.dropAll() }

// Result is what came of a request.
type Result struct {
	policy.Answer
	Error    string // in plain words, when the status does not say it all
	Header   map[string]string
	Body     []byte // the first 4 KiB
	Duration time.Duration
	// Shortage says what this node ran out of, if that is why there is no answer.
	Shortage string
	// Late says that nothing was sent, as preparing outlasted the request's StartBy or its slot. It is no attempt.
	Late bool
}

// Send makes one attempt. Redirects are never followed.
func (s *Sender) Send(ctx context.Context, request Request) (result Result) {
	started := time.Now()
	switch {
	case request.OAuth2 != nil:
		result = s.sendWithToken(ctx, request, s.credentialsOf(request))
	case request.TLS != nil:
		result = s.call(ctx, request, s.credentialsOf(request).identity, webhookAnswer)
	default:
		result = s.call(ctx, request, nil, webhookAnswer)
	}
	result.Duration = time.Since(started)
	return result
}

// call makes one request, or two if an idle connection fails it.
func (s *Sender) call(ctx context.Context, request Request, as *identity, keep bodyLimit) Result {
	// A little extra, so that requests which hung together do not all end, and start again, in one burst.
	attempt, cancel := context.WithTimeout(ctx, request.Timeout+rand.N(min(request.Timeout/20, time.Second)+1))
	defer cancel()

	var result Result
	last, lost := s.post(attempt, request, as)
	switch result.Shortage = shortageIn(last.err); {
	case result.Shortage != "":
		result.Failure, result.Error, result.Unanswered = cause.Interrupted, "Postrider could not send the request: "+result.Shortage, last.sent
		s.idle.dropAll() // to free their files
	case last.err != nil:
		result.Failure, result.Error = explain(ctx, attempt, last, request.Timeout)
		result.Unanswered = last.sent
		if alert := last.conn.certificateAlert(last.err); alert != "" {
			result.Failure, result.Error = explainRefusal(last.conn.route, "tls: "+alert)
			result.Unanswered = false
		}
	default:
		result = readAnswer(last.response, keep, cancel)
		readCertificateRefusal(last.conn, &result)
		s.release(last.conn, result)
	}
	result.Unanswered = result.Unanswered || lost
	return result
}

func readAnswer(response *http.Response, keep bodyLimit, cutOff func()) Result {
	defer response.Body.Close()
	result := Result{Header: keepHeaders(response.Header), Body: readBody(response, keep, cutOff)}
	result.RetryAfter = response.Header.Get("Retry-After")
	// net/http takes any three digits for a status, and over HTTP/2 any integer.
	if status := response.StatusCode; status < 100 || status > 599 {
		result.Failure, result.Unanswered = cause.InvalidAnswer, true
		result.Error = fmt.Sprintf("%s (its status was %d)", cause.InvalidAnswer.Phrase(), status)
	} else {
		result.Status, result.Error = status, explainRedirect(response)
	}
	return result
}

// release gives a connection back once its answer has been read.
func (s *Sender) release(conn *connection, result Result) {
	switch {
	case result.Status == http.StatusMisdirectedRequest:
		// It leads to the wrong server, and the idle ones beside it may too.
		conn.close()
		s.idle.drop(conn.route)
	case result.Status < http.StatusOK:
		conn.close()
	default:
		s.idle.put(conn)
	}
}

// readBody keeps the start of the body. Failing to read it changes nothing.
func readBody(response *http.Response, keep bodyLimit, cutOff func()) []byte {
	// The body of a 101 is the bare connection, which no context can interrupt.
	if response.Body == http.NoBody || response.StatusCode == http.StatusSwitchingProtocols {
		return nil
	}
	if keep.patience > 0 {
		defer time.AfterFunc(keep.patience, cutOff).Stop()
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, keep.size))
	if err == nil && int64(len(body)) == keep.size {
		_, _ = io.CopyN(io.Discard, response.Body, drainedBody)
	}
	return body
}
