package rig

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"time"
)

// Certificate is one for 127.0.0.1, which can serve a server, a client or an authority.
type Certificate struct {
	PEM, KeyPEM string
	Pair        tls.Certificate
}

// NewAuthority returns a self-signed certificate that lasts ten years.
func NewAuthority(name string) Certificate {
	return Certificate{}.IssueBetween(name, time.Now().Add(-time.Hour), time.Now().AddDate(10, 0, 0))
}

// Issue returns a certificate that lasts a year.
func (c Certificate) Issue(name string) Certificate {
	return c.IssueBetween(name, time.Now().Add(-time.Hour), time.Now().AddDate(1, 0, 0))
}

// IssueBetween returns a certificate with the dates given. The zero Certificate issues authorities.
func (c Certificate) IssueBetween(name string, from, until time.Time) Certificate {
	key := sure(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: name}, NotBefore: from, NotAfter: until, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		BasicConstraintsValid: true, IsCA: c.PEM == "",
	}
	issuer, issuerKey := c.Pair.Leaf, c.Pair.PrivateKey
	if template.IsCA {
		issuer, issuerKey = template, key
	}
	der := sure(x509.CreateCertificate(rand.Reader, template, issuer, key.Public(), issuerKey))
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})
	private := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: sure(x509.MarshalPKCS8PrivateKey(key))})
	return Certificate{PEM: string(certificate), KeyPEM: string(private), Pair: sure(tls.X509KeyPair(certificate, private))}
}

// MutualTLS is for a server that this authority vouches for, and that demands the same of its clients.
func (c Certificate) MutualTLS() *tls.Config {
	clients := x509.NewCertPool()
	clients.AddCert(c.Pair.Leaf)
	return &tls.Config{Certificates: []tls.Certificate{c.Issue("server").Pair}, ClientAuth: tls.RequireAndVerifyClientCert, ClientCAs: clients}
}

// sure is for calls that fail only if this file is wrong.
func sure[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
