package submissions

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// RequestLife is how long an idempotency key is remembered. After that it acts again.
const RequestLife = 12 * time.Hour

// NewRequestKey names a request to the API. Without the bearer's secret, nobody can find its answer or read it.
func NewRequestKey(secret, target, idempotencyKey string) Key {
	return NewKey(secret, "request\n"+target+"\n"+idempotencyKey, "")
}

// ClaimRequest is [Store.Claim] for a request, whose tenant is empty if it is not known yet.
// It is followed by FinishRequest, Release or Abandon.
func (s *Store) ClaimRequest(ctx context.Context, key Key, tenant string) (bool, error) {
	added, err := s.pool.Exec(ctx, `
		INSERT INTO postrider.submissions AS stored (id, state, result_until, tenant) VALUES (@id, 'acting', now() + @life, nullif(@tenant, ''))
		ON CONFLICT (id) DO UPDATE SET state = 'acting', sent_at = now(), result = NULL, result_until = excluded.result_until, tenant = excluded.tenant
		WHERE stored.sent_at <= now() - @life::interval`, pgx.NamedArgs{"id": key.id, "life": RequestLife, "tenant": tenant})
	if err != nil {
		return false, fmt.Errorf("claim an idempotency key: %w", err)
	}
	return added.RowsAffected() == 1, nil
}

// FinishRequest is [Store.Finish] for an answer that only the tenant's erasure is to take.
func (s *Store) FinishRequest(ctx context.Context, key Key, tenant string, answer []byte) error {
	_, err := s.pool.Exec(ctx, `
		UPDATE postrider.submissions SET state = 'done',
			result = CASE WHEN result_until IS NOT NULL THEN @result::bytea END, tenant = CASE WHEN result_until IS NOT NULL THEN @tenant::text END
		WHERE id = @id`, pgx.NamedArgs{"id": key.id, "result": key.seal(answer), "tenant": tenant})
	if err != nil {
		return fmt.Errorf("store the answer to an idempotency key: %w", err)
	}
	return nil
}

// EraseTenant is [EraseResults], and drops the answers to the tenant's requests too.
func EraseTenant(ctx context.Context, pool *pgxpool.Pool, tenant string) error {
	if err := EraseResults(ctx, pool); err != nil { // first, as a request that finishes meanwhile gains its tenant
		return err
	}
	_, err := pool.Exec(ctx, `UPDATE postrider.submissions SET result = NULL, result_until = NULL, tenant = NULL WHERE tenant = $1`, tenant)
	return err
}
