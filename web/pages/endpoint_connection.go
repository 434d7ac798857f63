package pages

import (
	"strings"
	"time"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/web/display"
	"example.com/postrider/web/site"
)

// Connection is how an endpoint is reached, and what it is sent. It holds no secret.
type Connection struct {
	TokenURL, ClientID, Audience string
	Scopes                       []string
	Certificates, Authorities    []display.Certificate

	Signatures string
	PublicKeys []string // newest first
	UsesSecret bool

	Format, Transform, ContentType string // each empty if it changes nothing

	// PullAt is the address under which a pull endpoint's subscriber calls. It is empty for any other.
	PullAt       string
	LastPulledAt *time.Time
}

func connectionOf(v *site.Visit, e endpoints.Endpoint) Connection {
	body := e.Shape()
	c := Connection{
		Signatures: display.LabelOf(display.Signatures(), strings.Join(e.Signatures, " ")),
		PublicKeys: e.PublicKeys, UsesSecret: e.SignsWith(endpoints.SignatureV1),
		Transform: body.Transform, ContentType: body.ContentType, LastPulledAt: e.Health.LastPulledAt,
	}
	if e.Format != endpoints.Defaults().Format {
		c.Format = display.LabelOf(display.Formats(), e.Format)
	}
	if o := e.OAuth2; o != nil {
		c.TokenURL, c.ClientID, c.Scopes, c.Audience = o.TokenURL, o.ClientID, o.Scopes, o.Audience
	}
	if e.TLS != nil {
		c.Certificates, c.Authorities = display.Certificates(e.TLS.Certificate), display.Certificates(e.TLS.CA)
	}
	if e.Pull {
		c.PullAt = strings.TrimRight(v.PublicURL, "/") + "/v1/endpoints/" + e.ID.String()
	}
	return c
}
