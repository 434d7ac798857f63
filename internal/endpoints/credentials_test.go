package endpoints

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"encoding/asn1"
	"encoding/pem"
	"math/big"
	"reflect"
	"strings"
	"testing"
	"time"

	"example.com/postrider/internal/test/rig"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/signing"
)

const bankURL = "https://bank.example/hooks"

func applied(before Target, change Change) (Target, error) {
	after := before
	err := change.apply(&after, before, Rules{})
	return after, err
}

func bankWith(change Change) (Target, error) {
	change.URL = input.Set(bankURL)
	return applied(Target{Endpoint: Defaults()}, change)
}

func refusedWith(t *testing.T, name string, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%s: got %v, want an error with %q", name, err, want)
	}
}

func block(kind string, der []byte) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
}

func TestPEMWorksAsPeoplePasteIt(t *testing.T) {
	authority := rig.NewAuthority("Bank")
	client := authority.Issue("acme")
	want := TLS{Certificate: client.PEM + authority.PEM, Key: client.KeyPEM, CA: authority.PEM}
	breaking := func(as string) TLS {
		lines := strings.NewReplacer("\n", as)
		return TLS{lines.Replace(want.Certificate), lines.Replace(want.Key), lines.Replace(want.CA)}
	}
	bundle := "Bag Attributes\n  localKeyID: 01\n" + client.KeyPEM + want.Certificate
	for name, given := range map[string]TLS{
		"CRLF":                      breaking("\r\n"),
		"indented":                  breaking("\n    "),
		"on one line":               breaking(" "),
		"out of JSON":               breaking(`\n`),
		"a bundle":                  {Certificate: bundle, CA: want.CA},
		"a bundle beside a mask":    {Certificate: bundle, Key: mask, CA: want.CA},
		"a bundle as the key":       {Key: bundle, CA: want.CA},
		"a bundle twice":            {Certificate: bundle, Key: bundle, CA: want.CA},
		"the chain the wrong way":   {Certificate: authority.PEM + client.PEM, Key: want.Key, CA: want.CA},
		"parameters before the key": {Certificate: want.Certificate, Key: block("EC PARAMETERS", []byte{6, 0}) + want.Key, CA: want.CA},
	} {
		if got, err := bankWith(Change{TLS: input.Set(given)}); err != nil || *got.Private.TLS != want {
			t.Errorf("%s: got %v and %v", name, got.Private.TLS, err)
		}
	}
	if got, err := bankWith(Change{TLS: input.Set(TLS{Key: " \n"})}); err != nil || got.Private.TLS != nil {
		t.Errorf("blank settings: got %v and %v", got.Private.TLS, err)
	}
}

func TestAnRSAKeyCanBePresented(t *testing.T) {
	key, err := rsa.GenerateKey(rand.Reader, leastRSABits)
	if err != nil {
		t.Fatal(err)
	}
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour)}
	der, _ := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	got, err := bankWith(Change{TLS: input.Set(TLS{Certificate: block("CERTIFICATE", der), Key: block("RSA PRIVATE KEY", x509.MarshalPKCS1PrivateKey(key))})})
	if err == nil {
		_, err = tls.X509KeyPair([]byte(got.Private.TLS.Certificate), []byte(got.Private.TLS.Key))
	}
	if err != nil {
		t.Error(err)
	}
}

func TestBadTLSSettingsAreRefused(t *testing.T) {
	authority, now := rig.NewAuthority("Bank"), time.Now()
	client := authority.Issue("acme")
	expired := authority.IssueBetween("old", now.Add(-2*time.Hour), now.Add(-time.Hour))
	early := authority.IssueBetween("next", now.Add(time.Hour), now.Add(2*time.Hour))
	one := big.NewInt(1)
	huge, _ := asn1.Marshal([]*big.Int{new(big.Int), new(big.Int).Lsh(one, 16383), one, one, one, one})
	var many strings.Builder
	for range maxCertificates + 1 {
		many.WriteString(authority.Issue("one of many").PEM)
	}
	for want, given := range map[string]TLS{
		"tls.key does not match":                                 {Certificate: client.PEM, Key: authority.KeyPEM},
		`tls.certificate has the certificate "old", which expir`: {Certificate: expired.PEM, Key: expired.KeyPEM},
		`tls.ca has the certificate "old", which expired`:        {CA: authority.PEM + expired.PEM},
		"which is not yet valid":                                 {Certificate: early.PEM, Key: early.KeyPEM},
		"may be swapped":                                         {Certificate: client.KeyPEM, Key: client.PEM},
		"tls.key holds a certificate and no private key":         {Certificate: client.PEM, Key: client.PEM},
		"tls.ca holds a private key":                             {CA: authority.PEM + authority.KeyPEM},
		"tls.key is required":                                    {Certificate: client.PEM},
		"tls.certificate is required":                            {Key: client.KeyPEM},
		"tls.key is masked, and none is stored":                  {Certificate: client.PEM, Key: mask},
		"tls.key holds a key that is encrypted":                  {Certificate: client.PEM, Key: block("ENCRYPTED PRIVATE KEY", []byte("x"))},
		"encrypted with a passphrase":                            {Key: strings.Replace(client.KeyPEM, "\n", "\nProc-Type: 4,ENCRYPTED\n", 1)},
		"more than one private key":                              {Certificate: client.PEM, Key: client.KeyPEM + early.KeyPEM},
		"RSA key of 16384 bits":                                  {Certificate: client.PEM, Key: block("RSA PRIVATE KEY", huge)},
		"private key that is damaged":                            {Certificate: client.PEM, Key: block("PRIVATE KEY", []byte("x"))},
		`"CERTIFICATE REQUEST"`:                                  {Certificate: block("CERTIFICATE REQUEST", []byte("x"))},
		"tls.ca is cut short":                                    {CA: authority.PEM + client.PEM[:200]},
		"tls.ca is not PEM":                                      {CA: "/etc/ssl/ca.pem"},
		"more than 10 certificates":                              {CA: many.String()},
		"the limit is 32 KiB":                                    {CA: strings.Repeat(authority.PEM, 100)},
	} {
		_, err := bankWith(Change{TLS: input.Set(given)})
		refusedWith(t, want, err, want)
	}
}

func TestAnExpiredCertificateBlocksNoOtherEdit(t *testing.T) {
	expired := rig.NewAuthority("Bank").IssueBetween("old", time.Now().Add(-2*time.Hour), time.Now().Add(-time.Hour))
	before, _ := bankWith(Change{})
	before.Private.TLS = &TLS{Certificate: expired.PEM, Key: expired.KeyPEM}
	if _, err := applied(before, Change{TLS: input.Set(*maskTLS(before.Private.TLS))}); err != nil {
		t.Error(err)
	}
}

func TestBadOAuth2SettingsAreRefused(t *testing.T) {
	for want, spoil := range map[string]func(*Change){
		"oauth2.token_url must start with https://": func(c *Change) { c.OAuth2.Value.TokenURL = "http://login.example" },
		"oauth2.token_url must not hold a user":     func(c *Change) { c.OAuth2.Value.TokenURL = "https://a:b@login.example" },
		"oauth2.client_id is required":              func(c *Change) { c.OAuth2.Value.ClientID = " " },
		"oauth2.client_secret is masked, and none":  func(c *Change) { c.OAuth2.Value.ClientSecret = mask },
		"oauth2.scopes has":                         func(c *Change) { c.OAuth2.Value.Scopes = []string{`"read"`} },
		"a custom header of that name":              func(c *Change) { c.Headers = input.Set(map[string]string{"authorization": "x"}) },
		"the user and password in the URL":          func(c *Change) { c.URL = input.Set("https://a:b@bank.example") },
		"the legacy signature":                      func(c *Change) { c.LegacySignature = input.Set(signing.Legacy{Header: "Authorization", Secret: "s"}) },
	} {
		given := Change{URL: input.Set(bankURL), OAuth2: input.Set(OAuth2{TokenURL: "https://login.example", ClientID: "id", ClientSecret: "secret"})}
		spoil(&given)
		_, err := applied(Target{Endpoint: Defaults()}, given)
		refusedWith(t, want, err, want)
	}
}

func TestCredentialsFollowNoChangeOfOrigin(t *testing.T) {
	client := rig.NewAuthority("Bank").Issue("acme")
	credentials := OAuth2{TokenURL: "https://login.example/token?key=value", ClientID: "id", ClientSecret: "secret", Scopes: []string{"a b", "a"}}
	before, err := bankWith(Change{OAuth2: input.Set(credentials), TLS: input.Set(TLS{Certificate: client.PEM, Key: client.KeyPEM})})
	if want := (&OAuth2{"https://login.example/token?key=****", "id", mask, []string{"a", "b"}, ""}); err != nil || !reflect.DeepEqual(before.OAuth2, want) {
		t.Fatalf("shown as %v: %v", before.OAuth2, err)
	}
	after, err := applied(before, Change{URL: input.Set("https://BANK.example:443/new"), OAuth2: input.Set(*before.OAuth2), TLS: input.Set(*before.TLS)})
	if after.Private.URL = bankURL; err != nil || !reflect.DeepEqual(after.Private, before.Private) {
		t.Errorf("the masks did not keep what is stored: %v", err)
	}

	moved := input.Set("https://other.example/hooks")
	tokensFrom := func(secret string) input.Optional[OAuth2] {
		return input.Set(OAuth2{TokenURL: "https://other.example/token", ClientID: "id", ClientSecret: secret})
	}
	for want, change := range map[string]Change{
		"client_secret must be typed again, or OAuth2 removed": {URL: moved},
		"client_secret must be typed again, as the token URL":  {OAuth2: tokensFrom(mask)},
		"or the certificate removed, as the URL":               {URL: moved, OAuth2: input.Set(credentials)},
		"or the certificate removed, as the token URL":         {OAuth2: tokensFrom("typed")},
	} {
		_, err := applied(before, change)
		refusedWith(t, want, err, want)
	}
	if _, err := applied(before, Change{URL: moved, OAuth2: tokensFrom("typed"), TLS: input.Set(*before.Private.TLS)}); err != nil {
		t.Errorf("with both typed again: %v", err)
	}
}
