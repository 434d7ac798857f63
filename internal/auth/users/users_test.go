package users_test

import (
	"errors"
	"net/netip"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/auth/users"
	kit "example.com/postrider/internal/test/testkit"
	"example.com/postrider/internal/values/problem"
)

func TestMain(m *testing.M) { kit.Main(m) }

const password, address = "caf\u00e9 horse battery", "127.0.0.1"

// accounts is a store with the account "desk".
type accounts struct {
	*users.Store
	t    *testing.T
	pool *pgxpool.Pool
}

func open(t *testing.T) accounts {
	t.Helper()
	pool := kit.Connect(t, kit.Database(t))
	a := accounts{users.NewStore(pool), t, pool}
	a.add("Desk")
	return a
}

func (a accounts) add(name string) {
	a.t.Helper()
	_, err := a.Add(a.t.Context(), access.Postrider(), name, "support", password)
	kit.Must(a.t, err)
}

func (a accounts) exec(sql string) {
	a.t.Helper()
	_, err := a.pool.Exec(a.t.Context(), sql)
	kit.Must(a.t, err)
}

func at(address string) users.Browser { return users.Browser{Address: netip.MustParseAddr(address)} }

// try returns the code that a sign-in is refused with, if it is.
func (a accounts) try(name, password, address string) string {
	return a.tryFrom(name, password, at(address))
}

func (a accounts) tryFrom(name, password string, from users.Browser) string {
	_, err := a.SignIn(a.t.Context(), name, password, from)
	if refusal, ok := errors.AsType[*problem.Error](err); ok {
		return refusal.Code
	}
	if err != nil {
		return err.Error()
	}
	return ""
}

func TestPasswordsAreKeptAsSaltedSlowHashes(t *testing.T) {
	t.Parallel()
	a := open(t)
	a.add("other")
	var hashes []string
	kit.Must(t, a.pool.QueryRow(t.Context(), `SELECT array_agg(password_hash) FROM postrider.users`).Scan(&hashes))
	if hashes[0] == hashes[1] || !strings.HasPrefix(hashes[0], "$argon2id$v=19$m=19456,t=2,p=1$") {
		t.Errorf("one password was stored as %q", hashes)
	}
	kit.Equal(t, "as another keyboard types it", a.try(" DESK ", "cafe\u0301 horse battery", address), "")
	kit.Equal(t, "in another case", a.try("desk", strings.ToUpper(password), address), "wrong_password")
	kit.Equal(t, "an unknown name", a.try("nobody", "", address), "wrong_password")
	kit.Equal(t, "a name that cannot be", a.try("de\x00sk", password, address), "wrong_password")
	for _, bad := range []string{"elevenchars", strings.Repeat("a", 1025)} {
		if a.SetPassword(t.Context(), access.Postrider(), "desk", bad) == nil {
			t.Errorf("a password of %d characters was taken", len(bad))
		}
	}
}

func TestGuessesAreThrottledByNameEvenInParallel(t *testing.T) {
	t.Parallel()
	a := open(t)
	a.add("other")
	answers := make([]string, 12)
	var guesses sync.WaitGroup
	for i := range answers {
		guesses.Go(func() { answers[i] = a.try("desk", "a wrong guess", address) })
	}
	guesses.Wait()
	counts := map[string]int{}
	for _, answer := range answers {
		counts[answer]++
	}
	kit.Equal(t, "answers", counts, map[string]int{"wrong_password": 5, "too_many_tries": 7})
	kit.Equal(t, "the right password from elsewhere", a.try("desk", password, "127.0.0.2"), "")
	kit.Equal(t, "the right password from there", a.try("desk", password, address), "too_many_tries")
	kit.Equal(t, "another account", a.try("other", password, address), "")
	a.exec(`UPDATE postrider.sign_in_tries SET ends_at = now()`)
	kit.Equal(t, "after the wait", a.try("desk", password, address), "")
}

func TestOnlyWrongGuessesCountAgainstAnAddress(t *testing.T) {
	t.Parallel()
	a := open(t)
	a.exec(`INSERT INTO postrider.sign_in_tries VALUES ('address:` + address + `', 99, now() + interval '1 hour')`)
	for range 2 {
		kit.Equal(t, "the right password", a.try("desk", password, address), "")
	}
	kit.Equal(t, "the hundredth guess", a.try("nobody", password, address), "wrong_password")
	kit.Equal(t, "the next", a.try("desk", password, address), "too_many_tries")
	kit.Equal(t, "another address", a.try("desk", password, "127.0.0.2"), "")
}

func TestASignInCanBeEnded(t *testing.T) {
	t.Parallel()
	a, ctx, by := open(t), t.Context(), access.Postrider()
	for _, way := range []struct {
		name string
		end  func(token string) error
	}{
		{"signing out", func(token string) error { return a.SignOut(ctx, token) }},
		{"signing out everywhere", func(string) error { return a.SignOutEverywhere(ctx, by, "desk") }},
		{"a new password", func(string) error { return a.SetPassword(ctx, by, "desk", password) }},
		{"time", func(string) error {
			_, err := a.pool.Exec(ctx, `UPDATE postrider.sign_ins SET expires_at = now()`)
			return err
		}},
		{"removal", func(string) error { return a.Remove(ctx, by, "desk") }},
	} {
		session, err := a.SignIn(ctx, "desk", password, at(address))
		kit.Must(t, err)
		token := session.Token
		kit.Must(t, a.SetRole(ctx, by, "desk", "viewer"))
		user, err := a.SignedIn(ctx, token)
		kit.Must(t, err)
		kit.Equal(t, "who is signed in", user.Name+" "+string(user.Role), "desk viewer")
		kit.Must(t, way.end(token))
		if _, err := a.SignedIn(ctx, token); !errors.Is(err, users.ErrSignedOut) {
			t.Errorf("after %s the token gives %v", way.name, err)
		}
	}
}
