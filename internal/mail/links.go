package mail

import (
	"context"
	"errors"
	"net/http"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/problem"
)

// The paths that a mail's links lead to. A token follows each.
const (
	ConfirmPath = "/portal/mail/confirm/"
	StopPath    = "/portal/mail/stop/"
)

// recipientActor is the audit log's name for whoever holds a link from a mail.
const recipientActor = "mail recipient"

// ErrLinkEnded is the answer to a token that is unknown, or can no longer do what is asked.
var ErrLinkEnded = problem.New(http.StatusNotFound, "mail_link_ended", "this link has ended, or was not copied whole")

// Link is what the token in a mail stands for.
type Link struct {
	Address      string
	IsInvitation bool
	IsOpen       bool // an invitation that can be confirmed
	IsDeclined   bool
	IsContact    bool // the address gets the tenant's mail

	tenant string
}

// OpenLink finds a token's link, and changes nothing.
func (s *Service) OpenLink(ctx context.Context, token string) (Link, error) {
	return findLink(ctx, s.pools.General, token)
}

func findLink(ctx context.Context, from db.Querier, token string) (l Link, err error) {
	stopToken, _ := uuid.Parse(token) // An invitation's is no UUID, and no recipient has the zero one.
	err = from.QueryRow(ctx, `
		SELECT *, EXISTS (SELECT FROM postrider.mail_recipients WHERE tenant = link.tenant AND lower(address) = lower(link.address) AND removed_at IS NULL)
		FROM (
			SELECT tenant, address, true, `+isOpen+`, state = 'declined' FROM postrider.mail_invitations WHERE token_hash = $1
			UNION ALL
			SELECT tenant, address, false, false, false FROM postrider.mail_recipients WHERE stop_token = $2
		) AS link`, hash(token), stopToken).Scan(&l.tenant, &l.Address, &l.IsInvitation, &l.IsOpen, &l.IsDeclined, &l.IsContact)
	if errors.Is(err, pgx.ErrNoRows) {
		return l, ErrLinkEnded
	}
	return l, err
}

// useLink runs an action on the link as it stands once its tenant is locked.
func (s *Service) useLink(ctx context.Context, token string, act func(pgx.Tx, Link) error) error {
	link, err := s.OpenLink(ctx, token)
	if err != nil {
		return err
	}
	return s.changeContacts(ctx, link.tenant, func(tx pgx.Tx) error {
		link, err := findLink(ctx, tx, token)
		if err != nil {
			return err
		}
		return act(tx, link)
	})
}

// Confirm makes an invited address a contact. A repeat does nothing.
func (s *Service) Confirm(ctx context.Context, token string) error {
	return s.useLink(ctx, token, func(tx pgx.Tx, link Link) error {
		switch {
		case link.IsInvitation && !link.IsOpen && link.IsContact:
			return nil
		case !link.IsOpen:
			return ErrLinkEnded
		case !link.IsContact:
			added, err := tx.Exec(ctx, `UPDATE postrider.tenants SET contacts = contacts || $2::text WHERE id = $1 AND cardinality(contacts) < $3`,
				link.tenant, link.Address, MaxContacts)
			if err != nil {
				return err
			} else if added.RowsAffected() == 0 {
				return problem.Conflict("too_many_contacts", "the account has %d contacts already: have one removed, and confirm again", MaxContacts)
			}
		}
		if _, err := tx.Exec(ctx, `UPDATE postrider.mail_invitations SET state = 'confirmed' WHERE token_hash = $1`, hash(token)); err != nil {
			return err
		}
		return record(ctx, tx, recipientActor, "contact.confirm", link.tenant, link.Address)
	})
}

// Unsubscribe takes the link's address off its tenant's list. With an invitation's
// link, it also keeps all tenants from inviting the address for a year. A repeat does nothing.
func (s *Service) Unsubscribe(ctx context.Context, token string) error {
	return s.useLink(ctx, token, func(tx pgx.Tx, link Link) error {
		if link.IsInvitation && !link.IsDeclined {
			if _, err := tx.Exec(ctx, `
				UPDATE postrider.mail_invitations SET state = 'declined', keep_until = now() + interval '1 year' WHERE token_hash = $1`, hash(token)); err != nil {
				return err
			}
			if err := record(ctx, tx, recipientActor, "contact.decline", link.tenant, link.Address); err != nil {
				return err
			}
		}
		return remove(ctx, tx, recipientActor, "contact.unsubscribe", link.tenant, link.Address)
	})
}
