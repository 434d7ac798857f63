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

	"example.com/postrider/internal/db"
	"example.com/postrider/internal/problem"
)

// keyCacheTime spares a publish its own query, and is how long a revoked key
// may go on working on another node.
const keyCacheTime = time.Second

// Authenticate returns the actor that holds the key.
func (k *Keys) Authenticate(ctx context.Context, secret string) (Actor, error) {
	hash := sha256.Sum256([]byte(secret))
	if k.adminKey != nil && subtle.ConstantTimeCompare(hash[:], k.adminKey[:]) == 1 {
		return Actor{Name: "key:admin", Scopes: []Scope{Admin}, Reach: Everyone()}, nil
	}
	return k.known.lookUp(ctx, hash)
}

// AuthenticateThroughOutage is Authenticate, but while the database is away it
// trusts a key as this node last read it, though it may have been revoked since.
func (k *Keys) AuthenticateThroughOutage(ctx context.Context, secret string) (Actor, error) {
	by, err := k.Authenticate(ctx, secret)
	if err != nil && db.Unavailable(err) {
		if entry, ok := k.known.entries.Load(sha256.Sum256([]byte(secret))); ok {
			return entry.(cachedKey).actor, nil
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
}

func (c *keyCache) lookUp(ctx context.Context, hash digest) (Actor, error) {
	if entry, ok := c.entries.Load(hash); ok {
		if key := entry.(cachedKey); time.Since(key.readAt) < keyCacheTime {
			return key.actor, nil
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
	key := cachedKey{actor: Actor{Reach: Everyone()}, readAt: time.Now()}
	var tenant *string
	err := c.pool.QueryRow(ctx, `SELECT 'key:' || name, scopes, tenant FROM postrider.api_keys WHERE sha256 = $1`, hash[:]).
		Scan(&key.actor.Name, &key.actor.Scopes, &tenant)
	if errors.Is(err, pgx.ErrNoRows) {
		c.forget(hash)
		return Actor{}, problem.New(http.StatusUnauthorized, "unauthorized", "the API key in the Authorization header is unknown or revoked")
	}
	if err != nil {
		return Actor{}, fmt.Errorf("look up API key: %w", err)
	}
	if tenant != nil {
		key.actor.Reach = Only(*tenant)
	}
	c.entries.Store(hash, key)
	return key.actor, nil
}

func (c *keyCache) forget(hash digest) { c.entries.Delete(hash) }
