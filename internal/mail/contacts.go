package mail

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"net/http"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/auth/audit"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/problem"
)

// MaxContacts is how many a tenant may have. Open invitations count.
const MaxContacts = 10

// How many invitations a tenant may send, and a mailbox may get from all tenants together.
const (
	tenantPerDay    = 15
	mailboxPerDay   = 3
	mailboxPerMonth = 10
)

// isOpen picks the invitations that can still be confirmed.
const isOpen = `state = 'open' AND created_at > now() - interval '7 days'`

// Contact is an address that gets a tenant's mail, or has been invited to.
type Contact struct {
	Address string
	Invited bool // and has yet to confirm
	Refused bool // the mail server would not take its last mail
}

// Contacts lists those of the tenant that the actor is bound to.
func (s *Service) Contacts(ctx context.Context, by access.Actor) ([]Contact, error) {
	tenant, err := by.Reach.Tenant("")
	if err != nil {
		return nil, err
	}
	return listContacts(ctx, s.pools.General, tenant)
}

func listContacts(ctx context.Context, from db.Querier, tenant string) ([]Contact, error) {
	return db.Collect(ctx, from, pgx.RowToStructByPos[Contact], `
		SELECT DISTINCT ON (lower(address)) * FROM (
			SELECT address, false AS invited, refused FROM postrider.mail_recipients WHERE tenant = $1 AND removed_at IS NULL
			UNION ALL
			SELECT address, true, false FROM postrider.mail_invitations WHERE tenant = $1 AND `+isOpen+`
		) AS contacts ORDER BY lower(address), invited`, tenant)
}

// Invite asks an address to confirm that it wants the mail of the actor's tenant.
func (s *Service) Invite(ctx context.Context, by access.Actor, address string) error {
	tenant, err := by.Reach.Tenant("")
	if err != nil {
		return err
	}
	if address, err = checkAddress(address); err != nil {
		return err
	}
	return s.changeContacts(ctx, tenant, func(tx pgx.Tx) error {
		if err := checkRoom(ctx, tx, tenant, address); err != nil {
			return err
		}
		if err := checkLimits(ctx, tx, tenant, mailboxOf(address)); err != nil {
			return err
		}
		m := message{ID: uuid.New(), Tenant: tenant, Address: address, Content: content{Token: rand.Text()}}
		if _, err := tx.Exec(ctx, `
			INSERT INTO postrider.mail_invitations (id, tenant, address, mailbox, token_hash, keep_until) VALUES ($1, $2, $3, $4, $5, now() + $6::interval)`,
			m.ID, tenant, address, mailboxOf(address), hash(m.Content.Token), remembered); err != nil {
			return err
		}
		if err := s.queue(ctx, tx, m); err != nil {
			return err
		}
		return record(ctx, tx, by.Name, "contact.invite", tenant, address)
	})
}

func checkRoom(ctx context.Context, tx pgx.Tx, tenant, address string) error {
	contacts, err := listContacts(ctx, tx, tenant)
	switch {
	case err != nil:
		return err
	case slices.ContainsFunc(contacts, func(c Contact) bool { return strings.EqualFold(c.Address, address) }):
		return problem.Conflict("contact_exists", "that address is on the list already, so no invitation was sent")
	case len(contacts) >= MaxContacts:
		return problem.Conflict("too_many_contacts", "you can have %d contacts: remove one first", MaxContacts)
	}
	return nil
}

func checkLimits(ctx context.Context, tx pgx.Tx, tenant, mailbox string) error {
	if _, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock(hashtext('postrider.mailbox'), hashtext($1))`, mailbox); err != nil {
		return err
	}
	var byTenant, today, thisMonth, declined int
	if err := tx.QueryRow(ctx, `
		SELECT count(*) FILTER (WHERE tenant = $1 AND recent), count(*) FILTER (WHERE mailbox = $2 AND recent),
			count(*) FILTER (WHERE mailbox = $2), count(*) FILTER (WHERE mailbox = $2 AND state = 'declined')
		FROM postrider.mail_invitations, LATERAL (SELECT created_at > now() - interval '24 hours' AS recent) AS age
		WHERE tenant = $1 OR mailbox = $2`, tenant, mailbox).Scan(&byTenant, &today, &thisMonth, &declined); err != nil {
		return err
	}
	switch {
	case byTenant >= tenantPerDay:
		return problem.New(http.StatusTooManyRequests, "too_many_invitations", "you can send %d invitations a day: try again tomorrow", tenantPerDay)
	case today >= mailboxPerDay || thisMonth >= mailboxPerMonth || declined > 0:
		// One answer for all three says little of what other tenants, or the address's owner, have done.
		return problem.New(http.StatusTooManyRequests, "too_many_invitations", "we cannot send that address another invitation for now: ask our support to add it")
	}
	return nil
}

// Remove takes an address off the list of the actor's tenant, and ends its invitation. One that is not there is no error.
func (s *Service) Remove(ctx context.Context, by access.Actor, address string) error {
	tenant, err := by.Reach.Tenant("")
	if err != nil {
		return err
	}
	return s.changeContacts(ctx, tenant, func(tx pgx.Tx) error { return remove(ctx, tx, by.Name, "contact.remove", tenant, address) })
}

func remove(ctx context.Context, tx pgx.Tx, actor, action, tenant, address string) error {
	contacts, err := listContacts(ctx, tx, tenant)
	if err != nil || !slices.ContainsFunc(contacts, func(c Contact) bool { return strings.EqualFold(c.Address, address) }) {
		return err
	}
	if _, err := tx.Exec(ctx, `
		WITH withdrawn AS (
			UPDATE postrider.mail_invitations SET state = 'withdrawn' WHERE tenant = $1 AND lower(address) = lower($2) AND state = 'open')
		UPDATE postrider.tenants SET contacts = ARRAY(SELECT contact FROM unnest(contacts) AS contact WHERE lower(contact) <> lower($2))
		WHERE id = $1`, tenant, address); err != nil {
		return err
	}
	return record(ctx, tx, actor, action, tenant, address)
}

// changeContacts runs a change with the tenant's record locked. A tenant that has only a portal link gets its record here.
func (s *Service) changeContacts(ctx context.Context, tenant string, change func(pgx.Tx) error) error {
	return db.Tx(ctx, s.pools.General, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, `INSERT INTO postrider.tenants (id) VALUES ($1) ON CONFLICT (id) DO UPDATE SET id = $1 WHERE false`, tenant); err != nil {
			return err
		}
		return change(tx)
	})
}

func record(ctx context.Context, tx pgx.Tx, actor, action, tenant, address string) error {
	return audit.Write(ctx, tx, audit.Entry{Actor: actor, Action: action, Tenant: tenant, Subject: tenant, Detail: address})
}

func hash(token string) []byte {
	digest := sha256.Sum256([]byte(token))
	return digest[:]
}
