package display

import (
	"cmp"
	"crypto/x509"
	"encoding/pem"
	"time"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/endpoints/shape"
	"example.com/postrider/internal/values/ids"
)

// Address names an endpoint by its URL. A pull endpoint has none, and goes by its id.
func Address(url string, id ids.Endpoint) string { return cmp.Or(url, "Pull endpoint "+id.String()) }

// Choice is a value of a setting, and what people call it.
type Choice struct{ Value, Label string }

// Formats are those of an endpoint.
func Formats() []Choice {
	return []Choice{
		{shape.Raw, "The payload as it is"},
		{shape.Envelope, "An envelope with type and time"},
		{shape.CloudEvents, "CloudEvents 1.0"},
		{shape.Form, "Form fields"},
		{shape.Slack, "A Slack message"},
	}
}

// Signatures are the ways to sign. The versions in a value have a space between them.
func Signatures() []Choice {
	return []Choice{{"v1", "A shared secret (v1)"}, {"v2a", "A public key (v2a)"}, {"v1 v2a", "Secret and public key (v1, v2a)"}}
}

// LabelOf returns what people call one of the choices.
func LabelOf(choices []Choice, value string) string {
	for _, choice := range choices {
		if choice.Value == value {
			return choice.Label
		}
	}
	return value
}

// Certificate is what a page says of one.
type Certificate struct {
	Subject string
	Until   time.Time
}

// Certificates reads those in a stored setting.
func Certificates(text string) (found []Certificate) {
	for block, rest := pem.Decode([]byte(text)); block != nil; block, rest = pem.Decode(rest) {
		if c, err := x509.ParseCertificate(block.Bytes); err == nil {
			found = append(found, Certificate{cmp.Or(c.Subject.String(), "No subject"), c.NotAfter})
		}
	}
	return found
}

// CertificateWarning says in a few words that one of an endpoint's certificates is at or near its end. It is empty for most.
func CertificateWarning(health endpoints.Health) string {
	switch now := time.Now(); {
	case !health.CertificateExpiresSoon(now):
		return ""
	case health.CertificateExpiresAt.Before(now):
		return "a certificate expired on " + Moment(*health.CertificateExpiresAt)
	default:
		return "a certificate expires on " + Moment(*health.CertificateExpiresAt)
	}
}
