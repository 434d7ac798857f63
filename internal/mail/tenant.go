package mail

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

// CheckContact reads an address that the sender gives a tenant, by the same rule as one that a customer types.
func CheckContact(field, text string) (string, error) {
	address, err := checkAddress(text)
	if err != nil {
		return "", problem.Invalid(field, "is %q, and must be one mail address in ASCII, such as ops@example.com, of up to %d characters",
			input.Excerpt(text), maxAddress)
	}
	return address, nil
}

// Erase removes a tenant's recipients, invitations and mail. What has not been sent yet is not sent.
func Erase(ctx context.Context, pool *pgxpool.Pool, tenant string) error {
	if err := db.Pipeline(ctx, pool, func(statements *pgx.Batch) {
		statements.Queue(`DELETE FROM postrider.mail_recipients WHERE tenant = $1`, tenant) // and with them their topics
		statements.Queue(`DELETE FROM postrider.mail_invitations WHERE tenant = $1`, tenant)
		statements.Queue(`DELETE FROM postrider.mail_messages WHERE tenant = $1`, tenant)
	}); err != nil {
		return fmt.Errorf("erase mail: %w", err)
	}
	return nil
}
