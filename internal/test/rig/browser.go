package rig

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os/exec"
	"strings"
	"time"
)

// AddAdmin makes an account with `postrider users add`, and returns its password.
func AddAdmin(ctx context.Context, options Options, name string) (string, error) {
	var complaint strings.Builder
	cmd := exec.CommandContext(ctx, options.Binary, "users", "add", name, "--role", "admin")
	cmd.Dir, cmd.Env, cmd.Stderr = options.Dir, options.environment(), &complaint
	password, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("add the account %s: %w\n%s", name, err, &complaint)
	}
	return strings.TrimSpace(string(password)), nil
}

// Browser reads the dashboard as someone who has signed in. It follows redirects.
type Browser struct {
	baseURL string
	http    *http.Client
}

func (c *Client) newBrowser() *Browser {
	jar, _ := cookiejar.New(nil) // never fails
	return &Browser{baseURL: c.baseURL, http: &http.Client{Transport: c.http.Transport, Jar: jar, Timeout: time.Minute}}
}

// SignIn fills in the node's sign-in form.
func (n *Node) SignIn(ctx context.Context, name, password string) (*Browser, error) {
	b := n.Client.newBrowser()
	_, err := b.do(ctx, http.MethodPost, "/sign-in", url.Values{"name": {name}, "password": {password}})
	return b, err
}

// Get returns a page. Any answer but 200 is a *Problem, and so is the sign-in form.
func (b *Browser) Get(ctx context.Context, path string) ([]byte, error) {
	return b.do(ctx, http.MethodGet, path, nil)
}

func (b *Browser) do(ctx context.Context, method, path string, form url.Values) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, b.baseURL+path, strings.NewReader(form.Encode()))
	if err != nil {
		return nil, err
	}
	if form != nil {
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	response, err := b.http.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if at := response.Request.URL.Path; response.StatusCode != http.StatusOK || at == "/sign-in" {
		return nil, fmt.Errorf("%s %s: %w", method, path, &Problem{Status: response.StatusCode, Detail: "at " + at})
	}
	return io.ReadAll(response.Body)
}
