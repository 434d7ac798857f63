package svix

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// endpoint is a row of either server's list.
type endpoint struct {
	record
	URL         string   `json:"url"`
	Description string   `json:"description"`
	Disabled    bool     `json:"disabled"`
	EventTypes  []string `json:"eventTypes"`
	FilterTypes []string `json:"filterTypes"` // as older servers call them
	Channels    []string `json:"channels"`

	path string
	// These take a request each. See readPrivate.
	secret  string
	headers map[string]string
	hidden  []string // the names of the headers whose values are not shown
}

func (e endpoint) types() []string {
	if len(e.EventTypes) > 0 {
		return e.EventTypes
	}
	return e.FilterTypes
}

func (e endpoint) hasHeader(name string) bool {
	same := func(other string) bool { return strings.EqualFold(name, other) }
	return slices.ContainsFunc(e.hidden, same) || slices.ContainsFunc(slices.Collect(maps.Keys(e.headers)), same)
}

func listEndpoints(ctx context.Context, s *Server, app application) ([]endpoint, error) {
	all, err := list[endpoint](ctx, s, app.path()+"/endpoint", url.Values{})
	for i := range all {
		all[i].path = app.path() + "/endpoint/" + url.PathEscape(all[i].ID)
	}
	return all, err
}

// readPrivate fills in the secret and the headers.
func (e *endpoint) readPrivate(ctx context.Context, s *Server) error {
	secret, err := get[struct{ Key string }](ctx, s, e.path+"/secret")
	if err != nil {
		return err
	}
	headers, err := get[struct {
		Headers   map[string]string
		Sensitive []string
	}](ctx, s, e.path+"/headers")
	if err == nil && (secret.Key == "" || headers.Headers == nil) { // To go on would make up a secret, or drop the headers.
		return fmt.Errorf("%s: %w", s.name, strangeAnswer(e.path))
	}
	e.secret, e.headers, e.hidden = secret.Key, headers.Headers, headers.Sensitive
	return err
}

// noTransformations are the answers of the open server, which has none, and of a plan without them.
var noTransformations = []int{http.StatusPaymentRequired, http.StatusForbidden, http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotImplemented}

func (e endpoint) isTransformed(ctx context.Context, s *Server) (bool, error) {
	transformation, err := get[struct {
		Code    string
		Enabled bool
	}](ctx, s, e.path+"/transformation")
	if slices.Contains(noTransformations, statusOf(err)) {
		return false, nil
	}
	return transformation.Enabled && transformation.Code != "", err
}
