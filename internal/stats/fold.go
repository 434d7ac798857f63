package stats

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
)

// FoldInterval is how often Fold should run. A longer one would make fewer writes, and slower reports.
const FoldInterval = 5 * time.Second

// changesAtOnce is how many rows of stats_changes one transaction folds.
const changesAtOnce = 1000

const foldLock = `hashtext('postrider.stats')`

// row is the key of a row of postrider.stats.
type row struct {
	tenant   string
	day      time.Time
	endpoint [16]byte
}

// additions are counts that are yet to be stored.
type additions map[row]counts

func (a additions) to(r row) counts {
	own := a[r]
	if own == nil {
		own = counts{}
		a[r] = own
	}
	return own
}

func (a additions) sumAllTenants() {
	for r, own := range maps.Clone(a) {
		all := a.to(row{day: r.day})
		for slot, count := range own {
			all[slot] += count
		}
	}
}

// Fold adds the changes to the counts, and removes counts that are past their time. One node does so at a time.
func (s *Store) Fold(ctx context.Context) error {
	var anything bool
	err := s.pools.Path.QueryRow(ctx, `SELECT EXISTS (SELECT FROM postrider.stats_changes)
		OR EXISTS (SELECT FROM postrider.stats WHERE day < `+keptSince+`)`).Scan(&anything)
	for more := anything; more && err == nil; {
		err = db.Tx(ctx, s.pools.Work, func(tx pgx.Tx) (err error) {
			if err = tx.QueryRow(ctx, `SELECT pg_try_advisory_xact_lock(`+foldLock+`)`).Scan(&more); err != nil || !more {
				return err
			}
			if _, err := tx.Exec(ctx, `
				DELETE FROM postrider.stats WHERE ctid = ANY (ARRAY(SELECT ctid FROM postrider.stats WHERE day < `+keptSince+` ORDER BY day LIMIT 2000))`); err != nil {
				return err
			}
			more, err = fold(ctx, tx)
			return err
		})
	}
	if err != nil {
		return fmt.Errorf("fold statistics: %w", err)
	}
	return nil
}

var keptSince = fmt.Sprintf(`date_trunc('day', now() - interval '%d months', 'UTC')`, keptMonths)

// Erase removes a tenant's counts. They stay in the sum of all tenants.
func Erase(ctx context.Context, pool *pgxpool.Pool, tenant string) error {
	for more := true; more; {
		if err := db.Tx(ctx, pool, func(tx pgx.Tx) error {
			if _, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock(`+foldLock+`)`); err != nil {
				return err
			}
			if _, err := fold(ctx, tx); err != nil {
				return err
			}
			return tx.QueryRow(ctx, `
				WITH erased AS (DELETE FROM postrider.stats WHERE tenant = $1)
				SELECT EXISTS (SELECT FROM postrider.stats_changes WHERE $1 = ANY (tenants))`, tenant).Scan(&more)
		}); err != nil {
			return fmt.Errorf("erase statistics: %w", err)
		}
	}
	return nil
}

// fold takes some of the changes, and reports whether there may be more.
func fold(ctx context.Context, tx pgx.Tx) (more bool, err error) {
	var (
		added     = additions{}
		changes   int
		at        time.Time
		tenants   pgtype.FlatArray[string]
		endpoints pgtype.FlatArray[pgtype.UUID]
		facts, ms pgtype.FlatArray[int32]
	)
	rows, _ := tx.Query(ctx, `
		DELETE FROM postrider.stats_changes WHERE ctid = ANY (ARRAY(SELECT ctid FROM postrider.stats_changes LIMIT $1))
		RETURNING at, tenants, endpoints, facts, answer_ms`, changesAtOnce)
	if err := db.Each(rows, []any{&at, &tenants, &endpoints, &facts, &ms}, func() {
		changes++
		day := entry{at: at}.day()
		for i, tenant := range tenants {
			own := added.to(row{tenant, day, endpoints[i].Bytes})
			for slot := range (entry{at, queue.Fact(facts[i]), ms[i]}).slots {
				own[slot]++
			}
		}
	}); err != nil || changes == 0 {
		return false, err
	}
	added.sumAllTenants()
	return changes == changesAtOnce, store(ctx, tx, added)
}

// store adds counts to those that are stored. The caller has the lock.
func store(ctx context.Context, tx pgx.Tx, added additions) error {
	keys := slices.Collect(maps.Keys(added))
	named := pgx.NamedArgs{
		"tenant": db.Column(keys, func(r row) string { return r.tenant }), "day": db.Column(keys, func(r row) time.Time { return r.day }),
		"endpoint": db.Column(keys, func(r row) [16]byte { return r.endpoint }),
	}
	var place int
	var stored []byte
	rows, _ := tx.Query(ctx, `
		SELECT place, counts FROM unnest(@tenant::text[], @day::timestamptz[], @endpoint::uuid[]) WITH ORDINALITY AS key (tenant, day, endpoint, place),
			LATERAL (SELECT counts FROM postrider.stats WHERE tenant = key.tenant AND day = key.day AND endpoint_id = key.endpoint OFFSET 0) AS found`, named)
	if err := db.Each(rows, []any{&place, &stored}, func() {
		for slot, count := range decode(stored) {
			added[keys[place-1]][slot] += count
		}
	}); err != nil {
		return err
	}
	named["counts"] = db.Column(keys, func(r row) []byte { return added[r].encode() })
	_, err := tx.Exec(ctx, `
		INSERT INTO postrider.stats (tenant, day, endpoint_id, counts)
		SELECT * FROM unnest(@tenant::text[], @day::timestamptz[], @endpoint::uuid[], @counts::bytea[])
		ON CONFLICT (tenant, day, endpoint_id) DO UPDATE SET counts = excluded.counts`, named)
	return err
}
