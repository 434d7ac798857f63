package signon

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

// step is a part of signing on, in the words for its failure.
type step string

const (
	discovering     step = "did not describe itself at the address in POSTRIDER_OIDC_ISSUER"
	exchanging      step = "did not confirm the sign-in"
	verifying       step = "sent an ID token that is not valid"
	askingForGroups step = "did not tell your name and groups"
)

// failed logs the cause, and returns what may be told to someone who has not signed in.
// Providers repeat in their errors what they were sent, so secrets are taken out.
func (p *Provider) failed(at step, err error, secrets ...string) error {
	cause := err.Error()
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok { // Its own text may hold the whole answer.
		cause = fmt.Sprintf("the token endpoint answered %s: %s %s", refusal.Response.Status, refusal.ErrorCode, refusal.ErrorDescription)
	}
	// The client secret goes first, as a visitor's code that is part of it would break it up.
	for _, secret := range append([]string{p.config.ClientSecret}, secrets...) {
		cause = strings.NewReplacer(secret, "****", url.QueryEscape(secret), "****").Replace(cause)
	}
	p.log.Warn("single sign-on failed", "issuer", p.config.Issuer, "error", cut(cause))
	return problem.New(http.StatusServiceUnavailable, "provider_failed",
		"you were not signed in, as the sign-on provider %s. Try again, or ask an operator: the log has the details", explain(at, err))
}

func explain(at step, err error) string {
	if network, ok := errors.AsType[net.Error](err); ok {
		if network.Timeout() {
			return "did not answer in time"
		}
		if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
			return "has a certificate that Postrider does not trust"
		}
		return "cannot be reached"
	}
	if _, ok := errors.AsType[*oidc.IssuerMismatchError](err); ok {
		return "calls itself by another address than POSTRIDER_OIDC_ISSUER"
	}
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok && refusal.ErrorCode == "invalid_client" {
		return "refused Postrider's client id or secret"
	}
	return string(at)
}

// declined passes on why the provider sent the browser back without a code.
func (p *Provider) declined(answer url.Values) error {
	why := input.Excerpt(cmp.Or(answer.Get("error"), "no reason given"))
	if description := answer.Get("error_description"); description != "" {
		why += ": " + cut(description)
	}
	p.log.Info("the sign-on provider declined a sign-in", "issuer", p.config.Issuer, "error", why)
	return problem.Forbidden("the sign-on provider did not sign you in (%s)", why)
}

// cut shortens the provider's words, which may be a whole page.
func cut(text string) string {
	const most = 500
	return strings.ToValidUTF8(text[:min(len(text), most)], "")
}
