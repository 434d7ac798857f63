package db

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// Our SQL is written for Postgres's defaults, and our contexts bound its time.
// A company's server, database or role often has other defaults, meant for its
// own application, so each connection puts these back.

// startupSettings are the ones that a pooler also keeps for each client.
var startupSettings = map[string]string{
	"client_encoding":             "UTF8",
	"DateStyle":                   "ISO, MDY",
	"TimeZone":                    "UTC",
	"standard_conforming_strings": "on",
}

// sessionSettings last for the session, or for each transaction behind a pooler.
var sessionSettings = map[string]string{
	"default_transaction_isolation":       "read committed",
	"statement_timeout":                   "0",
	"lock_timeout":                        "0",
	"idle_in_transaction_session_timeout": "0",
	"idle_session_timeout":                "0",
	"transaction_timeout":                 "0", // from Postgres 17
	"IntervalStyle":                       "postgres",
	"bytea_output":                        "hex",
	"extra_float_digits":                  "1",
	"jit":                                 "off", // which takes longer to compile a query of ours than the query takes to run
	"synchronous_commit":                  "on",  // only in place of off, with which a crash loses accepted events
}

const (
	// A timeout or a synchronous_commit in Postrider's own URL is meant for Postrider, and stays.
	setForSession = `
		SELECT set_config(key, value, false) FROM json_each_text($1) JOIN pg_settings ON name = key
		WHERE NOT (source = 'client' AND name ~ 'timeout$|^synchronous_commit$') AND (name <> 'synchronous_commit' OR setting = 'off')`
	setForTransaction = `
		SELECT set_config(key, value, true) FROM json_each_text($1)
		WHERE current_setting(key, true) IS NOT NULL AND (key <> 'synchronous_commit' OR current_setting(key, true) = 'off')`
	// Unlike SET TRANSACTION, this draws no warning in a pipeline that has no BEGIN.
	setReadCommitted = `SET transaction_isolation = 'read committed'`
	// pooledKey marks a connection to a pooler, in its CustomData.
	pooledKey = "pooled"
)

func prepareSession(ctx context.Context, conn *pgx.Conn, pooled bool) error {
	// SQL_ASCII stores any bytes. Asked for UTF8, it would fail every read of a row that holds others.
	if conn.PgConn().ParameterStatus("server_encoding") == "SQL_ASCII" {
		if _, err := conn.Exec(ctx, `SET client_encoding = 'SQL_ASCII'`); err != nil {
			return fmt.Errorf("set the session's encoding: %w", err)
		}
	}
	if pooled {
		conn.PgConn().CustomData()[pooledKey] = true
		return nil
	}
	if _, err := conn.Exec(ctx, setForSession, sessionSettings); err != nil {
		return fmt.Errorf("set up the session: %w", err)
	}
	return nil
}

// newBatch returns a batch that begins with the settings, if conn leads to a pooler.
func newBatch(conn *pgx.Conn) *pgx.Batch {
	var statements pgx.Batch
	if _, pooled := conn.PgConn().CustomData()[pooledKey]; pooled {
		statements.Queue(setReadCommitted)
		statements.Queue(setForTransaction, sessionSettings)
	}
	return &statements
}

// afterBegin follows every BEGIN with the settings that it does not name itself.
// It is a tracer so that it also reaches the transactions of River and goose.
type afterBegin struct{}

type beginKey struct{}

func (afterBegin) TraceQueryStart(ctx context.Context, conn *pgx.Conn, query pgx.TraceQueryStartData) context.Context {
	if conn.PgConn().TxStatus() != 'I' {
		return ctx
	}
	return context.WithValue(ctx, beginKey{}, query.SQL)
}

func (afterBegin) TraceQueryEnd(ctx context.Context, conn *pgx.Conn, _ pgx.TraceQueryEndData) {
	begin, wasIdle := ctx.Value(beginKey{}).(string)
	if !wasIdle || conn.PgConn().TxStatus() != 'T' {
		return
	}
	begin = strings.ToLower(begin)
	settings := maps.Clone(sessionSettings)
	maps.DeleteFunc(settings, func(name, _ string) bool { return strings.Contains(begin, name) })
	encoded, _ := json.Marshal(settings) // strings always encode

	var statements pgconn.Batch
	if !strings.Contains(begin, "isolation level") {
		statements.ExecParams(setReadCommitted, nil, nil, nil, nil)
	}
	statements.ExecParams(setForTransaction, [][]byte{encoded}, nil, nil, nil)
	// A failure aborts the transaction, so that its next statement fails too.
	_ = conn.PgConn().ExecBatch(ctx, &statements).Close()
}
