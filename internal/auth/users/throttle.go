package users

import (
	"context"
	"fmt"
	"net/http"
	"net/netip"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/problem"
)

// Wrong guesses allowed in guessSpan.
const (
	guessSpan = 5 * time.Minute

	// guessesByPerson is for one name, from one address or one known browser.
	guessesByPerson = 5
	// guessesByName is for one name from all addresses together. One address
	// cannot use it up, even when two of its spans overlap one of the name's.
	guessesByName = 3 * guessesByPerson
	// guessesByAddress is for all names together. It is large, as an office shares an address.
	guessesByAddress = 100
)

// allowance is a count of wrong guesses, and its limit.
type allowance struct {
	who     string // the key of its row
	guesses int
	// shared says that others count here too, so a right password does not clear it.
	shared bool
}

// strangerAllowances are those of a browser that has not signed in to the
// account before. Their rows are always locked in this order.
func strangerAllowances(name, network string) []allowance {
	return []allowance{
		{who: "address:" + network, guesses: guessesByAddress, shared: true},
		{who: "name:" + name + "\n" + network, guesses: guessesByPerson}, // a name holds no line break
		{who: "name:" + name, guesses: guessesByName, shared: true},
	}
}

// ownAllowance is for someone who has shown before that the account is theirs.
// No stranger's guess counts against it.
func ownAllowance(who string) []allowance { return []allowance{{who: who, guesses: guessesByPerson}} }

// networkOf names whoever is at an address. One IPv6 customer holds a whole /64.
func networkOf(address netip.Addr) string {
	const customerBits = 64
	if address = address.Unmap(); address.Is6() {
		return netip.PrefixFrom(address, customerBits).Masked().String()
	}
	return address.String()
}

// countGuess counts a guess before it is checked, so that parallel guesses
// count too. One that any allowance refuses counts against none: otherwise a
// stranger who is already stopped could still use up the name's.
func (s *Store) countGuess(ctx context.Context, allowances []allowance) error {
	return db.Tx(ctx, s.pool, func(tx pgx.Tx) error {
		for _, a := range allowances {
			var tries int
			var wait time.Duration
			if err := tx.QueryRow(ctx, `
				INSERT INTO postrider.sign_in_tries AS old (who, tries, ends_at) VALUES (@who, 1, now() + @span)
				ON CONFLICT (who) DO UPDATE SET
					tries = CASE WHEN old.ends_at > now() THEN old.tries + 1 ELSE 1 END,
					ends_at = CASE WHEN old.ends_at > now() THEN old.ends_at ELSE excluded.ends_at END
				RETURNING tries, ends_at - now()`, pgx.NamedArgs{"who": a.who, "span": guessSpan}).Scan(&tries, &wait); err != nil {
				return fmt.Errorf("count sign-in try: %w", err)
			}
			if tries > a.guesses {
				return problem.New(http.StatusTooManyRequests, "too_many_tries",
					"there have been too many wrong passwords: try again in %d min", int(wait.Minutes())+1).After(wait + time.Second)
			}
		}
		return nil
	})
}

// forgive takes back the count of a guess that was right.
func (s *Store) forgive(ctx context.Context, allowances []allowance) error {
	return db.Pipeline(ctx, s.pool, func(statements *pgx.Batch) {
		for _, a := range allowances {
			if a.shared {
				statements.Queue(`UPDATE postrider.sign_in_tries SET tries = tries - 1 WHERE who = $1 AND tries > 0`, a.who)
			} else {
				statements.Queue(`DELETE FROM postrider.sign_in_tries WHERE who = $1`, a.who)
			}
		}
	})
}

// forgetGuesses clears what has been counted against a name, from every address.
func forgetGuesses(ctx context.Context, tx pgx.Tx, name string) error {
	_, err := tx.Exec(ctx, `DELETE FROM postrider.sign_in_tries WHERE split_part(who, E'\n', 1) = $1`, "name:"+name)
	return err
}
