package endpoints

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/auth/audit"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/duration"
	"example.com/postrider/internal/values/etag"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/problem"
)

const pullTokenPrefix = "prpull_"

func newPullToken() string { return pullTokenPrefix + rand.Text() }

// IsPullToken reports whether the text has the form of one.
func IsPullToken(text string) bool { return strings.HasPrefix(text, pullTokenPrefix) }

// OldPullToken is an earlier token that still works.
type OldPullToken struct {
	Token string    `json:"token"`
	Until time.Time `json:"until"`
}

// Admits reports whether the token may pull at the given time, and until when. The current token has no end.
func (p Private) Admits(token string, at time.Time) (until time.Time, admitted bool) {
	same := func(own string) bool { return own != "" && subtle.ConstantTimeCompare([]byte(own), []byte(token)) == 1 }
	for _, old := range p.OldPullTokens {
		if same(old.Token) {
			return old.Until, at.Before(old.Until)
		}
	}
	return time.Time{}, same(p.PullToken)
}

// PullToken reveals the token with which a pull endpoint's subscriber fetches.
func (s *Store) PullToken(ctx context.Context, by access.Actor, id ids.Endpoint) (string, error) {
	t, err := s.findPulled(ctx, s.pools.General, by.Reach, id, "")
	if err != nil {
		return "", err
	}
	if err := audit.Write(ctx, s.pools.General, t.audited(by, "endpoint.reveal_pull_token", "")); err != nil {
		return "", err
	}
	return t.Private.PullToken, nil
}

func (s *Store) findPulled(ctx context.Context, from db.Querier, reach access.Reach, id ids.Endpoint, lock string) (Target, error) {
	t, err := s.find(ctx, from, reach, id, lock)
	if err == nil && !t.Pull {
		err = problem.Conflict("not_pull", "this endpoint is sent to at its URL, so it has no pull token: create one with pull to get a token")
	}
	return t, err
}

// RotatedPullToken is the new token, and when the old one stops working.
type RotatedPullToken struct {
	PullToken   string    `json:"pull_token"`
	GraceEndsAt time.Time `json:"grace_ends_at"`

	version etag.Tag
}

// ETag is the endpoint's, after the rotation.
func (r RotatedPullToken) ETag() etag.Tag { return r.version }

// RotatePullToken gives a pull endpoint a new token. The old one works beside it until
// the grace ends, and none that is older outlasts that: a grace of 0 ends them all.
func (s *Store) RotatePullToken(ctx context.Context, by access.Actor, id ids.Endpoint, rotation Rotation) (rotated RotatedPullToken, err error) {
	if rotation.Secret != nil {
		return rotated, problem.Invalid("secret", "cannot be given for a pull token, which Postrider makes: leave it out")
	}
	grace := duration.Duration(duration.Day)
	if rotation.Grace != nil {
		grace = *rotation.Grace
	}
	if err := within("grace", grace, 0, duration.Duration(90*duration.Day)); err != nil {
		return rotated, err
	}
	err = s.lanes.Tx(ctx, s.pools.General, func(tx *queue.Tx) error {
		t, err := s.findPulled(ctx, tx, by.Reach, id, "FOR UPDATE")
		if err != nil {
			return err
		}
		if err := s.condition.Check(t.ETag()); err != nil {
			return err
		}
		var now time.Time // tokens are checked by the database's clock
		if err := tx.QueryRow(ctx, `SELECT now()`).Scan(&now); err != nil {
			return err
		}
		graceEnd := now.Add(time.Duration(grace))
		if t.Private.rotatePullToken(now, graceEnd); len(t.Private.OldPullTokens) > maxRetiring {
			return problem.Conflict("too_many_secrets", "%d earlier pull tokens still work: wait for their grace to end, or rotate with a grace of 0s", maxRetiring)
		}
		if err := s.save(ctx, tx, &t); err != nil {
			return err
		}
		rotated = RotatedPullToken{PullToken: t.Private.PullToken, GraceEndsAt: graceEnd, version: t.ETag()}
		if err := audit.Write(ctx, tx, t.audited(by, "endpoint.rotate_pull_token", "with a grace of "+grace.String())); err != nil {
			return err
		}
		return tx.Wake(ctx, id)
	})
	return rotated, err
}

func (p *Private) rotatePullToken(now, graceEnd time.Time) {
	var kept []OldPullToken
	for _, old := range append([]OldPullToken{{p.PullToken, graceEnd}}, p.OldPullTokens...) {
		if old.Until.After(graceEnd) {
			old.Until = graceEnd
		}
		if old.Until.After(now) {
			kept = append(kept, old)
		}
	}
	p.PullToken, p.OldPullTokens = newPullToken(), kept
	p.PullTokenVersion++
}

// Pulled is a pull endpoint as one statement saw it. Its Target is nil if there is none, or it is deleted.
type Pulled struct {
	*Target
	Revision int64     // of its lane, which every edit raises
	At       time.Time // by the database's clock
}

// Pulled reads endpoints for the subscribers that pull from them.
func (s *Store) Pulled(ctx context.Context, wanted []ids.Endpoint) ([]Pulled, error) {
	all, err := db.Collect(ctx, s.pools.Path, func(row pgx.CollectableRow) (p Pulled, _ error) {
		t, err := s.scanWith(row, &p.Revision, &p.At)
		p.Target = &t
		return p, err
	}, `SELECT targets.*, (SELECT revision FROM postrider.lanes WHERE endpoint_id = targets.id), now()
		FROM (`+selectTargets+` WHERE id = ANY ($1) AND pull AND state <> 'deleted') AS targets`, wanted)
	if err != nil {
		return nil, fmt.Errorf("read pull endpoints: %w", err)
	}
	found := make(map[ids.Endpoint]Pulled, len(all))
	for _, p := range all {
		found[p.ID] = p
	}
	return db.Column(wanted, func(id ids.Endpoint) Pulled { return found[id] }), nil
}
