package signon

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"
	"golang.org/x/sync/singleflight"

	"example.com/postrider/internal/auth/users"
)

// maxConnections bounds what visitors who have not signed in can make a node open to the provider.
const maxConnections = 16

// Provider is the company's OpenID Connect provider.
type Provider struct {
	config      Config
	client      *http.Client
	log         *slog.Logger
	known       atomic.Pointer[discovery]
	discovering singleflight.Group
}

// New returns nil if the config names no provider. It makes no request.
func New(config Config, publicURL string, log *slog.Logger) *Provider {
	if config.Issuer == "" {
		return nil
	}
	config.RedirectURL = cmp.Or(config.RedirectURL, publicURL+CallbackPath)
	log.Info("single sign-on is on", "issuer", config.Issuer, "redirect_url", config.RedirectURL)
	return &Provider{config: config, log: log, client: &http.Client{
		Timeout: config.Timeout, // The library fetches keys outside any request's context.
		Transport: &http.Transport{
			Proxy: http.ProxyFromEnvironment, TLSClientConfig: &tls.Config{RootCAs: config.RootCAs},
			MaxConnsPerHost: maxConnections, DisableKeepAlives: true, TLSHandshakeTimeout: config.Timeout,
		},
	}}
}

// StartURL is where a sign-on begins. It is on the callback's host, so that the attempt's cookie gets there.
func (p *Provider) StartURL() string {
	return strings.TrimSuffix(p.config.RedirectURL, CallbackPath) + StartPath
}

func (p *Provider) bounded(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(oidc.ClientContext(ctx, p.client), p.config.Timeout)
}

// Begin returns the provider's page for an attempt. With afresh, the provider asks even someone who is signed in there.
func (p *Provider) Begin(attempt Attempt, afresh bool) (string, error) {
	found, err := p.discover()
	if err != nil {
		return "", p.failed(discovering, err)
	}
	options := []oauth2.AuthCodeOption{oauth2.S256ChallengeOption(string(attempt)), oidc.Nonce(attempt.nonce())}
	if afresh {
		options = append(options, oauth2.SetAuthURLParam("prompt", "login"))
	}
	return found.oauth.AuthCodeURL(attempt.State(), options...), nil
}

// Finish takes the query that the browser brought back from an attempt, and returns whom the provider vouches for.
func (p *Provider) Finish(ctx context.Context, attempt Attempt, answer url.Values) (person users.Person, err error) {
	code := answer.Get("code")
	if answer.Has("error") || code == "" {
		return person, p.declined(answer)
	}
	ctx, cancel := p.bounded(ctx)
	defer cancel()
	found, err := p.discover()
	if err != nil {
		return person, p.failed(discovering, err)
	}
	tokens, err := found.oauth.Exchange(ctx, code, oauth2.VerifierOption(string(attempt)))
	if err != nil {
		return person, p.failed(exchanging, err, code, string(attempt))
	}
	subject, said, err := found.verify(ctx, tokens, attempt)
	if err != nil {
		return person, p.failed(verifying, err)
	}
	groups, hasGroups := said.groups(p.config.GroupsClaim)
	names := said.names()
	if (!hasGroups || len(names) == 0) && found.UserInfoEndpoint() != "" {
		more, err := found.userInfo(ctx, tokens, subject)
		if err != nil {
			return person, p.failed(askingForGroups, err, tokens.AccessToken)
		}
		if names = append(names, more.names()...); !hasGroups {
			groups, _ = more.groups(p.config.GroupsClaim)
		}
	}
	role, by := p.config.Roles.highest(groups)
	return users.Person{Issuer: p.config.Issuer, Subject: subject, Names: names, Groups: groups, Role: role, RoleGroup: by}, nil
}

func (d *discovery) verify(ctx context.Context, tokens *oauth2.Token, attempt Attempt) (subject string, said claims, err error) {
	const maxSubject = 255 // as OpenID Connect has it
	signed, _ := tokens.Extra("id_token").(string)
	token, err := d.Verifier(&oidc.Config{ClientID: d.oauth.ClientID}).Verify(ctx, signed)
	switch {
	case err != nil:
		return "", nil, err
	case token.Nonce != attempt.nonce():
		return "", nil, errors.New("the ID token has the nonce of another sign-in")
	case token.Subject == "" || len(token.Subject) > maxSubject:
		return "", nil, fmt.Errorf("the ID token's subject must be 1 to %d bytes long", maxSubject)
	}
	err = token.Claims(&said)
	return token.Subject, said, err
}

func (d *discovery) userInfo(ctx context.Context, tokens *oauth2.Token, subject string) (said claims, err error) {
	info, err := d.UserInfo(ctx, oauth2.StaticTokenSource(tokens))
	if err != nil {
		return nil, err
	}
	if info.Subject != subject {
		return nil, errors.New("the userinfo endpoint speaks of another subject than the ID token")
	}
	err = info.Claims(&said)
	return said, err
}
