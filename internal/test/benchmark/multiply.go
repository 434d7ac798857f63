package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"
)

// history is what a node has stored of one run, and how often to repeat it.
type history struct {
	databaseURL string
	events      int
	span        time.Duration // at least as long as the run took
	copies      int
}

// multiply repeats the run's rows back in time, as if the same run had been made again and again before it.
// It learns the columns and indexes from the database, so it follows the schema. No node may be running.
func (h history) multiply(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, table := range []string{"postrider.events", "postrider.deliveries", "postrider.attempts"} {
		group.Go(func() error {
			if err := h.multiplyTable(ctx, table); err != nil {
				return fmt.Errorf("fill %s: %w", table, err)
			}
			return nil
		})
	}
	return group.Wait()
}

// prepareCopying turns the triggers off, and defines how an id moves back in time.
const prepareCopying = `
	SET session_replication_role = replica; SET synchronous_commit = off; SET jit = off;
	SET temp_buffers = '256MB'; SET maintenance_work_mem = '512MB';
	CREATE FUNCTION pg_temp.earlier(id uuid, millis bigint) RETURNS uuid LANGUAGE sql IMMUTABLE RETURN (
		lpad(to_hex(('x' || encode(substr(uuid_send(id), 1, 6), 'hex'))::bit(48)::bigint - millis), 12, '0')
		|| encode(substr(uuid_send(id), 7), 'hex'))::uuid`

// listIndexes gives the statements that drop each index and build it again, which is far faster than keeping it up.
const listIndexes = `
	SELECT CASE WHEN conname IS NULL THEN 'DROP INDEX ' || indexrelid::regclass
	            ELSE format('ALTER TABLE %s DROP CONSTRAINT %I', indrelid::regclass, conname) END,
	       pg_get_indexdef(indexrelid) || CASE WHEN conname IS NULL THEN '' -- a constraint's own definition lacks the fill factor
	            ELSE format('; ALTER TABLE %s ADD %s USING INDEX %I',
	                indrelid::regclass, CASE WHEN indisprimary THEN 'PRIMARY KEY' ELSE 'UNIQUE' END, conname) END
	FROM pg_index LEFT JOIN pg_constraint ON conindid = indexrelid AND conrelid = indrelid
	WHERE indrelid = $1::regclass`

// listColumns gives each column's name, and its value in a copy.
const listColumns = `
	SELECT string_agg(quote_ident(attname), ', '), string_agg(format(CASE
		WHEN attname IN ('id', 'event_id', 'delivery_id') THEN 'pg_temp.earlier(%I, @millis)'
		WHEN atttypid = 'timestamptz'::regtype THEN $$%I - @millis::bigint * interval '1 millisecond'$$
		WHEN attname = 'idempotency_key' THEN $$'event-' || substr(%I, 7)::bigint + @events$$
		WHEN attname = 'correlation_id' THEN 'pg_temp.earlier(%I::uuid, @millis)' -- the API made it, as a UUIDv7
		WHEN attname = 'seq' THEN '%I - @events'
		ELSE '%I' END, attname), ', ')
	FROM pg_attribute WHERE attrelid = $1::regclass AND attnum > 0 AND NOT attisdropped AND attgenerated = ''`

func (h history) multiplyTable(ctx context.Context, table string) error {
	conn, err := pgx.Connect(ctx, h.databaseURL)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	var names, values string
	if err := conn.QueryRow(ctx, listColumns, table).Scan(&names, &values); err != nil {
		return err
	}
	rows, _ := conn.Query(ctx, listIndexes, table) // CollectRows returns its error
	indexes, err := pgx.CollectRows(rows, pgx.RowToStructByPos[struct{ Drop, Build string }])
	if err != nil {
		return err
	}

	statements := []string{prepareCopying, "CREATE TEMPORARY TABLE original AS TABLE " + table}
	for _, index := range indexes {
		statements = append(statements, index.Drop)
	}
	for back := h.copies; back > 0; back-- {
		moved := strings.NewReplacer("@millis", fmt.Sprint(int64(back)*h.span.Milliseconds()), "@events", fmt.Sprint(back*h.events))
		statements = append(statements, fmt.Sprintf("INSERT INTO %s (%s) SELECT %s FROM original", table, names, moved.Replace(values)))
	}
	// This does what autovacuum would have done while the events came in over days.
	statements = append(statements, "VACUUM "+table)
	for _, index := range indexes {
		statements = append(statements, index.Build)
	}
	for _, statement := range append(statements, "ANALYZE "+table, "CHECKPOINT") {
		if _, err := conn.Exec(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}
