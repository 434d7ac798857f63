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

	"example.com/postrider/internal/problem"
)

// SignInTime is how long a sign-in lasts.
const SignInTime = 12 * time.Hour

// Wrong guesses allowed in guessSpan. An address gets more than a name, as an
// office or a proxy shares one.
const (
	guessesByName    = 5
	guessesByAddress = 100
	guessSpan        = 5 * time.Minute
)

// ErrSignedOut says that a token is unknown, revoked or past its time.
var ErrSignedOut = errors.New("not signed in")

// SignIn checks a password and returns the token for the browser to keep.
func (s *Store) SignIn(ctx context.Context, name, password, address string) (token string, err error) {
	wrong := problem.New(http.StatusUnauthorized, "wrong_password", "the name or the password is wrong")
	if name, err = checkName(name); err != nil {
		return "", wrong
	}
	// A try is counted before it is checked, so that parallel guesses count too.
	byName, byAddress := "name:"+name, "address:"+address
	if err := s.countTry(ctx, byAddress, guessesByAddress); err != nil {
		return "", err
	}
	if err := s.countTry(ctx, byName, guessesByName); err != nil {
		return "", err
	}

	hash, right, err := s.verify(ctx, name, password)
	if err != nil {
		return "", err
	}
	if !right {
		return "", wrong
	}

	token = rand.Text()
	digest := sha256.Sum256([]byte(token))
	// The hash is named again, so that a password changed meanwhile signs nobody in.
	if _, err := s.pool.Exec(ctx, `
		WITH lapsed AS (DELETE FROM postrider.sign_ins WHERE expires_at < now()),
			forgiven AS (DELETE FROM postrider.sign_in_tries WHERE who = $5 OR ends_at < now() AND who <> $6),
			refunded AS (UPDATE postrider.sign_in_tries SET tries = tries - 1 WHERE who = $6)
		INSERT INTO postrider.sign_ins (sha256, user_id, expires_at)
		SELECT $1, id, now() + $2 FROM postrider.users WHERE name = $3 AND password_hash = $4 FOR SHARE`,
		digest[:], SignInTime, name, hash, byName, byAddress); err != nil {
		return "", fmt.Errorf("store sign-in: %w", err)
	}
	return token, nil
}

func (s *Store) verify(ctx context.Context, name, password string) (hash string, right bool, err error) {
	err = s.pool.QueryRow(ctx, `SELECT password_hash FROM postrider.users WHERE name = $1`, name).Scan(&hash)
	if err != nil && !errors.Is(err, pgx.ErrNoRows) {
		return "", false, fmt.Errorf("read account: %w", err)
	}
	right, err = s.matches(ctx, password, hash)
	return hash, right, err
}

// HasPassword has no throttle, so it is not for passwords that a visitor gives.
func (s *Store) HasPassword(ctx context.Context, name, password string) (bool, error) {
	_, right, err := s.verify(ctx, name, password)
	return right, err
}

func (s *Store) countTry(ctx context.Context, who string, allowed int) error {
	var tries int
	var wait time.Duration
	if err := s.pool.QueryRow(ctx, `
		INSERT INTO postrider.sign_in_tries AS old (who, tries, ends_at) VALUES ($1, 1, now() + $2)
		ON CONFLICT (who) DO UPDATE SET
			tries = CASE WHEN old.ends_at > now() THEN old.tries + 1 ELSE 1 END,
			ends_at = CASE WHEN old.ends_at > now() THEN old.ends_at ELSE excluded.ends_at END
		RETURNING tries, ends_at - now()`, who, guessSpan).Scan(&tries, &wait); err != nil {
		return fmt.Errorf("count sign-in try: %w", err)
	}
	if tries > allowed {
		return problem.New(http.StatusTooManyRequests, "too_many_tries",
			"there have been too many wrong passwords: try again in %d min", int(wait.Minutes())+1).After(wait + time.Second)
	}
	return nil
}

// SignedIn returns whose token it is.
func (s *Store) SignedIn(ctx context.Context, token string) (user User, err error) {
	digest := sha256.Sum256([]byte(token))
	err = s.pool.QueryRow(ctx, `
		SELECT id, name, role, created_at FROM postrider.sign_ins JOIN postrider.users ON id = user_id
		WHERE sha256 = $1 AND expires_at > now()`, digest[:]).Scan(&user.ID, &user.Name, &user.Role, &user.CreatedAt)
	if errors.Is(err, pgx.ErrNoRows) {
		return user, ErrSignedOut
	}
	return user, err
}

// SignOut ends one sign-in.
func (s *Store) SignOut(ctx context.Context, token string) error {
	digest := sha256.Sum256([]byte(token))
	_, err := s.pool.Exec(ctx, `DELETE FROM postrider.sign_ins WHERE sha256 = $1`, digest[:])
	return err
}

// CheckPassword is SignIn, with its throttle, for someone who needs no token.
func (s *Store) CheckPassword(ctx context.Context, name, password, address string) error {
	token, err := s.SignIn(ctx, name, password, address)
	if err != nil {
		return err
	}
	return s.SignOut(ctx, token)
}
