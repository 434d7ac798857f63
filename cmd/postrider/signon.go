package main

import (
	"strings"

	"example.com/postrider/internal/auth/signon"
	"example.com/postrider/internal/node"
	"example.com/postrider/internal/values/publicurl"
)

type passwordSettings struct {
	PasswordSignIn toggle `env:"POSTRIDER_PASSWORD_SIGN_IN" default:"true" group:"Single sign-on" help:"With false, single sign-on is the only way into the dashboard."`
}

func (s *passwordSettings) noPasswords(r *reader) bool {
	return !r.toggle("PASSWORD_SIGN_IN", s.PasswordSignIn)
}

type signOnSettings struct {
	OIDCIssuer           string `name:"oidc-issuer" env:"POSTRIDER_OIDC_ISSUER" placeholder:"URL" group:"Single sign-on" help:"The OpenID Connect provider through which staff sign in."`
	OIDCClientID         string `name:"oidc-client-id" env:"POSTRIDER_OIDC_CLIENT_ID" placeholder:"ID" group:"Single sign-on" help:"Postrider's client id there."`
	OIDCClientSecret     string `name:"oidc-client-secret" env:"POSTRIDER_OIDC_CLIENT_SECRET" placeholder:"SECRET" group:"Single sign-on" help:"Its client secret."`
	OIDCClientSecretFile string `name:"oidc-client-secret-file" env:"POSTRIDER_OIDC_CLIENT_SECRET_FILE" hidden:""`
	OIDCRoles            string `name:"oidc-roles" env:"POSTRIDER_OIDC_ROLES" placeholder:"GROUP=ROLE,…" group:"Single sign-on" help:"The groups that may sign in, each as viewer, support or admin."`
	OIDCGroupsClaim      string `name:"oidc-groups-claim" env:"POSTRIDER_OIDC_GROUPS_CLAIM" default:"${groups_claim}" group:"Single sign-on" help:"The claim that holds a person's groups."`
	OIDCScopes           string `name:"oidc-scopes" env:"POSTRIDER_OIDC_SCOPES" placeholder:"SCOPES" group:"Single sign-on" help:"What to ask for beside openid. Default: those of profile, email and groups that the provider offers."`
	OIDCRedirectURL      string `name:"oidc-redirect-url" env:"POSTRIDER_OIDC_REDIRECT_URL" placeholder:"URL" group:"Single sign-on" help:"Where the provider sends people back. Default: /sign-on/callback under the public URL."`
	passwordSettings
}

// readSignOn must follow the roles, the public URL, and readEgress, whose authorities it trusts too.
func (s *signOnSettings) readSignOn(r *reader, config *node.Config) {
	const (
		exampleIssuer = "https://login.example.com"
		exampleRoles  = "platform=admin,helpdesk=support"
	)
	if !config.Roles.Web { // Nobody signs in to this node, so it need not be given the secret.
		return
	}
	config.NoPasswords = s.noPasswords(r)
	secret := r.secret("OIDC_CLIENT_SECRET", s.OIDCClientSecret, s.OIDCClientSecretFile)
	if s.OIDCIssuer == "" {
		if s.OIDCClientID+secret+s.OIDCRoles+s.OIDCScopes+s.OIDCRedirectURL != "" {
			r.fail("OIDC_ISSUER", "is required with the other settings of single sign-on", exampleIssuer)
		} else if config.NoPasswords {
			r.fail("PASSWORD_SIGN_IN", "is false, and without POSTRIDER_OIDC_ISSUER nobody could sign in", "true")
		}
		return
	}
	required := func(name, value, example string) string {
		if value = strings.TrimSpace(value); value == "" {
			r.fail(name, "is required with POSTRIDER_OIDC_ISSUER", example)
		}
		return value
	}
	c := &config.SignOn
	c.Issuer = parse(r, "OIDC_ISSUER", s.OIDCIssuer, exampleIssuer, signon.ParseIssuer)
	c.ClientID = required("OIDC_CLIENT_ID", s.OIDCClientID, "the id that the provider gave Postrider")
	c.ClientSecret = required("OIDC_CLIENT_SECRET", secret, "the secret that the provider gave Postrider")
	c.Roles = parse(r, "OIDC_ROLES", required("OIDC_ROLES", s.OIDCRoles, exampleRoles), exampleRoles, signon.ParseRoles)
	c.GroupsClaim = required("OIDC_GROUPS_CLAIM", s.OIDCGroupsClaim, "groups")
	path := publicurl.PathOf(config.PublicURL)
	c.RedirectURL = parse(r, "OIDC_REDIRECT_URL", s.OIDCRedirectURL, "https://staff.example.com"+path.Before(signon.CallbackPath),
		func(text string) (string, error) { return signon.ParseRedirectURL(text, path) })
	c.Scopes, c.RootCAs = list(s.OIDCScopes), config.Sending.RootCAs
}
