package alerts

import (
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
)

const certificateExpiring = "endpoint.certificate_expiring"

type certificateAlert struct {
	header
	expiringCertificate
}

type expiringCertificate struct {
	Endpoint  ids.Endpoint `json:"endpoint_id"`
	Tenant    string       `json:"tenant"`
	URL       string       `json:"endpoint_url"`
	ExpiresAt time.Time    `json:"certificate_expires_at"`
}

// certificates alerts once for each of an endpoint's certificates, which is known by its end.
func (c check) certificates(ctx context.Context) error {
	if _, err := c.tx.Exec(ctx, `
		DELETE FROM postrider.alerts WHERE kind = $1
			AND NOT EXISTS (SELECT FROM postrider.endpoints WHERE certificate_expires_at = since AND id::text = subject)`, certificateExpiring); err != nil {
		return err
	}
	found, err := db.Collect(ctx, c.tx, pgx.RowToStructByPos[expiringCertificate], `
		SELECT id, tenant, url, certificate_expires_at FROM postrider.endpoints
		WHERE certificate_expires_at < now() + @warning::interval AND state IN ('active', 'paused') AND tenant <> @system
			AND NOT EXISTS (SELECT FROM postrider.alerts WHERE kind = @kind AND subject = id::text)
		LIMIT 200`,
		pgx.NamedArgs{"warning": endpoints.CertificateWarning, "system": access.SystemTenant, "kind": certificateExpiring})
	if err != nil {
		return err
	}
	for _, e := range found {
		if err := c.remember(ctx, certificateExpiring, uuid.UUID(e.Endpoint).String(), e.ExpiresAt); err != nil {
			return err
		}
		ends := "expires"
		if e.ExpiresAt.Before(c.now) {
			ends = "expired"
		}
		if err := c.publish(ctx, certificateAlert{c.header(certificateExpiring, "/endpoints/"+e.Endpoint.String(),
			"A certificate in the TLS settings of the endpoint %s of %s %s on %s. Its webhooks may fail from then until it is replaced.",
			literal(e.URL), literal(e.Tenant), ends, moment(e.ExpiresAt)), e}); err != nil {
			return err
		}
	}
	return nil
}
