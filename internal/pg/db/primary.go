package db

import (
	"context"
	"errors"
	"net"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

var errReadOnly = errors.New("the database is read-only")

// deadPeerTimeout is how long a server that has vanished, and so closes
// nothing, can hold a connection. A slow query is not affected.
const deadPeerTimeout = 15 * time.Second

// followPrimary keeps connections only to a server that can write. Left alone,
// pgx takes any host of a list, and keeps a read-only connection for an hour.
func followPrimary(config *pgconn.Config) {
	dialer := net.Dialer{
		KeepAliveConfig: net.KeepAliveConfig{Enable: true, Idle: deadPeerTimeout / 3, Interval: deadPeerTimeout / 3, Count: 2},
		Control:         limitRetransmission,
	}
	config.DialFunc = dialer.DialContext

	targetSessionAttrs := config.ValidateConnect // the URL's own, which must hold too
	config.ValidateConnect = func(ctx context.Context, conn *pgconn.PgConn) error {
		if err := checkWritable(ctx, conn); err != nil || targetSessionAttrs == nil {
			return err
		}
		return targetSessionAttrs(ctx, conn)
	}
	keepOpen := config.OnPgError
	config.OnPgError = func(conn *pgconn.PgConn, refusal *pgconn.PgError) bool {
		return refusal.Code != readOnlyTransaction && keepOpen(conn, refusal)
	}
}

// checkWritable closes a connection that cannot write. It does so inside a
// transaction, which makes a pooler drop its own connection to that server too.
func checkWritable(ctx context.Context, conn *pgconn.PgConn) error {
	results, err := conn.Exec(ctx, `BEGIN ISOLATION LEVEL READ COMMITTED; SHOW transaction_read_only`).ReadAll()
	if err != nil {
		return err
	}
	if string(results[1].Rows[0][0]) == "on" {
		_ = conn.Close(ctx)
		return errReadOnly
	}
	return conn.Exec(ctx, `COMMIT`).Close()
}

// CheckWritable returns an error unless the database answers and takes writes.
func (p *Pools) CheckWritable(ctx context.Context) error {
	return p.Path.AcquireFunc(ctx, func(conn *pgxpool.Conn) error { return checkWritable(ctx, conn.Conn().PgConn()) })
}

// WaitForNotification is conn's own, but fails if the server stops being the
// primary. A connection that only listens would never find that out.
func WaitForNotification(ctx context.Context, conn *pgx.Conn) (*pgconn.Notification, error) {
	const quietTime = 5 * time.Second
	for {
		waiting, cancel := context.WithTimeout(ctx, quietTime)
		message, err := conn.WaitForNotification(waiting)
		if cancel(); ctx.Err() != nil || !pgconn.Timeout(err) {
			return message, err
		}
		checking, cancel := context.WithTimeout(ctx, quietTime)
		err = checkWritable(checking, conn.PgConn())
		if cancel(); err != nil {
			return nil, err
		}
	}
}
