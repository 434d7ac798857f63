package demo

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

type client struct {
	baseURL, key string
	http         *http.Client
}

func newClient(baseURL, key string) *client {
	return &client{
		baseURL: strings.TrimRight(baseURL, "/"),
		key:     key,
		// Its own transport, so the key never goes to a proxy from the environment.
		http: &http.Client{Transport: &http.Transport{}, Timeout: 30 * time.Second},
	}
}

// call tries again while the server is starting or busy. That is safe, because
// upserts and keyed events are idempotent. The answer is read into "into", unless that is nil.
func (c *client) call(ctx context.Context, method, path, correlationID string, body, into any) error {
	encoded, err := json.Marshal(body)
	if err != nil {
		return err
	}
	req, err := http.NewRequestWithContext(ctx, method, c.baseURL+path, nil)
	if err != nil {
		return err
	}
	req.Header.Set("Authorization", "Bearer "+c.key)
	req.Header.Set("Content-Type", "application/json")
	if correlationID != "" {
		req.Header.Set("X-Correlation-Id", correlationID)
	}

	const longestWait = 10 * time.Second
	for wait := 100 * time.Millisecond; ; wait *= 2 {
		try := req.Clone(ctx)
		try.Body, try.ContentLength = io.NopCloser(bytes.NewReader(encoded)), int64(len(encoded))
		temporary, err := c.send(try, into)
		if !temporary || wait > longestWait {
			return err
		}
		if err := sleep(ctx, wait); err != nil {
			return err
		}
	}
}

func (c *client) send(req *http.Request, into any) (temporary bool, err error) {
	resp, err := c.http.Do(req)
	if err != nil {
		return true, err
	}
	defer resp.Body.Close()
	answer, _ := io.ReadAll(io.LimitReader(resp.Body, 1<<20))
	if resp.StatusCode/100 == 2 {
		if into != nil {
			return false, json.Unmarshal(answer, into)
		}
		return false, nil
	}
	temporary = resp.StatusCode == http.StatusTooManyRequests || resp.StatusCode == http.StatusServiceUnavailable
	return temporary, fmt.Errorf("%s %s answered %s: %s", req.Method, req.URL.Path, resp.Status, bytes.TrimSpace(answer))
}
