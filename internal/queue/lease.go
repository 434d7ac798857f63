package queue

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/postrider/internal/values/ids"
)

const (
	// leaseTime is how long other nodes leave a silent node's lanes alone.
	leaseTime = 10 * time.Second
	// trustTime is how long the node itself relies on a renewal. It is shorter,
	// so its requests are cancelled before another node can start its own.
	trustTime = 8 * time.Second
)

// Lease is a node's proof of life: one row, renewed on its own connection.
// It also keeps the database's time, by which everything falls due.
type Lease struct {
	pool    *pgxpool.Pool
	term    atomic.Pointer[Term]
	started time.Time
	offset  atomic.Int64 // the database's clock less ours
}

// Term is one unbroken stretch of a lease. A node that let its lease lapse
// comes back under a new id, so nothing it held before is still its own.
type Term struct {
	Node     ids.Node
	ctx      context.Context
	end      context.CancelFunc
	expiry   *time.Timer
	deadline atomic.Pointer[time.Time]
}

// Context ends with the term.
func (t *Term) Context() context.Context { return t.ctx }

// Valid reads the clock, and so is right even when a frozen process has just
// woken and its timers have yet to fire.
func (t *Term) Valid() bool {
	return t != nil && t.ctx.Err() == nil && time.Now().Before(*t.deadline.Load())
}

// NewLease returns a lease that the first Renew begins.
func NewLease(pool *pgxpool.Pool) *Lease { return &Lease{pool: pool, started: time.Now()} }

// Term returns the latest term, which may be over.
func (l *Lease) Term() *Term { return l.term.Load() }

// Now is the time on the database's clock.
func (l *Lease) Now() time.Time { return l.local().Add(time.Duration(l.offset.Load())) }

// local is our time, undisturbed by changes to the system clock.
func (l *Lease) local() time.Time { return l.started.Round(0).UTC().Add(time.Since(l.started)) }

// Renew extends the term, or begins a new one. Call it from one goroutine.
func (l *Lease) Renew(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	term, deadline := l.Term(), time.Now().Add(trustTime)
	if term.Valid() {
		err := l.write(ctx, `
			UPDATE postrider.nodes SET expires_at = now() + $2 WHERE id = $1 AND expires_at > now() RETURNING now()`, term.Node)
		if err == nil && term.Valid() {
			term.deadline.Store(&deadline)
			term.expiry.Reset(time.Until(deadline))
		}
		if !errors.Is(err, pgx.ErrNoRows) {
			return err
		}
	}
	if term != nil {
		term.end()
	}

	term = &Term{Node: ids.New[ids.Node]()}
	if err := l.write(ctx, `
		WITH forgotten AS (DELETE FROM postrider.nodes WHERE expires_at < now() - interval '1 hour')
		INSERT INTO postrider.nodes (id, expires_at) VALUES ($1, now() + $2) RETURNING now()`, term.Node); err != nil {
		return err
	}
	term.ctx, term.end = context.WithCancel(context.Background())
	term.deadline.Store(&deadline)
	term.expiry = time.AfterFunc(time.Until(deadline), term.end)
	l.term.Store(term)
	return nil
}

func (l *Lease) write(ctx context.Context, sql string, node ids.Node) error {
	var theirs time.Time
	sent := l.local()
	if err := l.pool.QueryRow(ctx, sql, node, leaseTime).Scan(&theirs); err != nil {
		return fmt.Errorf("renew the node's lease: %w", err)
	}
	// The offset moves only when this round trip proves it wrong, so a slow
	// answer does not make the clock jump.
	least, most := theirs.Sub(l.local()), theirs.Sub(sent)
	l.offset.Store(int64(min(max(time.Duration(l.offset.Load()), least), most)))
	return nil
}

// Resign ends the lease, so that other nodes need not wait for it to lapse.
func (l *Lease) Resign(ctx context.Context) error {
	term := l.Term()
	if term == nil {
		return nil
	}
	term.expiry.Stop()
	term.end()
	_, err := l.pool.Exec(ctx, `DELETE FROM postrider.nodes WHERE id = $1`, term.Node)
	return err
}
