package access

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"example.com/postrider/internal/auth/audit"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/share/turns"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/problem"
)

// PortalLink lets a tenant's own people into its part of the dashboard.
type PortalLink struct {
	ID        ids.Link  `json:"id"`
	URL       string    `json:"url"`
	ExpiresAt time.Time `json:"expires_at"`
	Token     string    `json:"-"` // ends the URL
}

// NewPortalLink makes a link under the dashboard's public URL. Only its hash is stored.
func (k *Keys) NewPortalLink(ctx context.Context, by Actor, publicURL, tenant string, request LinkRequest) (link PortalLink, err error) {
	if tenant, err = by.Reach.Tenant(tenant); err != nil {
		return link, err
	}
	if tenant == SystemTenant {
		return link, problem.Invalid("tenant", "%q holds alerts about every tenant, so it has no portal", tenant)
	}
	if request, err = request.checked(); err != nil {
		return link, err
	}

	token := rand.Text()
	hash := sha256.Sum256([]byte(token))
	link.ID, link.URL, link.Token = ids.New[ids.Link](), publicURL+"/portal/open/"+token, token
	var mark []byte
	if by.key.IsZero() {
		mark = k.adminKeyMark(token)
	}
	err = db.Tx(ctx, k.pool, func(tx pgx.Tx) error {
		err := tx.QueryRow(ctx, `
			INSERT INTO postrider.portal_links (id, sha256, tenant, key_id, admin_key_mark, read_only, user_name, return_url, expires_at)
			VALUES (@id, @hash, @tenant, @key, @mark, @read_only, @user, @return_url,
				least(now() + @life, (SELECT expires_at FROM postrider.api_keys WHERE id = @key)))
			RETURNING expires_at`,
			pgx.NamedArgs{
				"id": link.ID, "hash": hash[:], "tenant": tenant, "key": by.key, "mark": mark, "life": time.Duration(*request.TTL),
				"read_only": request.ReadOnly, "user": request.User, "return_url": request.ReturnURL,
			}).Scan(&link.ExpiresAt)
		if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.ConstraintName == "portal_links_key_id_fkey" {
			return errKeyUnknown // revoked a moment ago
		}
		if err != nil {
			return fmt.Errorf("store portal link: %w", err)
		}
		return audit.Write(ctx, tx, audit.Entry{Actor: by.Name, Action: "portal_link.create", Tenant: tenant, Subject: link.ID.String(), Detail: request.summary()})
	})
	return link, err
}

// adminKeyMark ties a link to POSTRIDER_ADMIN_KEY, which has no row to end it
// with. Without the link's token the mark says nothing of the key. It is nil on
// a node that has no such key.
func (k *Keys) adminKeyMark(token string) []byte {
	if k.adminKey == nil {
		return nil
	}
	mac := hmac.New(sha256.New, k.adminKey[:])
	mac.Write([]byte(token))
	return mac.Sum(nil)
}

// RevokePortalLinks ends one of a tenant's links, or all of them if only is zero.
func (k *Keys) RevokePortalLinks(ctx context.Context, by Actor, tenant string, only ids.Link) error {
	tenant, err := by.Reach.Tenant(tenant)
	if err != nil {
		return err
	}
	return db.Tx(ctx, k.pool, func(tx pgx.Tx) error {
		ended, err := tx.Exec(ctx, `
			UPDATE postrider.portal_links SET revoked = true
			WHERE tenant = $1 AND id = coalesce($2, id) AND expires_at > now() AND NOT revoked`, tenant, only)
		if err != nil {
			return fmt.Errorf("revoke portal links: %w", err)
		}
		entry := audit.Entry{Actor: by.Name, Action: "portal_link.revoke", Tenant: tenant, Subject: only.String()}
		switch none := ended.RowsAffected() == 0; {
		case none && only.IsZero():
			return nil
		case none:
			return problem.NotFound(only)
		case only.IsZero():
			entry.Subject, entry.Detail = tenant, fmt.Sprintf("all %d", ended.RowsAffected())
		}
		return audit.Write(ctx, tx, entry)
	})
}

// ErrLinkRefused answers a portal token that is missing, altered, revoked or past its time.
var ErrLinkRefused = problem.New(http.StatusUnauthorized, "link_refused", "this link has expired or is not valid: go back to where you got it, and ask for a new one")

// OpenLink is a portal link that still holds.
type OpenLink struct {
	ID   ids.Link
	Left time.Duration
	// Holder has the link's id in its name, by which the audit log tells who made the link.
	Holder Actor
}

// linkLookups take turns as one, as the tenant is not known yet and anyone can have many tokens.
const linkLookups = "\nportal links"

// OpenPortalLink finds the link that has the token.
func (k *Keys) OpenPortalLink(ctx context.Context, token string) (link OpenLink, err error) {
	hash := sha256.Sum256([]byte(token))
	var tenant, user string
	var readOnly bool
	err = k.pool.QueryRow(turns.For(ctx, linkLookups), `
		SELECT id, tenant, user_name, read_only, expires_at - now() FROM postrider.portal_links
		WHERE sha256 = $1 AND expires_at > now() AND NOT revoked AND (admin_key_mark IS NULL OR coalesce(admin_key_mark = $2, NOT $3))`,
		hash[:], k.adminKeyMark(token), k.servesAPI).Scan(&link.ID, &tenant, &user, &readOnly, &link.Left)
	if errors.Is(err, pgx.ErrNoRows) {
		return link, ErrLinkRefused
	}
	if err != nil {
		return link, fmt.Errorf("look up portal link: %w", err)
	}
	link.Holder = Actor{Name: linkActor + link.ID.String(), Reach: Customer(tenant), Subscriber: true, ReadOnly: readOnly}
	if user != "" {
		link.Holder.Name += " for " + user
	}
	if !readOnly {
		link.Holder.Reach = link.Holder.Reach.WithURLTokens()
	}
	return link, nil
}

// ReturnURL finds the way back from the link that has the id or the token, even if it has ended. It is empty if there is none.
func (k *Keys) ReturnURL(ctx context.Context, id ids.Link, token string) (address string, err error) {
	hash := sha256.Sum256([]byte(token))
	err = k.pool.QueryRow(turns.For(ctx, linkLookups),
		`SELECT coalesce(max(return_url), '') FROM postrider.portal_links WHERE id = $1 OR sha256 = $2`, id, hash[:]).Scan(&address)
	if err != nil {
		return "", fmt.Errorf("look up a portal link's return URL: %w", err)
	}
	return address, nil
}
