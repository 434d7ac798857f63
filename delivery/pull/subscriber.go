package pull

import (
	"context"
	"net/http"
	"time"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/problem"
)

var (
	errNoToken = problem.New(http.StatusUnauthorized, "unauthorized",
		`send the endpoint's pull token, which is not an API key, in the header "Authorization: Bearer TOKEN"`)
	// It does not say whether there is such an endpoint.
	errWrongToken = problem.New(http.StatusUnauthorized, "unauthorized",
		"this is not the pull token of that endpoint: it may have been rotated, or the endpoint deleted")
)

// Subscriber is the caller of one request, who has shown an endpoint's token.
type Subscriber struct {
	token     string
	tokenEnds time.Time // zero unless it has been rotated
	endpoint  endpoint
}

// endpoint is a pull endpoint as it was at some moment.
type endpoint struct {
	endpoints.Pulled
	readAt time.Time // by this node's clock
}

// Authenticate returns the holder of the token, if that is the endpoint's.
func (s *Service) Authenticate(ctx context.Context, id ids.Endpoint, token string) (*Subscriber, error) {
	if !endpoints.IsPullToken(token) {
		return nil, errNoToken
	}
	by := &Subscriber{token: token}
	return by, s.reread(ctx, by, id)
}

// Tenant is whose endpoint it pulls from.
func (by *Subscriber) Tenant() string { return by.endpoint.Tenant }

// now is the time on the database's clock.
func (by *Subscriber) now() time.Time { return by.endpoint.At.Add(time.Since(by.endpoint.readAt)) }

func (s *Service) reread(ctx context.Context, by *Subscriber, id ids.Endpoint) error {
	pulled, err := s.targets.Do(ctx, id)
	switch {
	case err != nil:
		return err
	case pulled.Target == nil:
		return errWrongToken
	}
	return by.see(endpoint{pulled, time.Now()})
}

// see checks the token again, against the later of two readings of the endpoint.
func (by *Subscriber) see(other endpoint) error {
	if by.endpoint.Target == nil || other.Revision > by.endpoint.Revision || other.readAt.After(by.endpoint.readAt) && other.Revision == by.endpoint.Revision {
		by.endpoint = other
	}
	var admitted bool
	if by.tokenEnds, admitted = by.endpoint.Private.Admits(by.token, by.now()); !admitted {
		return errWrongToken
	}
	return nil
}
