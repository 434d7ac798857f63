package access

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/postrider/internal/auth/audit"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

// Keys makes, lists, revokes and checks API keys.
type Keys struct {
	pool     *pgxpool.Pool
	adminKey *digest
	// servesAPI says that adminKey is the cluster's, or that it has none. Other nodes need not be told it.
	servesAPI bool
	known     keyCache
}

// digest is what is stored of a key. Keys are random, so a fast hash is enough.
type digest = [sha256.Size]byte

// NewKeys returns the store. An adminKey that is not empty has every scope.
func NewKeys(pools *db.Pools, adminKey string, servesAPI bool) *Keys {
	keys := &Keys{pool: pools.General, servesAPI: servesAPI, known: keyCache{pool: pools.Path}}
	if adminKey != "" {
		keys.adminKey = new(sha256.Sum256([]byte(adminKey)))
	}
	return keys
}

// Key is an API key without its secret.
type Key struct {
	ID         ids.Key    `json:"id"`
	Name       string     `json:"name"`
	Scopes     []Scope    `json:"scopes"`
	Tenant     *string    `json:"tenant"`
	CreatedAt  time.Time  `json:"created_at"`
	ExpiresAt  *time.Time `json:"expires_at"`
	LastUsedAt *time.Time `json:"last_used_at"`
}

// NewKey is a key just made. Its secret is never shown again.
type NewKey struct {
	Key
	Secret string `json:"key"`
}

// KeyRequest describes a key to make.
type KeyRequest struct {
	Name      string   `json:"name"`
	Scopes    []string `json:"scopes"`
	Tenant    *string  `json:"tenant"`
	ExpiresAt *string  `json:"expires_at"`
}

// Create makes a key. An actor bound to a tenant makes keys for that tenant only.
func (k *Keys) Create(ctx context.Context, by Actor, request KeyRequest) (NewKey, error) {
	key, err := request.check(by.Reach)
	if err != nil {
		return NewKey{}, err
	}
	secret := "prk_" + rand.Text()
	hash := sha256.Sum256([]byte(secret))
	err = db.Tx(ctx, k.pool, func(tx pgx.Tx) error {
		var expired, tooLate bool
		if err := tx.QueryRow(ctx, `
			INSERT INTO postrider.api_keys (id, name, sha256, scopes, tenant, created_at, expires_at) VALUES ($1, $2, $3, $4, $5, $6, $7)
			RETURNING (expires_at <= now()) IS TRUE, (expires_at > now() + interval '100 years') IS TRUE`,
			key.ID, key.Name, hash[:], key.Scopes, key.Tenant, key.CreatedAt, key.ExpiresAt).Scan(&expired, &tooLate); err != nil {
			return fmt.Errorf("store API key: %w", err)
		}
		if expired || tooLate {
			return problem.Invalid("expires_at", "must be in the future, and within 100 years: leave it out for a key that never expires")
		}
		return audit.Write(ctx, tx, key.audited(by, "key.create"))
	})
	return NewKey{Key: key, Secret: secret}, err
}

func (k Key) audited(by Actor, action string) audit.Entry {
	entry := audit.Entry{Actor: by.Name, Action: action, Subject: k.ID.String(), Detail: fmt.Sprintf("%s %v", k.Name, k.Scopes)}
	if k.Tenant != nil {
		entry.Tenant = *k.Tenant
	}
	return entry
}

func (r KeyRequest) check(reach Reach) (Key, error) {
	name, err := input.RequiredName("name", r.Name, `say who will use the key, such as "billing-service"`)
	if err != nil {
		return Key{}, err
	}
	id := ids.New[ids.Key]()
	key := Key{ID: id, Name: name, CreatedAt: id.Time()}
	if len(r.Scopes) == 0 {
		return Key{}, problem.Missing("scopes", "list any of publish, read, metrics, portal and admin")
	}
	for _, text := range r.Scopes {
		scope, err := input.Choice("scopes", text, Scopes()...)
		if err != nil {
			return Key{}, err
		}
		if !slices.Contains(key.Scopes, scope) {
			key.Scopes = append(key.Scopes, scope)
		}
	}
	if r.ExpiresAt != nil {
		at, err := input.Time("expires_at", *r.ExpiresAt) // blank is the zero time, which Create refuses as past
		if err != nil {
			return Key{}, err
		}
		key.ExpiresAt = new(at.Truncate(time.Microsecond))
	}
	var named string
	if r.Tenant != nil {
		// A script's unset variable must not make a key that reaches everyone.
		if named = *r.Tenant; strings.TrimSpace(named) == "" {
			return Key{}, problem.Invalid("tenant", "is blank: name a tenant, or leave it out for a key that reaches all")
		}
	}
	tenant, err := reach.Filter(named)
	if err != nil || tenant == "" {
		return key, err
	}
	if key.Tenant = &tenant; slices.Contains(key.Scopes, Metrics) {
		return Key{}, problem.Invalid("scopes", "has metrics, which are about all tenants, so the key cannot be bound to one")
	}
	return key, refuseWildcard(tenant)
}

// KeyFilter narrows a list of keys. Empty fields match all.
type KeyFilter struct {
	Tenant string
	page.Span
}

// List returns the keys in reach.
func (k *Keys) List(ctx context.Context, reach Reach, filter KeyFilter, request page.Request) (page.Of[Key], error) {
	query := page.Query[Key]{
		Select: `SELECT id, name, scopes, tenant, created_at, expires_at, last_used_at FROM postrider.api_keys`,
		Key:    "id",
		Scan:   pgx.RowToStructByPos[Key],
		ID:     func(key Key) [16]byte { return key.ID },
	}
	filter.Narrow(&query.Where, "id")
	if err := reach.Narrow(&query.Where, "tenant", filter.Tenant); err != nil {
		return page.Of[Key]{}, err
	}
	return query.Read(ctx, k.pool, request)
}

// Revoke deletes a key, and with it the portal links that it made. It stops
// working here at once, and on other nodes within keyCacheTime.
func (k *Keys) Revoke(ctx context.Context, by Actor, id ids.Key) error {
	var hash []byte
	err := db.Tx(ctx, k.pool, func(tx pgx.Tx) error {
		key := Key{ID: id}
		if err := tx.QueryRow(ctx, `
			DELETE FROM postrider.api_keys WHERE id = $1 AND ($2::text IS NULL OR tenant = $2) RETURNING sha256, name, scopes, tenant`,
			id, by.Reach).Scan(&hash, &key.Name, &key.Scopes, &key.Tenant); err != nil {
			return err
		}
		return audit.Write(ctx, tx, key.audited(by, "key.revoke"))
	})
	if errors.Is(err, pgx.ErrNoRows) {
		return problem.NotFound(id)
	}
	if err != nil {
		return fmt.Errorf("delete API key: %w", err)
	}
	k.known.forget(digest(hash))
	return nil
}
