// Package submissions remembers which forms, and which requests with an idempotency
// key, have been sent, so that each acts once on whichever node it arrives.
//
// A submission is claimed before it acts, and finished afterwards. If a node dies
// between the two, nobody can tell whether it acted, and it is never tried again.
package submissions

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/postrider/internal/pg/db"
)

const (
	// TimeLimit is how long a submission may take to act.
	TimeLimit = 30 * time.Second
	// abandonedAfter leaves time to store the result of one that took all of its time.
	abandonedAfter = TimeLimit + 10*time.Second
	// resultLife is short, as a result may hold a new key or password.
	resultLife = 15 * time.Minute
	// recordLife outlasts every sign-in and portal link.
	recordLife = 8 * 24 * time.Hour
)

// State is how far a submission has got.
type State string

// The states. Only the last three are stored.
const (
	Unseen    State = "unseen"
	Acting    State = "acting"
	Done      State = "done"
	Uncertain State = "uncertain" // it failed in a way that leaves open whether it acted
)

// Earlier is what became of the first request with a key.
type Earlier struct {
	State State
	// Result is nil once it has lapsed or been erased, and for another sign-in.
	Result []byte
}

// Store keeps submissions.
type Store struct{ pool *pgxpool.Pool }

// NewStore returns the store.
func NewStore(pool *pgxpool.Pool) *Store { return &Store{pool: pool} }

// Claim reports whether this request is the one to act. If so, the caller
// must follow it with Finish, Release or Abandon.
func (s *Store) Claim(ctx context.Context, key Key) (bool, error) {
	added, err := s.pool.Exec(ctx, `
		INSERT INTO postrider.submissions (id, state, result_until) VALUES (@id, 'acting', now() + @life)
		ON CONFLICT (id) DO NOTHING`, pgx.NamedArgs{"id": key.id, "life": resultLife})
	if err != nil {
		return false, fmt.Errorf("claim a form: %w", err)
	}
	return added.RowsAffected() == 1, nil
}

// Await returns what became of the key, as soon as it is no longer acting.
func (s *Store) Await(ctx context.Context, key Key) (Earlier, error) {
	for pause := 10 * time.Millisecond; ; pause = min(2*pause, 500*time.Millisecond) {
		earlier, err := s.find(ctx, key)
		if err != nil || earlier.State != Acting {
			return earlier, err
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return earlier, ctx.Err()
		}
	}
}

func (s *Store) find(ctx context.Context, key Key) (earlier Earlier, err error) {
	var sealed []byte
	err = s.pool.QueryRow(ctx, `
		SELECT CASE WHEN state = 'acting' AND sent_at < now() - @patience::interval THEN 'uncertain' ELSE state END,
			CASE WHEN result_until > now() THEN result END
		FROM postrider.submissions WHERE id = @id`, pgx.NamedArgs{"id": key.id, "patience": abandonedAfter}).Scan(&earlier.State, &sealed)
	if errors.Is(err, pgx.ErrNoRows) {
		return Earlier{State: Unseen}, nil
	}
	if err != nil {
		return earlier, fmt.Errorf("read a form's result: %w", err)
	}
	earlier.Result = key.open(sealed)
	return earlier, nil
}

// Finish stores the result of a submission that has acted, unless an erasure has come between.
func (s *Store) Finish(ctx context.Context, key Key, result []byte) error {
	_, err := s.pool.Exec(ctx, `
		UPDATE postrider.submissions SET state = 'done', result = CASE WHEN result_until IS NOT NULL THEN @result::bytea END
		WHERE id = @id`, pgx.NamedArgs{"id": key.id, "result": key.seal(result)})
	return err
}

// Release forgets a submission that was refused, so that it can be sent again.
func (s *Store) Release(ctx context.Context, key Key) error {
	_, err := s.pool.Exec(ctx, `DELETE FROM postrider.submissions WHERE id = $1`, key.id)
	return err
}

// Abandon records that a submission may or may not have acted.
func (s *Store) Abandon(ctx context.Context, key Key) error {
	_, err := s.pool.Exec(ctx, `UPDATE postrider.submissions SET state = 'uncertain' WHERE id = $1`, key.id)
	return err
}

// RemoveLapsed adds the statements that drop results and records past their time.
func RemoveLapsed(statements *pgx.Batch) {
	statements.Queue(`UPDATE postrider.submissions SET result = NULL, result_until = NULL WHERE result_until < now()`)
	statements.Queue(`DELETE FROM postrider.submissions WHERE sent_at < now() - $1::interval`, recordLife)
}

// EraseResults drops every result whose tenant is not known, and those of the submissions that
// are acting now. It cannot choose among them, as only their senders can read them.
func EraseResults(ctx context.Context, pool *pgxpool.Pool) error {
	return db.Pipeline(ctx, pool, func(statements *pgx.Batch) {
		statements.Queue(`UPDATE postrider.submissions SET result = NULL, result_until = NULL WHERE result_until IS NOT NULL AND tenant IS NULL`)
	})
}
