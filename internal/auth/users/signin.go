package users

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/values/problem"
)

// SignInTime is how long a sign-in lasts.
const SignInTime = 12 * time.Hour

// ErrSignedOut says that a token is unknown, revoked or past its time.
var ErrSignedOut = errors.New("not signed in")

func wrongPassword() error {
	return problem.New(http.StatusUnauthorized, "wrong_password", "the name or the password is wrong")
}

// Session is what a sign-in gives the browser to keep.
type Session struct {
	Token string
	Marks Marks // these outlast the token
}

// SignIn checks a password and begins a session.
func (s *Store) SignIn(ctx context.Context, name, password string, from Browser) (Session, error) {
	if err := s.refuseIfNoPasswords(); err != nil {
		return Session{}, err
	}
	name, err := checkName(name)
	if err != nil {
		return Session{}, wrongPassword()
	}
	hash, err := s.hashOf(ctx, name)
	if err != nil {
		return Session{}, err
	}
	network := networkOf(from.Address)
	g := guess{password: password, hash: hash, line: s.strangers, sender: network, allowances: strangerAllowances(name, network)}
	if mark, known := from.Marks.find(hash); known {
		g.line, g.sender, g.allowances = s.staff, name, ownAllowance("browser:"+mark)
	}
	if err := s.check(ctx, g); err != nil {
		return Session{}, err
	}
	return s.begin(ctx, name, hash, from)
}

// ChangePassword is for someone who is signed in. It ends all of the account's
// sign-ins, and begins a new one for this browser.
func (s *Store) ChangePassword(ctx context.Context, user User, current, next string, from Browser) (Session, error) {
	if err := user.refuseIfFromProvider(hasNoPassword); err != nil {
		return Session{}, err
	}
	hash, err := s.hashOf(ctx, user.Name)
	if err != nil {
		return Session{}, err
	}
	if err := s.check(ctx, guess{
		password: current, hash: hash, line: s.staff, sender: user.Name, allowances: ownAllowance("name:" + user.Name + "\nsigned in"),
	}); err != nil {
		return Session{}, err
	}
	if hash, err = s.setPassword(ctx, user.Actor(), user.Name, next); err != nil {
		return Session{}, err
	}
	return s.begin(ctx, user.Name, hash, from)
}

// guess is a password to check, where it waits, and what it counts against if it is wrong.
type guess struct {
	password, hash string
	line           *line
	sender         string
	allowances     []allowance
}

// check returns nil for the right password. Counting is part of the sender's
// turn, so a flood from one address holds one database connection at a time.
func (s *Store) check(ctx context.Context, g guess) error {
	return g.line.inTurn(ctx, g.sender, func() error {
		if err := s.countGuess(ctx, g.allowances); err != nil {
			return err
		}
		var right bool
		if err := g.line.front.pass(ctx, func() (err error) {
			right, err = s.matches(ctx, g.password, g.hash)
			return err
		}); err != nil {
			return err
		}
		if !right {
			return wrongPassword()
		}
		return s.forgive(ctx, g.allowances)
	})
}

// newToken returns a sign-in's token, and the digest under which it is stored.
func newToken() (token string, digest []byte) {
	token = rand.Text()
	sum := sha256.Sum256([]byte(token))
	return token, sum[:]
}

func (s *Store) begin(ctx context.Context, name, hash string, from Browser) (Session, error) {
	token, digest := newToken()
	// The hash is named again, so that a password changed meanwhile signs nobody in.
	stored, err := s.pool.Exec(ctx, `
		INSERT INTO postrider.sign_ins (sha256, user_id, expires_at)
		SELECT @digest, id, now() + @life FROM postrider.users WHERE name = @name AND password_hash = @hash FOR SHARE`,
		pgx.NamedArgs{"digest": digest, "life": SignInTime, "name": name, "hash": hash})
	if err != nil {
		return Session{}, fmt.Errorf("store sign-in: %w", err)
	}
	if stored.RowsAffected() == 0 {
		return Session{}, wrongPassword()
	}
	return Session{Token: token, Marks: from.Marks.with(hash)}, nil
}

// hashOf returns an account's password hash, which is empty if there is no such account or it has no password.
func (s *Store) hashOf(ctx context.Context, name string) (hash string, err error) {
	err = s.pool.QueryRow(ctx, `SELECT password_hash FROM postrider.users WHERE name = $1`, name).Scan(&hash)
	if err != nil && !errors.Is(err, pgx.ErrNoRows) {
		return "", fmt.Errorf("read account: %w", err)
	}
	return hash, nil
}

// HasPassword has no throttle, so it is not for passwords that a visitor gives.
func (s *Store) HasPassword(ctx context.Context, name, password string) (bool, error) {
	hash, err := s.hashOf(ctx, name)
	if err != nil {
		return false, err
	}
	return s.matches(ctx, password, hash)
}

// SignedIn returns whose token it is. A role from the provider counts only while its group is still set to give it.
func (s *Store) SignedIn(ctx context.Context, token string) (user User, err error) {
	digest := sha256.Sum256([]byte(token))
	var group string
	err = s.pool.QueryRow(ctx, `
		SELECT id, name, role, created_at, issuer IS NOT NULL, coalesce(role_group, '') FROM postrider.sign_ins JOIN postrider.users ON id = user_id
		WHERE sha256 = $1 AND expires_at > now() AND (issuer = $2 OR issuer IS NULL AND $3)`,
		digest[:], s.ways.Issuer, s.TakesPasswords()).Scan(&user.ID, &user.Name, &user.Role, &user.CreatedAt, &user.FromProvider, &group)
	if errors.Is(err, pgx.ErrNoRows) || err == nil && user.FromProvider && s.ways.GroupRoles[group] != user.Role {
		return User{}, ErrSignedOut
	}
	return user, err
}

// SignOut ends one sign-in.
func (s *Store) SignOut(ctx context.Context, token string) error {
	digest := sha256.Sum256([]byte(token))
	_, err := s.pool.Exec(ctx, `DELETE FROM postrider.sign_ins WHERE sha256 = $1`, digest[:])
	return err
}
