package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"
)

// maxAnswer is far above any real answer, and stops an endless one.
const maxAnswer = 256 << 20

var errStrangeAnswer = errors.New("the answer is not Postrider's: check the server's URL")

// request is one call of the API.
type request struct {
	method  string
	path    string // below /v1; a {} in it stands for id
	id      string
	body    any  // bytes go as they are, and anything else as JSON
	once    bool // a repeat would act again
	ifMatch string
	etag    *string // receives the answer's ETag
}

// call sends the request, with retries, and decodes the answer.
func call[T any](ctx context.Context, c *Client, r request) (T, error) {
	var value T
	answer, err := c.send(ctx, r)
	if err == nil {
		err = decode(answer, &value)
	}
	return value, err
}

func decode(answer []byte, into any) error {
	if err := json.Unmarshal(answer, into); err != nil {
		return fmt.Errorf("%w (%w)", errStrangeAnswer, err)
	}
	return nil
}

func (c *Client) send(ctx context.Context, r request) (answer []byte, err error) {
	if strings.Contains(r.path, "{}") {
		id := strings.TrimSpace(r.id)
		if id == "" { // the path would be that of the whole list
			return nil, invalid("id", "is empty")
		}
		r.path = strings.Replace(r.path, "{}", url.PathEscape(id), 1)
	}
	body, isBytes := r.body.([]byte)
	if r.body != nil && !isBytes {
		if body, err = json.Marshal(r.body); err != nil {
			return nil, err
		}
	}
	again := temporary
	if r.once || r.ifMatch != "" { // A repeat would be refused because of the first try's own change.
		again = untouched
	}
	maybeDone := false
	err = c.retry.do(ctx, again, func() (err error) {
		answer, err = c.try(ctx, r, body)
		if r.method == http.MethodDelete && maybeDone && errors.Is(err, ErrNotFound) {
			return nil // an earlier try deleted it
		}
		maybeDone = maybeDone || !untouched(err)
		return err
	})
	return answer, err
}

// try sends one request.
func (c *Client) try(ctx context.Context, r request, body []byte) ([]byte, error) {
	// A transport that reports nothing leaves both unset, which counts as maybe received.
	var dialling, connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GetConn: func(string) { dialling.Store(true) },
		GotConn: func(httptrace.GotConnInfo) { connected.Store(true) },
	})
	req, err := http.NewRequestWithContext(ctx, r.method, c.baseURL+"/v1"+r.path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Authorization", "Bearer "+c.key)
	req.Header.Set("User-Agent", "postrider-go")
	if body != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	if r.ifMatch != "" {
		req.Header.Set("If-Match", r.ifMatch)
	}
	response, err := c.http.Do(req)
	if err != nil {
		return nil, &NetworkError{Err: err, MaybeReceived: connected.Load() || !dialling.Load()}
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	if response.StatusCode/100 != 2 {
		return nil, refusalOf(response, answer)
	}
	if err != nil {
		return nil, &NetworkError{Err: err, MaybeReceived: true}
	}
	if r.etag != nil {
		// A proxy that compresses weakens the tag, which names the settings and not these bytes.
		*r.etag = strings.TrimPrefix(response.Header.Get("ETag"), "W/")
	}
	return answer, nil
}

func refusalOf(response *http.Response, answer []byte) *Error {
	var refusal Error
	if json.Unmarshal(answer, &refusal) != nil || refusal.Detail == "" {
		refusal = Error{Detail: "the server, or a proxy before it, answered " + http.StatusText(response.StatusCode)}
		if location := response.Header.Get("Location"); location != "" {
			refusal.Detail += fmt.Sprintf(", and points to %q: check the server's URL", location)
		}
	}
	refusal.Status = response.StatusCode
	refusal.RetryAfter = parseRetryAfter(response.Header.Get("Retry-After"))
	refusal.CorrelationID = response.Header.Get("X-Correlation-Id")
	return &refusal
}
