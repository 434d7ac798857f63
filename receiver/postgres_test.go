package receiver_test

import (
	"context"
	"io"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	kit "example.com/postrider/internal/test/testkit"
	"example.com/postrider/receiver"
	"example.com/postrider/receiver/pgstore"
)

// postgres is a subscriber's database. Nothing in its table is unique, so a
// repeated effect would show.
type postgres struct {
	t     *testing.T
	url   string
	pool  *pgxpool.Pool
	store *pgstore.Store
}

func newPostgres(t *testing.T) postgres {
	t.Helper()
	db := postgres{t: t, url: kit.EmptyDatabase(t)}
	db.pool = kit.Connect(t, db.url)
	db.exec(`CREATE TABLE effects (id text, body text)`)
	var err error
	db.store, err = pgstore.New(t.Context(), db.pool)
	kit.Must(t, err)
	t.Cleanup(db.store.Close)
	return db
}

func (db postgres) exec(sql string) {
	db.t.Helper()
	_, err := db.pool.Exec(db.t.Context(), sql)
	kit.Must(db.t, err)
}

func (db postgres) count(sql string) (n int) {
	db.t.Helper()
	kit.Must(db.t, db.pool.QueryRow(db.t.Context(), sql).Scan(&n))
	return n
}

func (db postgres) effects() int { return db.count(`SELECT count(*) FROM effects`) }

// insertThen has its effect in the shared transaction, and then goes on.
func insertThen(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		tx, err := pgstore.Tx(r.Context())
		if err == nil {
			_, err = tx.Exec(r.Context(), `INSERT INTO effects VALUES ($1, $2)`, r.Header.Get("webhook-id"), string(body))
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		next(w, r)
	}
}

func TestTheEffectCommitsWithTheKeyOrNotAtAll(t *testing.T) {
	t.Parallel()
	db := newPostgres(t)
	db.exec(`CREATE TABLE late (n int UNIQUE DEFERRABLE INITIALLY DEFERRED)`)
	send := func(then http.HandlerFunc) string {
		return answer(wrap(t, receiver.Config{Store: db.store}, insertThen(then)), webhook("a"))
	}
	ignoring := func(sql string) http.HandlerFunc {
		return func(_ http.ResponseWriter, r *http.Request) {
			tx, _ := pgstore.Tx(r.Context())
			_, _ = tx.Exec(r.Context(), sql)
		}
	}
	kit.Equal(t, "a failure", send(kit.Statuses(500)), failed)
	kit.Equal(t, "a panic", send(func(http.ResponseWriter, *http.Request) { panic("a bug") }), failed)
	kit.Equal(t, "an ignored error", send(ignoring(`SELECT 1/0`)), unavailable)
	kit.Equal(t, "a lost connection", send(ignoring(`SELECT pg_terminate_backend(pg_backend_pid())`)), unavailable)
	kit.Equal(t, "a failed commit", send(ignoring(`INSERT INTO late VALUES (1), (1)`)), unavailable)
	kit.Equal(t, "effects of those", db.effects(), 0)

	var ended context.Context
	kit.Equal(t, "a success", send(func(_ http.ResponseWriter, r *http.Request) { ended = context.WithoutCancel(r.Context()) }), ok)
	kit.Equal(t, "its repeat", send(succeed), duplicate)
	kit.Equal(t, "effects", db.effects(), 1)
	for name, ctx := range map[string]context.Context{"after the handler": ended, "outside a handler": t.Context()} {
		if _, err := pgstore.Tx(ctx); err == nil {
			t.Errorf("Tx worked %s", name)
		}
	}
}

func TestAnOvertakenHandlerCommitsNothing(t *testing.T) {
	t.Parallel()
	db := newPostgres(t)
	config := receiver.Config{Store: db.store, Lease: time.Hour}
	other := wrap(t, config, insertThen(succeed))
	frozen := wrap(t, config, insertThen(func(http.ResponseWriter, *http.Request) {
		db.exec(`UPDATE webhook_keys SET expires_at = now()`)
		kit.Equal(t, "the second", answer(other, webhook("a")), ok)
	}))
	kit.Equal(t, "the first", answer(frozen, webhook("a")), unavailable)
	kit.Equal(t, "effects", db.effects(), 1)
}

func TestALeaseIsRenewedWhileHandlersFillThePool(t *testing.T) {
	t.Parallel()
	db := newPostgres(t)
	claim := subject{t, db.store, "a"}.claim(time.Hour)
	for range db.pool.Config().MaxConns {
		conn, err := db.pool.Acquire(t.Context())
		kit.Must(t, err)
		defer conn.Release()
	}
	kit.Must(t, claim.Renew(t.Context(), time.Hour))
}

func TestPurgeTakesOnlyWhatIsOver(t *testing.T) {
	t.Parallel()
	db := newPostgres(t)
	db.exec(`INSERT INTO webhook_keys SELECT n::text, NULL, now() - interval '1s' FROM generate_series(1, 5001) n;
		INSERT INTO webhook_keys VALUES ('abandoned', 'x', now() - interval '2 days'),
			('kept: done', NULL, now() + interval '1 day'), ('kept: late', 'x', now() - interval '1 minute')`)
	restarted, err := pgstore.New(t.Context(), db.pool)
	kit.Must(t, err)
	defer restarted.Close()
	kit.Eventually(t, "the purge", func() bool { return db.count(`SELECT count(*) FROM webhook_keys WHERE key NOT LIKE 'kept%'`) == 0 })
	kit.Equal(t, "keys left", db.count(`SELECT count(*) FROM webhook_keys`), 2)
}

func TestStoresMayStartTogether(t *testing.T) {
	t.Parallel()
	pool := kit.Connect(t, kit.EmptyDatabase(t))
	var all sync.WaitGroup
	for range 4 {
		all.Go(func() {
			if store, err := pgstore.New(t.Context(), pool); err != nil {
				t.Error(err)
			} else {
				store.Close()
			}
		})
	}
	all.Wait()
}
