package access

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/audit"
	"example.com/postrider/internal/db"
	"example.com/postrider/internal/duration"
	"example.com/postrider/internal/ids"
	"example.com/postrider/internal/problem"
)

const maxLinkLife = 7 * duration.Day

// PortalLink lets a tenant's own people into its part of the dashboard.
type PortalLink struct {
	URL       string    `json:"url"`
	ExpiresAt time.Time `json:"expires_at"`
}

// LinkRequest describes a link to make.
type LinkRequest struct {
	TTL *duration.Duration `json:"ttl"` // an hour if left out
}

// NewPortalLink makes a link under the dashboard's public URL. Only its hash is stored.
func (k *Keys) NewPortalLink(ctx context.Context, by Actor, publicURL, tenant string, request LinkRequest) (link PortalLink, err error) {
	if tenant, err = by.Reach.Tenant(tenant); err != nil {
		return link, err
	}
	if tenant == SystemTenant {
		return link, problem.Invalid("tenant", "%q holds alerts about every tenant, so it has no portal", tenant)
	}
	life := duration.Duration(time.Hour)
	if request.TTL != nil {
		life = *request.TTL
	}
	if life <= 0 || time.Duration(life) > maxLinkLife {
		return link, problem.Invalid("ttl", "is %v, and must be more than 0s and at most 7d", life)
	}

	id, token := ids.New[ids.Link](), rand.Text()
	hash := sha256.Sum256([]byte(token))
	link.URL = publicURL + "/portal/open/" + token
	err = db.Tx(ctx, k.pool, func(tx pgx.Tx) error {
		if err := tx.QueryRow(ctx, `
			INSERT INTO postrider.portal_links (id, sha256, tenant, expires_at) VALUES ($1, $2, $3, now() + $4) RETURNING expires_at`,
			id, hash[:], tenant, time.Duration(life)).Scan(&link.ExpiresAt); err != nil {
			return fmt.Errorf("store portal link: %w", err)
		}
		return audit.Write(ctx, tx, audit.Entry{Actor: by.Name, Action: "portal_link.create", Tenant: tenant, Subject: id.String(), Detail: "for " + life.String()})
	})
	return link, err
}

// ErrLinkRefused answers a portal token that is missing, altered or past its time.
var ErrLinkRefused = problem.New(http.StatusUnauthorized, "link_refused", "this link has expired or is not valid: go back to where you got it, and ask for a new one")

// Subscriber returns the actor that holds a portal link, and how long it has left.
// The actor's name has the link's id, by which the audit log tells who made the link.
func (k *Keys) Subscriber(ctx context.Context, token string) (by Actor, left time.Duration, err error) {
	hash := sha256.Sum256([]byte(token))
	var id ids.Link
	var tenant string
	err = k.pool.QueryRow(ctx, `SELECT id, tenant, expires_at - now() FROM postrider.portal_links WHERE sha256 = $1 AND expires_at > now()`,
		hash[:]).Scan(&id, &tenant, &left)
	if errors.Is(err, pgx.ErrNoRows) {
		return by, 0, ErrLinkRefused
	}
	if err != nil {
		return by, 0, fmt.Errorf("look up portal link: %w", err)
	}
	return Actor{Name: "portal:" + id.String(), Reach: Only(tenant), Subscriber: true}, left, nil
}
