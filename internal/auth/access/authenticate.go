package access

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/singleflight"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/problem"
)

// keyCacheTime spares a publish its own query, and is how long a revoked key
// may go on working on another node.
const keyCacheTime = time.Second

// useStep is how far a key's last_used_at may lag, so that a busy key is not written at each request.
const useStep = 30 * time.Second

var errKeyUnknown = problem.New(http.StatusUnauthorized, "unauthorized", "the API key in the Authorization header is unknown or revoked")

// Authenticate returns the actor that holds the key.
func (k *Keys) Authenticate(ctx context.Context, secret string) (Actor, error) {
	hash := sha256.Sum256([]byte(secret))
	if k.adminKey != nil && subtle.ConstantTimeCompare(hash[:], k.adminKey[:]) == 1 {
		return Actor{Name: "key:admin", Scopes: []Scope{Admin}, Reach: Everyone().WithURLTokens()}, nil
	}
	return k.known.lookUp(ctx, hash)
}

// AuthenticateThroughOutage is Authenticate, but while the database is away it
// trusts a key as this node last read it, though it may have been revoked since.
func (k *Keys) AuthenticateThroughOutage(ctx context.Context, secret string) (Actor, error) {
	by, err := k.Authenticate(ctx, secret)
	if err != nil && db.Unavailable(err) {
		if entry, ok := k.known.entries.Load(sha256.Sum256([]byte(secret))); ok {
			return entry.(cachedKey).holder()
		}
	}
	return by, err
}

// keyCache remembers valid keys only, so guesses cannot make it grow.
type keyCache struct {
	pool    *pgxpool.Pool
	entries sync.Map // digest → cachedKey
	loads   singleflight.Group
}

type cachedKey struct {
	actor  Actor
	readAt time.Time
	left   *time.Duration // until it expires, as of readAt and by the database's clock
}

func (k cachedKey) holder() (Actor, error) {
	if k.left != nil && time.Since(k.readAt) >= *k.left {
		return Actor{}, problem.New(http.StatusUnauthorized, "unauthorized", "the API key in the Authorization header has expired: make a new one")
	}
	return k.actor, nil
}

func (c *keyCache) lookUp(ctx context.Context, hash digest) (Actor, error) {
	if entry, ok := c.entries.Load(hash); ok {
		if key := entry.(cachedKey); time.Since(key.readAt) < keyCacheTime {
			return key.holder()
		}
	}
	actor, err, _ := c.loads.Do(string(hash[:]), func() (any, error) {
		// Other requests share this query, so this caller's leaving must not end it.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
		defer cancel()
		return c.load(ctx, hash)
	})
	return actor.(Actor), err
}

func (c *keyCache) load(ctx context.Context, hash digest) (Actor, error) {
	key := cachedKey{readAt: time.Now()}
	var tenant *string
	var useIsNoted bool
	err := c.pool.QueryRow(ctx, `
		SELECT id, 'key:' || name, scopes, tenant, expires_at - now(), (last_used_at > now() - $2::interval) IS TRUE
		FROM postrider.api_keys WHERE sha256 = $1`, hash[:], useStep).
		Scan(&key.actor.key, &key.actor.Name, &key.actor.Scopes, &tenant, &key.left, &useIsNoted)
	if errors.Is(err, pgx.ErrNoRows) {
		c.forget(hash)
		return Actor{}, errKeyUnknown
	}
	if err != nil {
		return Actor{}, fmt.Errorf("look up API key: %w", err)
	}
	key.actor.Reach = reachOfKey(tenant, key.actor.May(Admin))
	c.entries.Store(hash, key)
	actor, err := key.holder()
	if err == nil && !useIsNoted {
		c.noteUse(ctx, actor.key)
	}
	return actor, err
}

// reachOfKey takes a key that is bound to a tenant, and is no admin, to be in that customer's hands.
func reachOfKey(tenant *string, admin bool) Reach {
	switch {
	case tenant == nil && admin:
		return Everyone().WithURLTokens()
	case tenant == nil:
		return Everyone()
	case admin:
		return Only(*tenant).WithURLTokens()
	case *tenant == SystemTenant: // the alerts are the sender's own
		return Only(*tenant)
	default:
		return Customer(*tenant)
	}
}

// noteUse never fails a request. If it cannot write, the key's next load tries again.
func (c *keyCache) noteUse(ctx context.Context, id ids.Key) {
	_, _ = c.pool.Exec(ctx, `
		UPDATE postrider.api_keys SET last_used_at = now()
		WHERE id = (SELECT id FROM postrider.api_keys WHERE id = $1 FOR NO KEY UPDATE SKIP LOCKED)`, id)
}

func (c *keyCache) forget(hash digest) { c.entries.Delete(hash) }
