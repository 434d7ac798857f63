package endpoints

import (
	"slices"
	"time"

	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
	"example.com/postrider/signing"
)

// The versions of Standard Webhooks' signatures.
const (
	SignatureV1  = "v1"  // HMAC, by the secret
	SignatureV2a = "v2a" // Ed25519, by a key that never leaves the server
)

// SigningKey is an Ed25519 key that signs until its time, or for good if it has none.
type SigningKey struct {
	Key   signing.PrivateKey `json:"key"`
	Until time.Time          `json:"until,omitzero"`
}

var signaturesSetting = setting{
	name: "signatures", customer: mayChange,
	value: signaturesColumn{column[[]string]{
		field:     func(e *Endpoint) *[]string { return &e.Signatures },
		given:     func(c Change) patch[[]string] { return c.Signatures },
		byDefault: []string{SignatureV1},
		check:     checkSignatures,
	}},
}

// signaturesColumn shows the public keys together with the versions.
type signaturesColumn struct{ column[[]string] }

func (c signaturesColumn) show(to *Endpoint, from *Target) {
	c.column.show(to, from)
	to.PublicKeys = from.publicKeys()
}

func checkSignatures(name string, versions, stored []string) ([]string, error) {
	if len(versions) == 0 {
		return nil, problem.Invalid(name, "is empty, and every webhook is signed: choose v1, v2a or both")
	}
	return sortedSet(func(name, version, _ string) (string, error) {
		return input.Choice(name, version, SignatureV1, SignatureV2a)
	})(name, versions, stored)
}

// SignsWith reports whether the endpoint's webhooks carry that version of signature.
func (e *Endpoint) SignsWith(version string) bool { return slices.Contains(e.Signatures, version) }

// Signature returns the value of the webhook-signature header for an attempt at the given time.
func (t *Target) Signature(id string, at time.Time, body []byte) (signatures string) {
	if t.SignsWith(SignatureV1) {
		signatures = signing.Sign(id, at, body, t.Private.Secrets(at)...)
	}
	if t.SignsWith(SignatureV2a) {
		if signatures != "" {
			signatures += " "
		}
		signatures += signing.SignV2a(t.ID.String(), id, at, body, t.signingKeys(at)...)
	}
	return signatures
}

// signingKeys returns those that sign at the given time, the newest first.
func (t *Target) signingKeys(at time.Time) (keys []signing.PrivateKey) {
	for _, k := range t.Private.Keys {
		if t.SignsWith(SignatureV2a) && (k.Until.IsZero() || at.Before(k.Until)) {
			keys = append(keys, k.Key)
		}
	}
	return keys
}

func (t *Target) publicKeys() (keys []string) {
	for _, key := range t.signingKeys(time.Now()) {
		keys = append(keys, key.Public().String())
	}
	return keys
}

// provideKey makes a key when v2a is first on. It comes after the defaults, which can turn v2a on too.
// A key is kept while v2a is off, so that a slip does not cost the subscriber the key that they trust.
func (t *Target) provideKey() {
	if t.State != Deleted && t.SignsWith(SignatureV2a) && len(t.Private.Keys) == 0 {
		t.Private.Keys = []SigningKey{{Key: signing.NewPrivateKey()}}
	}
	t.PublicKeys = t.publicKeys()
}

// rotateKey treats the keys as a rotation treats the secrets. While v2a is off it only drops them.
func (t *Target) rotateKey(now, graceEnd time.Time) {
	earlier := t.Private.Keys
	t.Private.Keys = nil
	t.provideKey()
	for _, old := range earlier {
		if old.Until.IsZero() || old.Until.After(graceEnd) {
			old.Until = graceEnd
		}
		if t.SignsWith(SignatureV2a) && old.Until.After(now) {
			t.Private.Keys = append(t.Private.Keys, old)
		}
	}
}
