package pages

import (
	"cmp"
	"strings"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
	"example.com/postrider/web/display"
	"example.com/postrider/web/site"
)

// OAuth2Fields are an endpoint's client credentials, as they are typed.
type OAuth2Fields struct {
	TokenURL, ClientID, ClientSecret, Scopes, Audience string
	Remove                                             string // "on" or empty, as a tick box sends it
	IsStored                                           bool
}

// TLSFields are an endpoint's certificates and key, as they are typed.
type TLSFields struct {
	Certificate, Key, CA string
	Remove               string
	IsStored             bool
}

func storedOAuth2(o *endpoints.OAuth2) OAuth2Fields {
	if o == nil {
		return OAuth2Fields{}
	}
	return OAuth2Fields{
		TokenURL: o.TokenURL, ClientID: o.ClientID, ClientSecret: o.ClientSecret,
		Scopes: strings.Join(o.Scopes, " "), Audience: o.Audience, IsStored: true,
	}
}

func storedTLS(t *endpoints.TLS) TLSFields {
	if t == nil {
		return TLSFields{}
	}
	return TLSFields{Certificate: t.Certificate, Key: t.Key, CA: t.CA, IsStored: true}
}

// secretField is a field that may hold a secret, by its names in the form and in a refusal.
type secretField struct {
	name, setting string
	text          *string
}

func (f *EndpointFields) secretFields() []secretField {
	return []secretField{
		{"oauth2_client_secret", "oauth2.client_secret", &f.OAuth2.ClientSecret},
		{"tls_certificate", "tls.certificate", &f.TLS.Certificate},
		{"tls_key", "tls.key", &f.TLS.Key},
		{"tls_ca", "tls.ca", &f.TLS.CA},
	}
}

func (f *EndpointFields) readCredentials(v *site.Visit) {
	f.OAuth2 = OAuth2Fields{
		TokenURL: v.Field("oauth2_token_url"), ClientID: v.Field("oauth2_client_id"),
		Scopes: v.Field("oauth2_scopes"), Audience: v.Field("oauth2_audience"), Remove: v.Field("oauth2_remove"),
	}
	f.TLS = TLSFields{Remove: v.Field("tls_remove")}
	for _, field := range f.secretFields() {
		var kept bool
		if *field.text, kept = v.Secret(field.name); !kept {
			f.lost = problem.Invalid(field.setting, "must be given again, as a secret is not kept when a sign-in ends. Nothing was saved")
		}
	}
}

func (f *EndpointFields) concealSecrets(v *site.Visit) {
	for _, field := range f.secretFields() {
		if hidden, concealed := v.Conceal(field.name, field.text); concealed {
			f.Sealed = append(f.Sealed, hidden)
		}
	}
}

// isBlank passes over the mask, as nobody expects to have to remove that too.
func isBlank(texts ...string) bool {
	return strings.Trim(strings.Join(texts, ""), "* \t\r\n") == ""
}

func (o *OAuth2Fields) isBlank() bool {
	return isBlank(o.TokenURL, o.ClientID, o.ClientSecret, o.Scopes, o.Audience)
}

func (o *OAuth2Fields) setting(edits int) Setting {
	return Setting{
		Name: "oauth2", Text: &o.TokenURL, edits: edits,
		others: []*string{&o.ClientID, &o.ClientSecret, &o.Scopes, &o.Audience, &o.Remove},
		summary: func() string {
			return labelled("Token URL", o.TokenURL, "Client id", o.ClientID, "Scopes", o.Scopes, "Audience", o.Audience)
		},
		Apply: func(c *endpoints.Change) error {
			if c.OAuth2.Given = true; o.Remove != "" || o.isBlank() {
				return nil
			}
			if !isBlank(o.ClientSecret) && strings.Contains(o.ClientSecret, site.Mask) {
				return problem.Invalid("oauth2.client_secret", "was typed beside the ****: clear the field, and type it again")
			}
			c.OAuth2 = input.Set(endpoints.OAuth2{
				TokenURL: o.TokenURL, ClientID: o.ClientID, ClientSecret: o.ClientSecret,
				Scopes: strings.Fields(strings.ReplaceAll(o.Scopes, ", ", " ")), Audience: o.Audience,
			})
			return nil
		},
	}
}

func (t *TLSFields) isBlank() bool { return isBlank(t.Certificate, t.Key, t.CA) }

func (t *TLSFields) setting(edits int) Setting {
	return Setting{
		Name: "tls", Text: &t.Certificate, edits: edits, others: []*string{&t.Key, &t.CA, &t.Remove},
		summary: func() string { return labelled("Certificate", subjectOf(t.Certificate), "Authority", subjectOf(t.CA)) },
		Apply: func(c *endpoints.Change) error {
			if c.TLS.Given = true; t.Remove != "" || t.isBlank() {
				return nil
			}
			key := t.Key
			if isBlank(t.Certificate, key) { // The certificate was cleared, and its key goes with it.
				key = ""
			}
			c.TLS = input.Set(endpoints.TLS{Certificate: t.Certificate, Key: key, CA: t.CA})
			return nil
		},
	}
}

func subjectOf(certificates string) string {
	var subject string
	for _, c := range display.Certificates(certificates) {
		subject = cmp.Or(subject, c.Subject+", until "+display.Moment(c.Until))
	}
	return subject
}

// labelled makes a line of each label and value, unless the value is empty.
func labelled(pairs ...string) (text string) {
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			text += pairs[i] + ": " + pairs[i+1] + "\n"
		}
	}
	return text
}
