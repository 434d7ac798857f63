package endpoints

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rsa"
	"crypto/x509"
	"encoding/asn1"
	"encoding/pem"
	"math/big"

	"example.com/postrider/internal/values/problem"
)

// Each new connection signs with the key, and an RSA key of twice the size takes eight times as long.
const leastRSABits, mostRSABits = 2048, 4096

// privateKey is the key of a client certificate.
type privateKey struct {
	block  *pem.Block
	public interface{ Equal(crypto.PublicKey) bool }
}

func parseKey(field string, block *pem.Block) (*privateKey, error) {
	if bits := rsaBits(block.Bytes); bits != 0 && (bits < leastRSABits || bits > mostRSABits) {
		return nil, problem.Invalid(field, "holds an RSA key of %d bits, and it must have from %d to %d", bits, leastRSABits, mostRSABits)
	}
	key, err := x509.ParsePKCS8PrivateKey(block.Bytes)
	if err != nil {
		key, err = x509.ParsePKCS1PrivateKey(block.Bytes)
	}
	if err != nil {
		key, err = x509.ParseECPrivateKey(block.Bytes)
	}
	if err == nil {
		switch key := key.(type) {
		case *rsa.PrivateKey:
			return &privateKey{block, &key.PublicKey}, nil
		case ed25519.PrivateKey:
			return &privateKey{block, key.Public().(ed25519.PublicKey)}, nil
		case *ecdsa.PrivateKey:
			if key.Curve != elliptic.P224() {
				return &privateKey{block, &key.PublicKey}, nil
			}
		}
	}
	return nil, problem.Invalid(field, "holds a private key that is damaged, or is none of RSA, Ed25519, and ECDSA on P-256, P-384 or P-521")
}

// rsaBits is the size of the largest number in an RSA key, or 0 for another kind. It does
// no arithmetic, where crypto/x509 would take seconds to check a huge key.
func rsaBits(der []byte) int {
	var pkcs8 struct {
		Version   int
		Algorithm asn1.RawValue
		Key       []byte
	}
	if _, err := asn1.Unmarshal(der, &pkcs8); err == nil {
		der = pkcs8.Key
	}
	var pkcs1 struct {
		Version       int
		N, E, D, P, Q *big.Int
	}
	if _, err := asn1.Unmarshal(der, &pkcs1); err != nil {
		return 0
	}
	return max(pkcs1.N.BitLen(), pkcs1.D.BitLen(), pkcs1.P.BitLen(), pkcs1.Q.BitLen())
}

func (k *privateKey) belongsTo(c *x509.Certificate) bool { return k.public.Equal(c.PublicKey) }

func (k *privateKey) encode() string {
	if k == nil {
		return ""
	}
	return string(pem.EncodeToMemory(k.block))
}
