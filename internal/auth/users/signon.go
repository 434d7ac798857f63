package users

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/auth/audit"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

// Person is someone for whom the sign-on provider vouches. Only the issuer and the subject say who it is.
type Person struct {
	Issuer, Subject string
	Names           []string // what they may be called, best first
	Groups          []string
	Role            Role   // empty if none of their groups has one
	RoleGroup       string // the group that gives the role
}

// signOnActor is who the audit log names for the changes that come from the provider.
const signOnActor = "single sign-on"

// providedAccount is the account of a person from the provider, as it was before this sign-in.
type providedAccount struct {
	id                 ids.User
	name               string
	role               Role
	shutOut, inNoGroup bool
	exists             bool
}

// SignOn makes the person's account or brings it up to date, and returns the token of a new sign-in.
func (s *Store) SignOn(ctx context.Context, person Person) (token string, err error) {
	var refusal error // It does not undo the transaction, which may have ended sign-ins.
	err = db.Tx(ctx, s.pool, func(tx pgx.Tx) error {
		account, err := lockAccountOf(ctx, tx, person)
		switch refusal = nil; {
		case err != nil:
			return err
		case account.shutOut:
			refusal = problem.New(http.StatusForbidden, "shut_out", "an admin has shut %s out of Postrider: ask an admin to let you in again", account.name)
			return nil
		case person.Role == "":
			refusal = person.inNoGroup()
			return account.loseRole(ctx, tx)
		}
		if err := account.follow(ctx, tx, person); err != nil {
			return err
		}
		var digest []byte
		token, digest = newToken()
		_, err = tx.Exec(ctx, `INSERT INTO postrider.sign_ins (sha256, user_id, expires_at) VALUES ($1, $2, now() + $3)`, digest, account.id, SignInTime)
		return err
	})
	if err != nil {
		return "", fmt.Errorf("sign on: %w", err)
	}
	return token, refusal
}

func lockAccountOf(ctx context.Context, tx pgx.Tx, person Person) (a providedAccount, err error) {
	// At a first sign-in there is no row to lock, and two tabs must still make one account.
	if _, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock(hashtextextended($1, 0))`, "postrider sign-on "+person.Subject); err != nil {
		return a, err
	}
	err = tx.QueryRow(ctx, `SELECT id, name, role, shut_out, in_no_group FROM postrider.users WHERE issuer = $1 AND subject = $2 FOR UPDATE`,
		person.Issuer, person.Subject).Scan(&a.id, &a.name, &a.role, &a.shutOut, &a.inNoGroup)
	if errors.Is(err, pgx.ErrNoRows) {
		return providedAccount{id: ids.New[ids.User]()}, nil
	}
	a.exists = true
	return a, err
}

// follow gives the account the person's present name and role, which all of its sign-ins then have.
func (a providedAccount) follow(ctx context.Context, tx pgx.Tx, person Person) error {
	name, err := takeName(ctx, tx, a.id, person.name())
	if err != nil {
		return err
	}
	if _, err := tx.Exec(ctx, `
		INSERT INTO postrider.users (id, name, role, password_hash, created_at, issuer, subject, role_group)
		VALUES (@id, @name, @role, '', @made, @issuer, @subject, @group)
		ON CONFLICT (id) DO UPDATE SET name = @name, role = @role, role_group = @group, in_no_group = false`,
		pgx.NamedArgs{
			"id": a.id, "name": name, "role": person.Role, "group": person.RoleGroup,
			"made": a.id.Time(), "issuer": person.Issuer, "subject": person.Subject,
		}); err != nil {
		return err
	}
	note := func(action, detail string) error {
		return audit.Write(ctx, tx, audit.Entry{Actor: signOnActor, Action: action, Subject: name, Detail: detail})
	}
	role := fmt.Sprintf("%s by the group “%s”", person.Role, person.RoleGroup)
	if !a.exists {
		return note("user.add", fmt.Sprintf("as %s, for the subject %s of %s", role, person.Subject, person.Issuer))
	}
	if name != a.name {
		err = note("user.rename", "from "+a.name)
	}
	if err == nil && (person.Role != a.role || a.inNoGroup) {
		err = note("user.set_role", "to "+role)
	}
	return err
}

func (a providedAccount) loseRole(ctx context.Context, tx pgx.Tx) error {
	if !a.exists || a.inNoGroup {
		return nil
	}
	if _, err := tx.Exec(ctx, `UPDATE postrider.users SET in_no_group = true WHERE id = $1`, a.id); err != nil {
		return err
	}
	if err := endSignIns(ctx, tx, a.id); err != nil {
		return err
	}
	return audit.Write(ctx, tx, audit.Entry{Actor: signOnActor, Action: "user.sign_out", Subject: a.name, Detail: "as none of their groups has a role"})
}

// inNoGroup names the person's own groups, from which an admin sees what to mend.
func (p Person) inNoGroup() error {
	const most = 10
	var named []string
	for _, group := range p.Groups[:min(len(p.Groups), most)] {
		named = append(named, "“"+input.Excerpt(group)+"”")
	}
	if len(p.Groups) > most {
		named = append(named, fmt.Sprintf("and %d more", len(p.Groups)-most))
	}
	return problem.New(http.StatusForbidden, "in_no_group",
		"you are %s at the sign-on provider, but in no group that has a role in Postrider. Ask an admin to add you to one. The groups that the provider named: %s",
		p.name(), cmp.Or(strings.Join(named, ", "), "none"))
}

// SetShutOut keeps a person from the provider out whatever their groups, or lets them in again.
func (s *Store) SetShutOut(ctx context.Context, by access.Actor, name string, shutOut bool) error {
	action := "user.let_in"
	if shutOut {
		action = "user.shut_out"
	}
	return s.change(ctx, by, name, action, "", func(tx pgx.Tx, account User) error {
		if !account.FromProvider {
			return problem.Conflict("has_password", "%s signs in with a password, so remove the account or give it a new password instead", account.Name)
		}
		if _, err := tx.Exec(ctx, `UPDATE postrider.users SET shut_out = $2 WHERE id = $1`, account.ID, shutOut); err != nil || !shutOut {
			return err
		}
		return endSignIns(ctx, tx, account.ID)
	})
}

// refuseIfFromProvider stops a change that is not Postrider's to make.
func (u User) refuseIfFromProvider(because string) error {
	if u.FromProvider {
		return problem.Conflict("from_provider", "the account of %s comes from single sign-on, so %s", u.Name, because)
	}
	return nil
}
