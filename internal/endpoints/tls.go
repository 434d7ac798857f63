package endpoints

import (
	"cmp"
	"crypto/x509"
	"slices"
	"strings"
	"time"

	"example.com/postrider/internal/values/problem"
)

const (
	certificateField = "tls.certificate"
	keyField         = "tls.key"
	caField          = "tls.ca"
)

// TLS is a certificate to present with its key, and authorities to trust. Each part is PEM, and optional.
type TLS struct {
	Certificate string `json:"certificate,omitempty"`
	Key         string `json:"key,omitempty"`
	CA          string `json:"ca,omitempty"`
}

var tlsSetting = setting{
	name: "tls", customer: mayChange,
	value: sealed{
		secret: func(p *Private) any { return p.TLS },
		edit:   editTLS,
		mask:   func(to *Endpoint, from *Target) { to.TLS = maskTLS(from.Private.TLS) },
	},
}

func editTLS(e edit) (err error) {
	now, before := &e.target.Private, e.before.Private
	given := maskTLS(now.TLS) // leaving it out keeps it, as a mask does
	nullable[TLS](e.change.TLS).Apply(&given, nil)
	if given == nil {
		now.TLS = nil
	} else if moved := now.newAudience(before); e.change.TLS.Given || moved != "" {
		now.TLS, err = given.check(*cmp.Or(before.TLS, &TLS{}), moved)
	}
	return err
}

// newAudience names the URL that would show the certificate to a server that its key was not given for.
func (p Private) newAudience(before Private) string {
	known := []string{originOf(before.URL)}
	if before.OAuth2 != nil {
		known = append(known, originOf(before.OAuth2.TokenURL))
	}
	switch {
	case originOf(p.URL) != known[0]:
		return "the URL"
	case p.OAuth2 != nil && !slices.Contains(known, originOf(p.OAuth2.TokenURL)):
		return "the token URL"
	}
	return ""
}

// check returns the settings to store, in plain PEM, or nil if every part is blank. The dates of a part that
// is unchanged are not looked at, so that an expired certificate does not stand in the way of other edits.
func (t TLS) check(stored TLS, moved string) (*TLS, error) {
	chain, key, err := t.readPair(stored.Key, moved)
	if err != nil {
		return nil, err
	}
	ca, err := readPEM(caField, t.CA)
	if err != nil {
		return nil, err
	}
	if ca.key != nil {
		return nil, problem.Invalid(caField, "holds a private key: give only the certificate of the authority that signed the server's")
	}
	checked := TLS{Certificate: encodeCertificates(chain), Key: key.encode(), CA: encodeCertificates(ca.certificates)}
	if checked.Certificate != stored.Certificate {
		err = checkDates(certificateField, chain)
	}
	if err == nil && checked.CA != stored.CA {
		err = checkDates(caField, ca.certificates)
	}
	if err != nil || checked == (TLS{}) {
		return nil, err
	}
	return &checked, nil
}

// readPair returns the chain to present, its own certificate first. One field may hold both it and the key.
func (t TLS) readPair(storedKey, moved string) ([]*x509.Certificate, *privateKey, error) {
	masked := isMask(strings.TrimSpace(t.Key))
	if masked {
		t.Key = ""
	}
	inCertificate, err := readPEM(certificateField, t.Certificate)
	if err != nil {
		return nil, nil, err
	}
	inKey, err := readPEM(keyField, t.Key)
	if err != nil {
		return nil, nil, err
	}
	chain, key := inCertificate.certificates, cmp.Or(inKey.key, inCertificate.key)
	switch {
	case inCertificate.key != nil && chain == nil:
		return nil, nil, problem.Invalid(certificateField, "holds a private key and no certificate: the certificate and the key may be swapped")
	case inKey.key == nil && inKey.certificates != nil:
		return nil, nil, problem.Invalid(keyField, "holds a certificate and no private key: a key starts with -----BEGIN PRIVATE KEY-----")
	case chain == nil:
		chain = inKey.certificates
	}
	if chain == nil && (key != nil || masked) {
		return nil, nil, problem.Missing(certificateField, "give the certificate that belongs to the key, or remove the key")
	}
	if key == nil && masked {
		if key, err = keptKey(storedKey, moved); err != nil {
			return nil, nil, err
		}
	}
	if chain == nil {
		return nil, nil, nil
	}
	if key == nil {
		return nil, nil, problem.Missing(keyField, "give the private key that belongs to the certificate")
	}
	own := slices.IndexFunc(chain, key.belongsTo)
	if own < 0 {
		return nil, nil, problem.Invalid(keyField, "does not match the certificate: give the key with which that certificate was requested")
	}
	return slices.Concat(chain[own:own+1], chain[:own], chain[own+1:]), key, nil
}

// keptKey is what a mask stands for.
func keptKey(stored, moved string) (*privateKey, error) {
	switch {
	case stored == "":
		return nil, problem.Invalid(keyField, "is masked, and none is stored: send the real one")
	case moved != "":
		return nil, problem.Invalid(keyField,
			"must be given again, or the certificate removed, as %s now leads to a host, port or scheme that the stored key was not meant for", moved)
	}
	found, err := readPEM(keyField, stored)
	return found.key, err
}

func checkDates(field string, certificates []*x509.Certificate) error {
	const clockSkew, layout = 5 * time.Minute, "2 January 2006 at 15:04 UTC"
	for _, c := range certificates {
		if time.Now().After(c.NotAfter) {
			return problem.Invalid(field, "has %s, which expired on %s: give a current one", nameOf(c), c.NotAfter.UTC().Format(layout))
		}
		if time.Until(c.NotBefore) > clockSkew {
			return problem.Invalid(field, "has %s, which is not yet valid: save it after %s", nameOf(c), c.NotBefore.UTC().Format(layout))
		}
	}
	return nil
}

// expiry is when the first of the certificates ends, or nil if there are none.
func (t *TLS) expiry() (first *time.Time) {
	if t == nil {
		return nil
	}
	for _, text := range []string{t.Certificate, t.CA} {
		found, _ := readPEM("", text) // It was checked when it was given.
		for _, c := range found.certificates {
			if first == nil || c.NotAfter.Before(*first) {
				first = &c.NotAfter
			}
		}
	}
	return first
}

func maskTLS(settings *TLS) *TLS {
	if settings == nil || settings.Key == "" {
		return settings
	}
	masked := *settings
	masked.Key = mask
	return &masked
}
