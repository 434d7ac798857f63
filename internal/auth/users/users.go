// Package users keeps the dashboard's personal accounts and their sign-ins.
package users

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/auth/audit"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

// Role is what a person may do. Each includes those before it.
type Role string

// The roles.
const (
	Viewer  Role = "viewer"  // reads
	Support Role = "support" // resends, discards, tests and recovers
	Admin   Role = "admin"   // edits endpoints, reveals secrets, manages people and keys
)

// Roles lists the roles, from least to most.
func Roles() []Role { return []Role{Viewer, Support, Admin} }

// Includes reports whether the role may do all that the other may.
func (r Role) Includes(other Role) bool {
	return slices.Index(Roles(), r) >= slices.Index(Roles(), other)
}

// User is an account.
type User struct {
	ID        ids.User
	Name      string
	Role      Role
	CreatedAt time.Time
	// FromProvider says that the person comes by single sign-on, which gives them their name and their role.
	FromProvider bool
}

// Actor is the user as history and the audit log know them.
func (u User) Actor() access.Actor {
	actor := access.Actor{Name: "user:" + u.Name, Reach: access.Everyone()}
	if u.Role == Admin {
		actor.Scopes, actor.Reach = []access.Scope{access.Admin}, actor.Reach.WithURLTokens()
	}
	return actor
}

// Store keeps accounts.
type Store struct {
	pool    *pgxpool.Pool
	hashing gate
	// Browsers that have signed in before wait apart from the rest, so no flood of strangers holds them up.
	staff, strangers *line
	ways             Ways
	// version is set by [Store.IfStill].
	version string
}

// NewStore returns the store.
func NewStore(pool *pgxpool.Pool) *Store {
	return &Store{pool: pool, hashing: newGate(), staff: newLine(), strangers: newLine()}
}

func checkName(name string) (string, error) {
	return input.RequiredName("name", strings.ToLower(strings.TrimSpace(name)), "give a user name or an email address")
}

// Add makes an account. Names do not depend on case.
func (s *Store) Add(ctx context.Context, by access.Actor, name, role, password string) (user User, err error) {
	if user.Name, err = checkName(name); err != nil {
		return user, err
	}
	if user.Role, err = input.Choice("role", role, Roles()...); err != nil {
		return user, err
	}
	hash, err := s.hash(ctx, password)
	if err != nil {
		return user, err
	}
	user.ID = ids.New[ids.User]()
	user.CreatedAt = user.ID.Time()
	err = db.Tx(ctx, s.pool, func(tx pgx.Tx) error {
		if held, err := holdName(ctx, tx, user.Name, nil); err != nil {
			return fmt.Errorf("add user: %w", err)
		} else if !held {
			return problem.Conflict("name_taken", "someone who comes by single sign-on has or had the name %q: choose another", user.Name)
		}
		added, err := tx.Exec(ctx, `
			INSERT INTO postrider.users (id, name, role, password_hash, created_at) VALUES ($1, $2, $3, $4, $5)
			ON CONFLICT (name) DO NOTHING`, user.ID, user.Name, user.Role, hash, user.CreatedAt)
		if err != nil {
			return fmt.Errorf("add user: %w", err)
		}
		if added.RowsAffected() == 0 {
			return problem.Conflict("name_taken", "there is already an account named %q", user.Name)
		}
		return audit.Write(ctx, tx, audit.Entry{Actor: by.Name, Action: "user.add", Subject: user.Name, Detail: "as " + string(user.Role)})
	})
	return user, err
}

// Listed is an account with how many browsers are signed in to it.
type Listed struct {
	User
	SignIns int
	// ShutOut is an admin's doing. InNoGroup is what the provider said when the person last tried to sign in.
	ShutOut, InNoGroup bool
	// Version changes with the role, the password and being shut out, and differs for a new account of the same name.
	Version string
}

const versionSQL = `left(encode(sha256(convert_to(id::text || role || password_hash || shut_out, 'UTF8')), 'hex'), 16)`

// IfStill returns a store that changes an account only while it is that version. An empty version allows any.
func (s *Store) IfStill(version string) *Store {
	conditional := *s
	conditional.version = version
	return &conditional
}

// List returns every account, by name.
func (s *Store) List(ctx context.Context) ([]Listed, error) {
	return db.Collect(ctx, s.pool, pgx.RowToStructByPos[Listed], `
		SELECT id, name, role, created_at, issuer IS NOT NULL,
			(SELECT count(*) FROM postrider.sign_ins WHERE user_id = users.id AND expires_at > now()), shut_out, in_no_group, `+versionSQL+`
		FROM postrider.users ORDER BY name`)
}

// SetRole changes what an account may do, from its next request on.
func (s *Store) SetRole(ctx context.Context, by access.Actor, name, role string) error {
	chosen, err := input.Choice("role", role, Roles()...)
	if err != nil {
		return err
	}
	return s.change(ctx, by, name, "user.set_role", "to "+string(chosen), func(tx pgx.Tx, account User) error {
		if err := account.refuseIfFromProvider("its role follows their groups: change those at the provider"); err != nil {
			return err
		}
		_, err := tx.Exec(ctx, `UPDATE postrider.users SET role = $2 WHERE id = $1`, account.ID, chosen)
		return err
	})
}

// SetPassword replaces the password, signs the account out everywhere, and
// ends any wait that wrong guesses have earned it.
func (s *Store) SetPassword(ctx context.Context, by access.Actor, name, password string) error {
	_, err := s.setPassword(ctx, by, name, password)
	return err
}

func (s *Store) setPassword(ctx context.Context, by access.Actor, name, password string) (hash string, err error) {
	if hash, err = s.hash(ctx, password); err != nil {
		return "", err
	}
	return hash, s.change(ctx, by, name, "user.set_password", "", func(tx pgx.Tx, account User) error {
		if err := account.refuseIfFromProvider(hasNoPassword); err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, `UPDATE postrider.users SET password_hash = $2 WHERE id = $1`, account.ID, hash); err != nil {
			return err
		}
		if err := forgetGuesses(ctx, tx, account.Name); err != nil {
			return err
		}
		return endSignIns(ctx, tx, account.ID)
	})
}

// SignOutEverywhere ends all of an account's sign-ins.
func (s *Store) SignOutEverywhere(ctx context.Context, by access.Actor, name string) error {
	return s.change(ctx, by, name, "user.sign_out", "", func(tx pgx.Tx, account User) error { return endSignIns(ctx, tx, account.ID) })
}

// Remove deletes an account. Its name stays in history.
func (s *Store) Remove(ctx context.Context, by access.Actor, name string) error {
	return s.change(ctx, by, name, "user.remove", "", func(tx pgx.Tx, account User) error {
		if err := account.refuseIfFromProvider("their next sign-in would make it again: shut them out instead"); err != nil {
			return err
		}
		if err := endSignIns(ctx, tx, account.ID); err != nil {
			return err
		}
		_, err := tx.Exec(ctx, `DELETE FROM postrider.users WHERE id = $1`, account.ID)
		return err
	})
}

func endSignIns(ctx context.Context, tx pgx.Tx, id ids.User) error {
	_, err := tx.Exec(ctx, `DELETE FROM postrider.sign_ins WHERE user_id = $1`, id)
	return err
}

func (s *Store) change(ctx context.Context, by access.Actor, name, action, detail string, apply func(pgx.Tx, User) error) error {
	name, err := checkName(name)
	if err != nil {
		return err
	}
	return db.Tx(ctx, s.pool, func(tx pgx.Tx) error {
		account := User{Name: name}
		var version string
		err := tx.QueryRow(ctx, `SELECT id, issuer IS NOT NULL, `+versionSQL+` FROM postrider.users WHERE name = $1 FOR UPDATE`, name).
			Scan(&account.ID, &account.FromProvider, &version)
		if errors.Is(err, pgx.ErrNoRows) {
			return problem.New(http.StatusNotFound, "not_found", "there is no account named %q", name)
		}
		if err == nil && s.version != "" && s.version != version {
			return problem.Conflict("account_changed", "the account %q has changed meanwhile", name).Naming(name)
		}
		if err != nil {
			return fmt.Errorf("read account: %w", err)
		}
		if err := apply(tx, account); err != nil {
			return err
		}
		return audit.Write(ctx, tx, audit.Entry{Actor: by.Name, Action: action, Subject: name, Detail: detail})
	})
}
