package users

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
)

// name returns the first of the person's names that an account can have, with room left for a mark.
func (p Person) name() string {
	const markRoom = len(" (sso 99999)")
	for _, name := range append(slices.Clone(p.Names), p.Subject) {
		if name, err := checkName(name); err == nil && len(name) <= input.MaxName-markRoom {
			return name
		}
	}
	return "unnamed"
}

// takeName gives a person from the provider the name, or if anyone else has ever had it, the name
// with a mark. History shows people by name, so that is what tells them apart.
func takeName(ctx context.Context, tx pgx.Tx, id ids.User, wanted string) (string, error) {
	for n := 0; ; n++ {
		name := wanted
		if n == 1 {
			name += " (sso)"
		} else if n > 1 {
			name += fmt.Sprintf(" (sso %d)", n)
		}
		if held, err := holdName(ctx, tx, name, &id); held || err != nil {
			return name, err
		}
	}
}

// holdName reserves a name for good, and reports false if it is another's.
// A nil holder stands for all accounts with a password, whose names admins choose.
func holdName(ctx context.Context, tx pgx.Tx, name string, holder *ids.User) (held bool, err error) {
	err = tx.QueryRow(ctx, `
		INSERT INTO postrider.user_names AS old (name, holder) VALUES ($1, $2)
		ON CONFLICT (name) DO UPDATE SET holder = old.holder
		RETURNING holder IS NOT DISTINCT FROM $2`, name, holder).Scan(&held)
	return held, err
}
