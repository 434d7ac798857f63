package rig

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/html"
)

// Portal is a customer who has opened a portal link. Its paths count from
// wherever the link led.
type Portal struct {
	browser *Browser
	root    string
}

// OpenPortal makes a link for the tenant and follows it.
func (c *Client) OpenPortal(ctx context.Context, tenant string) (*Portal, error) {
	var link struct {
		URL string `json:"url"`
	}
	if err := c.doJSON(ctx, http.MethodPost, "/v1/tenants/"+url.PathEscape(tenant)+"/portal-links", struct{}{}, &link); err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, link.URL, nil)
	if err != nil {
		return nil, err
	}
	browser := c.newBrowser()
	response, err := browser.http.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, &Problem{Status: response.StatusCode, Detail: "the portal link did not open"}
	}
	return &Portal{browser: browser, root: strings.TrimSuffix(response.Request.URL.Path, "/")}, nil
}

// Get returns a page. Any answer but 200 is a *Problem.
func (p *Portal) Get(ctx context.Context, path string) ([]byte, error) {
	return p.browser.Get(ctx, p.root+path)
}

// Submit opens a page and sends its form that posts to action, with the form's
// hidden fields and the given ones.
func (p *Portal) Submit(ctx context.Context, path, action string, fields url.Values) error {
	content, err := p.Get(ctx, path)
	if err != nil {
		return err
	}
	page, err := html.Parse(bytes.NewReader(content))
	if err != nil {
		return err
	}
	for form := range page.Descendants() {
		if attribute(form, "method") != "post" || attribute(form, "action") != p.root+action {
			continue
		}
		values := url.Values{}
		for input := range form.Descendants() {
			if attribute(input, "type") == "hidden" {
				values.Add(attribute(input, "name"), attribute(input, "value"))
			}
		}
		maps.Copy(values, fields)
		_, err := p.browser.do(ctx, http.MethodPost, p.root+action, values)
		return err
	}
	return fmt.Errorf("%s has no form that posts to %s", path, action)
}

func attribute(element *html.Node, name string) string {
	for _, a := range element.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}
