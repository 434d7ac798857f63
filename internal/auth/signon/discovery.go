package signon

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"
)

// discoveryLife is how long the provider's description and keys are believed. A new key is fetched
// as soon as a token names it, so this only bounds the use of a key that has been withdrawn.
const discoveryLife = 5 * time.Minute

// discovery is what the provider says about itself.
type discovery struct {
	*oidc.Provider
	oauth oauth2.Config
	at    time.Time
}

// discover asks the provider only when someone signs in, so a node starts without it.
// Those who ask at the same time share one request.
func (p *Provider) discover() (*discovery, error) {
	if known := p.known.Load(); known != nil && time.Since(known.at) < discoveryLife {
		return known, nil
	}
	found, err, _ := p.discovering.Do("", func() (any, error) { return p.fetchDiscovery() })
	if err != nil {
		return nil, err
	}
	p.known.Store(found.(*discovery))
	return found.(*discovery), nil
}

func (p *Provider) fetchDiscovery() (*discovery, error) {
	ctx, cancel := p.bounded(context.Background())
	defer cancel()
	provider, err := oidc.NewProvider(ctx, p.config.Issuer)
	// Tokens spell the issuer as the provider does, which may be with a slash at its end.
	if other, ok := errors.AsType[*oidc.IssuerMismatchError](err); ok && strings.TrimRight(other.Discovered, "/") == p.config.Issuer {
		provider, err = oidc.NewProvider(ctx, other.Discovered)
	}
	if err != nil {
		return nil, err
	}
	var offered struct {
		Scopes []string `json:"scopes_supported"`
	}
	if err := provider.Claims(&offered); err != nil {
		return nil, err
	}
	return &discovery{Provider: provider, at: time.Now(), oauth: oauth2.Config{
		ClientID: p.config.ClientID, ClientSecret: p.config.ClientSecret, RedirectURL: p.config.RedirectURL,
		Endpoint: provider.Endpoint(), Scopes: scopesToAsk(p.config.Scopes, offered.Scopes),
	}}, nil
}

// scopesToAsk names "groups" only if it is offered: some providers need that scope, and others refuse it.
func scopesToAsk(chosen, offered []string) []string {
	if len(chosen) == 0 {
		chosen = []string{oidc.ScopeProfile, oidc.ScopeEmail}
		if len(offered) > 0 {
			chosen = slices.DeleteFunc(append(chosen, "groups"), func(scope string) bool { return !slices.Contains(offered, scope) })
		}
	}
	others := slices.DeleteFunc(slices.Clone(chosen), func(scope string) bool { return scope == oidc.ScopeOpenID })
	return append([]string{oidc.ScopeOpenID}, others...)
}
