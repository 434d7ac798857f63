package pages

import (
	"strings"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/web/site"
)

// Folds say which of the form's folded sections are open.
type Folds struct{ OAuth2, TLS, Signatures, Shape bool }

// unfold opens the sections that are in use, and the one that a refusal is about.
func (f *EndpointFields) unfold(refused error) {
	var atFault string
	if p := site.Refusal(refused); p != nil {
		atFault = p.Field
	}
	about := func(setting string) bool { return strings.HasPrefix(atFault, setting) }
	f.Open = Folds{
		OAuth2:     f.OAuth2.IsStored || !f.OAuth2.isBlank() || about("oauth2"),
		TLS:        f.TLS.IsStored || !f.TLS.isBlank() || about("tls"),
		Signatures: f.Signatures != "" && f.Signatures != endpoints.SignatureV1 || about("signatures"),
		Shape:      !f.Shape.isPlain() || f.Preview.IsMade || about("format"),
	}
}
