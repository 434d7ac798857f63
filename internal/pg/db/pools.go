// Package db opens Postgres and holds what every query shares: the pools,
// transactions that survive a deadlock, and telling an outage from a bug.
package db

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"
)

// Schema holds every table, River's too.
const Schema = "postrider"

const connectTimeout = 5 * time.Second

// Config says how to reach the database.
type Config struct {
	URL string
	// DirectURL and PollOnly each say that URL is a transaction pooler.
	DirectURL string
	PollOnly  bool
}

// Pools keeps apart the kinds of work that must not wait for each other.
// Connections open when first needed.
type Pools struct {
	// Path carries the few statements that run all the time, and keeps their plans.
	Path *pgxpool.Pool
	// General serves people and their programs: lists, searches, exports and edits.
	// Tenants take turns, and each query is planned afresh.
	General *pgxpool.Pool
	// Work is the same for the node's own work off the path: bulk runs, chores,
	// and what a lane does to its whole backlog.
	Work *pgxpool.Pool
	// Jobs is River's.
	Jobs *pgxpool.Pool
	// Lease renews the node's lease, and does nothing else.
	Lease *pgxpool.Pool
	// Direct runs migrations and lends the connections that LISTEN.
	Direct *pgxpool.Pool
	// Listens is false when nothing may LISTEN.
	Listens bool
	pooled  bool
}

// Open checks that the database answers and is new enough.
func Open(ctx context.Context, config Config) (*Pools, error) {
	pooled := config.DirectURL != "" || config.PollOnly
	shared, err := parse(config.URL, pooled)
	if err != nil {
		return nil, fmt.Errorf("POSTRIDER_DATABASE_URL %w", err)
	}
	direct := shared
	if config.DirectURL != "" {
		if direct, err = parse(config.DirectURL, false); err != nil {
			return nil, fmt.Errorf("POSTRIDER_DIRECT_DATABASE_URL %w", err)
		}
	}
	// A pooler hands each transaction to any server connection, so neither
	// prepared statements nor session settings can be relied on behind one.
	path := shared.Copy()
	if !pooled {
		path.ConnConfig.DefaultQueryExecMode = pgx.QueryExecModeCacheStatement
		maps.Copy(path.ConnConfig.RuntimeParams, pathSettings)
	}

	pools := &Pools{
		Path:    newPool(path, 6),
		General: newPoolWithTurns(shared, 6),
		Work:    newPoolWithTurns(shared, 4),
		Jobs:    newPool(shared, 3),
		Lease:   newPool(shared, 1),
		Direct:  newPool(direct, 3),
		Listens: !config.PollOnly,
		pooled:  pooled,
	}
	err = check(ctx, pools.Path, "POSTRIDER_DATABASE_URL")
	if err == nil && config.DirectURL != "" {
		err = check(ctx, pools.Direct, "POSTRIDER_DIRECT_DATABASE_URL")
	}
	if err != nil {
		pools.Close()
		return nil, err
	}
	return pools, nil
}

// Close waits for running queries, then closes every connection.
func (p *Pools) Close() {
	for _, pool := range []*pgxpool.Pool{p.Path, p.General, p.Work, p.Jobs, p.Lease, p.Direct} {
		pool.Close()
	}
}

func parse(url string, pooled bool) (*pgxpool.Config, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		// The parser's message may quote a password.
		return nil, errors.New("is not a Postgres URL such as postgres://user:password@localhost:5432/postrider")
	}
	conn := config.ConnConfig
	conn.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	if conn.ConnectTimeout == 0 {
		conn.ConnectTimeout = connectTimeout
	}
	if conn.RuntimeParams["application_name"] == "" {
		conn.RuntimeParams["application_name"] = "postrider"
	}
	for name, value := range startupSettings {
		maps.DeleteFunc(conn.RuntimeParams, func(given, _ string) bool { return strings.EqualFold(given, name) })
		conn.RuntimeParams[name] = value
	}
	if pooled {
		conn.Tracer = afterBegin{}
	}
	followPrimary(&conn.Config)
	config.MaxConnIdleTime, config.MaxConnLifetimeJitter = time.Minute, 5*time.Minute
	config.PingTimeout = 2 * time.Second
	// The default is one second, which would add a ping to every step of the upkeep.
	config.ShouldPing = func(_ context.Context, c pgxpool.ShouldPingParams) bool {
		return c.IdleDuration > 1500*time.Millisecond
	}
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		conn.TypeMap().RegisterType(&pgtype.Type{
			Name: "timestamptz", OID: pgtype.TimestamptzOID, Codec: &pgtype.TimestamptzCodec{ScanLocation: time.UTC},
		})
		return prepareSession(ctx, conn, pooled)
	}
	return config, nil
}

func newPool(config *pgxpool.Config, size int32) *pgxpool.Pool {
	config = config.Copy()
	config.MaxConns, config.MinConns = size, 0
	pool, err := pgxpool.NewWithConfig(context.Background(), config)
	if err != nil {
		panic(err) // only a size below 1 fails
	}
	return pool
}

func check(ctx context.Context, pool *pgxpool.Pool, setting string) error {
	conn := pool.Config().ConnConfig
	address := net.JoinHostPort(conn.Host, strconv.Itoa(int(conn.Port)))
	var version int
	var encoding string
	err := pool.QueryRow(ctx, `SELECT current_setting('server_version_num')::int, current_setting('server_encoding')`).
		Scan(&version, &encoding)
	switch {
	case err != nil:
		return fmt.Errorf("cannot reach the database at %s: %s (check %s)", address, whyNoConnection(err), setting)
	case version < 150000:
		return fmt.Errorf("the database at %s is Postgres %d, and %s must name 15 or newer", address, version/10000, setting)
	case encoding != "UTF8" && encoding != "SQL_ASCII":
		return fmt.Errorf("the database at %s has the encoding %s, and %s must name one in UTF8", address, encoding, setting)
	}
	return nil
}
