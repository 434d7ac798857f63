package endpoints

import (
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

const (
	maxPEM          = 32 << 10
	maxCertificates = 10
	// maxCertificateBits bounds the work of checking a signature by an RSA certificate.
	maxCertificateBits = 8192
)

var (
	// encoding/pem passes over a block that is indented or has lost its line breaks.
	pemBlock = regexp.MustCompile(`(?s)-----BEGIN ([A-Z0-9 ]+)-----(.*?)-----END [A-Z0-9 ]+-----`)
	// escapedBreaks are left when PEM is copied out of JSON or a variable.
	escapedBreaks = strings.NewReplacer(`\n`, "\n", `\r`, "\n", `\/`, "/")
)

// pemContents is what one field holds.
type pemContents struct {
	certificates []*x509.Certificate
	key          *privateKey
}

// readPEM reads text as people paste it, and passes over what stands between the blocks. Its errors quote no block.
func readPEM(field, text string) (found pemContents, err error) {
	if len(text) > maxPEM {
		return found, problem.Invalid(field, "is %d bytes long, and the limit is 32 KiB", len(text))
	}
	if strings.TrimSpace(text) == "" {
		return found, nil
	}
	blocks := pemBlock.FindAllStringSubmatch(escapedBreaks.Replace(text), -1)
	if len(blocks) != strings.Count(text, "-----BEGIN") || len(blocks) != strings.Count(text, "-----END") {
		return found, problem.Invalid(field, "is cut short: paste all of it, from the -----BEGIN line to the -----END line")
	}
	for _, block := range blocks {
		if err := found.add(field, block[1], block[2]); err != nil {
			return found, err
		}
	}
	if found.key == nil && found.certificates == nil {
		return found, problem.Invalid(field, "is not PEM: paste the file's text, which has a line that starts with -----BEGIN. "+
			"`openssl pkcs12 -noenc -in FILE` turns a .p12 or .pfx file into that")
	}
	return found, nil
}

func (p *pemContents) add(field, kind, body string) error {
	if strings.Contains(kind, "ENCRYPTED") || strings.Contains(body, "Proc-Type:") {
		return problem.Invalid(field, "holds a key that is encrypted with a passphrase: give it without one, as `openssl pkey -in FILE` prints it")
	}
	der, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(body), ""))
	if err != nil {
		return problem.Invalid(field, "is damaged between its -----BEGIN and -----END lines: paste it again")
	}
	switch kind {
	case "CERTIFICATE":
		return p.addCertificate(field, der)
	case "PRIVATE KEY", "RSA PRIVATE KEY", "EC PRIVATE KEY":
		if p.key != nil {
			return problem.Invalid(field, "holds more than one private key: keep the one that belongs to the certificate")
		}
		p.key, err = parseKey(field, &pem.Block{Type: kind, Bytes: der})
		return err
	case "EC PARAMETERS": // openssl writes these before a key, which names its curve too
		return nil
	default:
		return problem.Invalid(field, "holds a block of the kind %q, which is neither a certificate nor a private key for TLS", input.Excerpt(kind))
	}
}

func (p *pemContents) addCertificate(field string, der []byte) error {
	c, err := x509.ParseCertificate(der)
	if err != nil {
		return problem.Invalid(field, "holds a certificate that cannot be read: %s", input.Excerpt(strings.TrimPrefix(err.Error(), "x509: ")))
	}
	if public, ok := c.PublicKey.(*rsa.PublicKey); ok && public.N.BitLen() > maxCertificateBits {
		return problem.Invalid(field, "has %s with an RSA key of %d bits, and the limit is %d", nameOf(c), public.N.BitLen(), maxCertificateBits)
	}
	if !slices.ContainsFunc(p.certificates, c.Equal) {
		p.certificates = append(p.certificates, c)
	}
	if len(p.certificates) > maxCertificates {
		return problem.Invalid(field, "has more than %d certificates, which is the limit", maxCertificates)
	}
	return nil
}

func nameOf(c *x509.Certificate) string {
	if c.Subject.CommonName == "" {
		return "a certificate"
	}
	return "the certificate " + strconv.Quote(input.Excerpt(c.Subject.CommonName))
}

func encodeCertificates(certificates []*x509.Certificate) string {
	var text strings.Builder
	for _, c := range certificates {
		text.Write(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: c.Raw}))
	}
	return text.String()
}
