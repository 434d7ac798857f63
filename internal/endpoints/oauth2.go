package endpoints

import (
	"cmp"
	"slices"
	"strings"

	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

const (
	maxOAuth2Text   = 1024 // the client id, and the audience
	maxClientSecret = 4096
	maxScopes       = 50
	maxScopeBytes   = 4096
)

// OAuth2 is the client credentials with which an endpoint's bearer tokens are fetched.
type OAuth2 struct {
	TokenURL     string   `json:"token_url"`
	ClientID     string   `json:"client_id"`
	ClientSecret string   `json:"client_secret"`
	Scopes       []string `json:"scopes,omitempty"`
	Audience     string   `json:"audience,omitempty"`
}

var oauth2Setting = setting{
	name: "oauth2", customer: mayChange,
	value: sealed{
		secret: func(p *Private) any { return p.OAuth2 },
		edit:   editOAuth2,
		mask:   func(to *Endpoint, from *Target) { to.OAuth2 = maskOAuth2(from.Private.OAuth2) },
	},
}

func editOAuth2(e edit) (err error) {
	now, before := &e.target.Private, e.before.Private
	given := maskOAuth2(now.OAuth2) // leaving it out keeps it, as masks do
	nullable[OAuth2](e.change.OAuth2).Apply(&given, nil)
	if given == nil {
		now.OAuth2 = nil
		return nil
	}
	if moved := originOf(now.URL) != originOf(before.URL); e.change.OAuth2.Given || moved {
		if now.OAuth2, err = given.check(*cmp.Or(before.OAuth2, &OAuth2{}), moved, e.rules); err != nil {
			return err
		}
	}
	return now.checkOneAuthorization()
}

// check returns the credentials to store. moved says that the endpoint's URL has a new origin.
func (o OAuth2) check(stored OAuth2, moved bool, rules Rules) (_ *OAuth2, err error) {
	if o.TokenURL, err = checkTokenURL(o.TokenURL, stored.TokenURL, rules); err != nil {
		return nil, err
	}
	if o.ClientID, err = requiredLine("oauth2.client_id", o.ClientID, maxOAuth2Text); err != nil {
		return nil, err
	}
	const secretField = "oauth2.client_secret" //nolint:gosec // a field's name
	if o.ClientSecret, err = requiredLine(secretField, o.ClientSecret, maxClientSecret); err != nil {
		return nil, err
	}
	switch {
	case !isMask(o.ClientSecret):
	case stored.ClientSecret == "":
		return nil, problem.Invalid(secretField, "is masked, and none is stored: send the real one")
	case moved:
		return nil, problem.Invalid(secretField, "must be typed again, or OAuth2 removed, as the URL now leads to another host, port or scheme: its tokens were meant for the old one")
	case originOf(o.TokenURL) != originOf(stored.TokenURL):
		return nil, problem.Invalid(secretField, "must be typed again, as the token URL now leads to another host, port or scheme: the stored one was meant for the old one")
	default:
		o.ClientSecret = stored.ClientSecret
	}
	if o.Scopes, err = checkScopes(o.Scopes); err != nil {
		return nil, err
	}
	o.Audience, err = input.Line("oauth2.audience", strings.TrimSpace(o.Audience), maxOAuth2Text)
	return &o, err
}

func requiredLine(field, text string, limit int) (string, error) {
	if text = strings.TrimSpace(text); text == "" {
		return "", problem.Missing(field, "the token server's owner has it")
	}
	return input.Line(field, text, limit)
}

func checkTokenURL(text, stored string, rules Rules) (string, error) {
	const field = "oauth2.token_url"
	if strings.TrimSpace(text) == "" {
		return "", problem.Missing(field, "say where tokens come from, such as https://login.example.com/oauth/token")
	}
	address, err := ParseURL(field, text, rules.AllowHTTP)
	if err != nil {
		return "", err
	}
	if address.credentials != "" {
		return "", problem.Invalid(field, "must not hold a user or a password: give them as the client id and the client secret")
	}
	if address, err = address.unmask(stored); err != nil {
		return "", problem.Invalid(field, "has a part masked as ****, and nothing is stored for it at that host: type the real one")
	}
	return address.String(), nil
}

// checkScopes also takes several in one entry, with spaces between them as OAuth2 writes them.
func checkScopes(given []string) (scopes []string, _ error) {
	const field = "oauth2.scopes"
	all := strings.Join(given, " ")
	if len(all) > maxScopeBytes {
		return nil, problem.Invalid(field, "are %d bytes in all, and the limit is %d", len(all), maxScopeBytes)
	}
	for scope := range strings.FieldsSeq(all) {
		if strings.ContainsFunc(scope, func(r rune) bool { return r <= ' ' || r > '~' || r == '"' || r == '\\' }) {
			return nil, problem.Invalid(field, "has %q, and a scope is printable ASCII without quotes or backslashes", input.Excerpt(scope))
		}
		if !slices.Contains(scopes, scope) {
			scopes = append(scopes, scope)
		}
	}
	if len(scopes) > maxScopes {
		return nil, problem.Invalid(field, "has %d entries, and the limit is %d", len(scopes), maxScopes)
	}
	return scopes, nil
}

// checkOneAuthorization refuses whatever else would fill the header that carries the token.
func (p Private) checkOneAuthorization() error {
	const clash = "sends its token as the Authorization header, and %s: remove one of the two"
	switch _, hasHeader := findHeader(p.Headers, "Authorization"); {
	case hasHeader:
		return problem.Invalid("oauth2", clash, "the endpoint has a custom header of that name")
	case splitURL(p.URL).credentials != "":
		return problem.Invalid("oauth2", clash, "the user and password in the URL would go there too")
	case p.Legacy != nil && strings.EqualFold(p.Legacy.Header, "Authorization"):
		return problem.Invalid("oauth2", clash, "the legacy signature would go there too")
	}
	return nil
}

func maskOAuth2(credentials *OAuth2) *OAuth2 {
	if credentials == nil {
		return nil
	}
	masked := *credentials
	masked.TokenURL, masked.ClientSecret = MaskURL(masked.TokenURL), mask
	return &masked
}

// withWholeTokenURL is for those who see the tokens in an endpoint's URL.
func withWholeTokenURL(credentials *OAuth2) *OAuth2 {
	shown := maskOAuth2(credentials)
	if shown != nil {
		shown.TokenURL = credentials.TokenURL
	}
	return shown
}
