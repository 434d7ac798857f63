package endpoints

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/postrider/internal/endpoints/vault"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
)

// eachSealed calls use with every endpoint's encrypted part.
func eachSealed(ctx context.Context, pool *pgxpool.Pool, use func(id ids.Endpoint, sealed []byte, deleted bool)) error {
	var id ids.Endpoint
	var sealed []byte
	var deleted bool
	rows, _ := pool.Query(ctx, `SELECT id, sealed, state = 'deleted' FROM postrider.endpoints`)
	return db.Each(rows, []any{&id, &sealed, &deleted}, func() { use(id, sealed, deleted) })
}

// CheckKey fails if any endpoint was encrypted with a key that the vault lacks.
// Deleted ones hold no secret, and are no reason to stop a node.
func CheckKey(ctx context.Context, pool *pgxpool.Pool, keys *vault.Vault) error {
	locked := 0
	if err := eachSealed(ctx, pool, func(id ids.Endpoint, sealed []byte, deleted bool) {
		if _, err := keys.Open(sealed, id[:]); errors.Is(err, vault.ErrWrongKey) && !deleted {
			locked++
		}
	}); err != nil || locked == 0 {
		return err
	}
	return fmt.Errorf("POSTRIDER_ENCRYPTION_KEY does not decrypt %d of the endpoints in this database: give the key that they were saved with, or list it after the new one", locked)
}

// Rekey encrypts every endpoint under the vault's first key, and returns how
// many needed it. It locks one row at a time and changes no content, so nodes
// that have that key go on undisturbed.
func Rekey(ctx context.Context, pool *pgxpool.Pool, keys *vault.Vault) (changed int, err error) {
	if err := CheckKey(ctx, pool, keys); err != nil {
		return 0, err
	}
	var outdated []ids.Endpoint
	if err := eachSealed(ctx, pool, func(id ids.Endpoint, sealed []byte, _ bool) {
		if !keys.IsCurrent(sealed, id[:]) {
			outdated = append(outdated, id)
		}
	}); err != nil {
		return 0, err
	}
	for _, id := range outdated {
		if err := db.Tx(ctx, pool, func(tx pgx.Tx) error { return reseal(ctx, tx, keys, id) }); err != nil {
			return changed, fmt.Errorf("encrypt %s again: %w", id, err)
		}
		changed++
	}
	return changed, nil
}

func reseal(ctx context.Context, tx pgx.Tx, keys *vault.Vault, id ids.Endpoint) error {
	var sealed []byte
	var deleted bool
	if err := tx.QueryRow(ctx, `SELECT sealed, state = 'deleted' FROM postrider.endpoints WHERE id = $1 FOR UPDATE`, id).Scan(&sealed, &deleted); err != nil {
		return err
	}
	plain, err := keys.Open(sealed, id[:])
	if deleted { // its key may be long gone
		plain, err = []byte(`{}`), nil
	}
	if err == nil {
		_, err = tx.Exec(ctx, `UPDATE postrider.endpoints SET sealed = $2 WHERE id = $1`, id, keys.Seal(plain, id[:]))
	}
	return err
}
