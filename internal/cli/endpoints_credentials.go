package cli

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"example.com/postrider/client"
)

// credentialFlags take secrets only from files, which keeps them out of the shell's history and the list of processes.
type credentialFlags struct {
	TokenURL     word     `name:"oauth2-token-url" group:"OAuth2 and TLS" placeholder:"URL" help:"Where to get bearer tokens, by client credentials."`
	ClientID     word     `name:"oauth2-client-id" group:"OAuth2 and TLS" placeholder:"ID" help:"The client's id."`
	ClientSecret fileText `name:"oauth2-client-secret-file" group:"OAuth2 and TLS" placeholder:"FILE" help:"A file that holds the client's secret."`
	Scopes       []word   `name:"oauth2-scope" group:"OAuth2 and TLS" sep:"none" aliases:"oauth2-scopes" placeholder:"SCOPE" help:"A scope to ask for; several with commas."`
	Audience     word     `name:"oauth2-audience" group:"OAuth2 and TLS" placeholder:"TEXT" help:"The audience to ask for."`
	Certificate  fileText `name:"tls-certificate-file" group:"OAuth2 and TLS" aliases:"tls-cert-file" placeholder:"FILE" help:"A PEM certificate to present, with its chain."`
	PrivateKey   fileText `name:"tls-key-file" group:"OAuth2 and TLS" placeholder:"FILE" help:"That certificate's PEM key."`
	CA           fileText `name:"tls-ca-file" group:"OAuth2 and TLS" placeholder:"FILE" help:"The PEM authorities to trust for this endpoint."`
}

// applyOver sets OAuth2 and TLS, each only if one of its flags is given. The API replaces
// either as a whole, so a part with no flag is taken from what is stored, unless that is reset.
func (f credentialFlags) applyOver(stored client.Endpoint, settings *client.EndpointSettings) {
	if f.TokenURL+f.ClientID+f.Audience != "" || f.ClientSecret != "" || f.Scopes != nil {
		kept := keptPart(stored.OAuth2, "oauth2", settings.Reset)
		settings.OAuth2 = &client.OAuth2{
			TokenURL: cmp.Or(string(f.TokenURL), kept.TokenURL), ClientID: cmp.Or(string(f.ClientID), kept.ClientID),
			ClientSecret: cmp.Or(string(f.ClientSecret), kept.ClientSecret), Audience: cmp.Or(string(f.Audience), kept.Audience),
			Scopes: kept.Scopes,
		}
		if f.Scopes != nil {
			settings.OAuth2.Scopes = split[string](f.Scopes)
		}
	}
	if f.Certificate+f.PrivateKey+f.CA != "" {
		kept := keptPart(stored.TLS, "tls", settings.Reset)
		settings.TLS = &client.TLS{
			Certificate: cmp.Or(string(f.Certificate), kept.Certificate), Key: cmp.Or(string(f.PrivateKey), kept.Key), CA: cmp.Or(string(f.CA), kept.CA),
		}
	}
}

func keptPart[T any](stored *T, name string, reset []string) (kept T) {
	if stored != nil && !slices.Contains(reset, name) {
		kept = *stored
	}
	return kept
}

func (f credentialFlags) hasCredentials() bool { return !reflect.ValueOf(f).IsZero() }

func credentialFields(e client.Endpoint) []field {
	oauth2, tls := keptPart(e.OAuth2, "", nil), keptPart(e.TLS, "", nil)
	return []field{
		{"OAuth2 token URL", oauth2.TokenURL}, {"OAuth2 client", oauth2.ClientID},
		{"OAuth2 scopes", strings.Join(oauth2.Scopes, ", ")}, {"OAuth2 audience", oauth2.Audience},
		{"Client certificate", unlessZero(tls.Certificate != "")}, {"Private CA", unlessZero(tls.CA != "")},
		{"Certificate expires", when(e.Health.CertificateExpiresAt)},
	}
}
