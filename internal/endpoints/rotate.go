package endpoints

import (
	"bytes"
	"context"
	"time"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/auth/audit"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/duration"
	"example.com/postrider/internal/values/etag"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/problem"
	"example.com/postrider/signing"
)

const maxRetiring = 4

// Retiring is an earlier secret that still signs.
type Retiring struct {
	Secret signing.Secret `json:"secret"`
	Until  time.Time      `json:"until"`
}

// Secrets returns those that sign at the given time, the current one first.
func (p Private) Secrets(at time.Time) []signing.Secret {
	secrets := []signing.Secret{p.Secret}
	for _, old := range p.Retiring {
		if at.Before(old.Until) {
			secrets = append(secrets, old.Secret)
		}
	}
	return secrets
}

// lastGraceEnd is when the last of the earlier secrets and keys stops signing, which may have passed. It is nil if there is none.
func (p Private) lastGraceEnd() (end *time.Time) {
	note := func(until time.Time) {
		if !until.IsZero() && (end == nil || until.After(*end)) {
			end = new(until.UTC())
		}
	}
	for _, old := range p.Retiring {
		note(old.Until)
	}
	for _, key := range p.Keys {
		note(key.Until)
	}
	return end
}

// Rotation says how to replace a secret. Both fields are optional.
type Rotation struct {
	Grace  *duration.Duration `json:"grace"`
	Secret *string            `json:"secret"` // else one is made
}

// Rotated is the new secret, and when the old one stops signing.
type Rotated struct {
	Secret      string    `json:"secret"`
	PublicKeys  []string  `json:"public_keys,omitempty"` // as an endpoint's
	GraceEndsAt time.Time `json:"grace_ends_at"`

	version etag.Tag
}

// ETag is the endpoint's, after the rotation.
func (r Rotated) ETag() etag.Tag { return r.version }

// Rotate gives an endpoint a new secret, and with v2a a new key. The old one signs beside
// it until the grace ends, and none that is older outlasts that: a grace of 0 ends them all.
func (s *Store) Rotate(ctx context.Context, by access.Actor, id ids.Endpoint, rotation Rotation) (rotated Rotated, err error) {
	grace := duration.Duration(duration.Day)
	if rotation.Grace != nil {
		grace = *rotation.Grace
	}
	if err := within("grace", grace, 0, duration.Duration(90*duration.Day)); err != nil {
		return rotated, err
	}
	var fresh Private
	if err := fresh.setSecret(rotation.Secret); err != nil {
		return rotated, err
	}

	err = s.lanes.Tx(ctx, s.pools.General, func(tx *queue.Tx) error {
		t, err := s.find(ctx, tx, by.Reach, id, "FOR UPDATE")
		if err != nil {
			return err
		}
		if err := s.condition.Check(t.ETag()); err != nil {
			return err
		}
		var now time.Time // attempts are signed by the database's clock
		if err := tx.QueryRow(ctx, `SELECT now()`).Scan(&now); err != nil {
			return err
		}
		rotated = Rotated{Secret: fresh.Secret.Reveal(), GraceEndsAt: now.Add(time.Duration(grace))}
		t.Private.rotate(fresh.Secret, now, rotated.GraceEndsAt)
		t.rotateKey(now, rotated.GraceEndsAt)
		if max(len(t.Private.Retiring), len(t.Private.Keys)-1) > maxRetiring {
			return problem.Conflict("too_many_secrets", "%d earlier secrets still sign: wait for their grace to end, or rotate with a grace of 0s", maxRetiring)
		}
		if err := s.save(ctx, tx, &t); err != nil {
			return err
		}
		rotated.version, rotated.PublicKeys = t.ETag(), t.publicKeys()
		if err := audit.Write(ctx, tx, t.audited(by, "endpoint.rotate_secret", "with a grace of "+grace.String())); err != nil {
			return err
		}
		return tx.Wake(ctx, id)
	})
	return rotated, err
}

func (p *Private) rotate(fresh signing.Secret, now, graceEnd time.Time) {
	var kept []Retiring
	for _, old := range append([]Retiring{{p.Secret, graceEnd}}, p.Retiring...) {
		if old.Until.After(graceEnd) {
			old.Until = graceEnd
		}
		if old.Until.After(now) && !bytes.Equal(old.Secret, fresh) {
			kept = append(kept, old)
		}
	}
	p.Secret, p.Retiring = fresh, kept
	p.SecretVersion++
}
