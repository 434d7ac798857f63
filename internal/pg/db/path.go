package db

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// pathSettings pin the plans of Path's prepared statements to index lookups.
// A plan made while a table was empty would otherwise go on scanning it once
// it is full. For the same reason those statements join on
// "id = ANY (ARRAY[x])" or through LATERAL: unlike "id = x", neither can be
// planned as a hash or merge of the whole index. A table that was analysed while
// empty can still get the wrong index, until autovacuum analyses it again.
var pathSettings = map[string]string{
	"plan_cache_mode":   "force_generic_plan",
	"enable_seqscan":    "off",
	"enable_bitmapscan": "off",
	"enable_sort":       "off",
	"jit":               "off",
}

// CommitOnPath is Pipeline on Path, with its plans pinned behind a pooler too.
// A statement that is given its ids in order therefore locks rows in that
// order, and needs no pass to lock them first.
func (p *Pools) CommitOnPath(ctx context.Context, build func(*pgx.Batch)) error {
	return p.CommitPinned(ctx, p.Path, build)
}

// CommitPinned is CommitOnPath on any of the pools.
func (p *Pools) CommitPinned(ctx context.Context, pool *pgxpool.Pool, build func(*pgx.Batch)) error {
	return Pipeline(ctx, pool, func(statements *pgx.Batch) {
		if p.pooled || pool != p.Path {
			statements.Queue(`SELECT set_config(key, value, true) FROM json_each_text($1)`, pathSettings)
		}
		build(statements)
	})
}
