package queue

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
)

// A pull endpoint's deliveries are busy while its subscriber holds a lease on them.
// Any node may grant or end one, so each does so under a lock on the endpoint.

// pullNoteInterval spaces out the writes of pulled_at.
const pullNoteInterval = 20 * time.Second

// Receipt names one lease, and the attempt that it becomes.
type Receipt struct {
	Delivery  ids.Delivery
	StartedAt int64 // in microseconds since 1970
}

func (r Receipt) delivery() ids.Delivery { return r.Delivery }

// Time is when the lease began.
func (r Receipt) Time() time.Time { return time.UnixMicro(r.StartedAt).UTC() }

// OpenLease is a delivery that a subscriber has pulled, and has not answered for.
type OpenLease struct {
	Receipt
	OrderingKey string
	EndsAt      time.Time
}

// Leases are all that an endpoint has open.
type Leases struct {
	Open    []OpenLease
	Version int64     // of the lane's row, which every change to them raises
	At      time.Time // by the database's clock
}

// Deliveries returns the ids of what is leased.
func (l Leases) Deliveries() []ids.Delivery { return db.Column(l.Open, OpenLease.delivery) }

const leasesSQL = `
	SELECT version, clock_timestamp(), delivery_id, started_at, ends_at,
		coalesce((SELECT ordering_key FROM postrider.deliveries WHERE id = delivery_id), '')
	FROM postrider.lanes LEFT JOIN postrider.pull_leases ON pull_leases.endpoint_id = @endpoint WHERE lanes.endpoint_id = @endpoint`

func (l *Leases) scan(rows pgx.Rows) error {
	var open OpenLease
	var started time.Time
	return db.Each(rows, []any{&l.Version, &l.At, &open.Delivery, db.OrZero(&started), db.OrZero(&open.EndsAt), &open.OrderingKey}, func() {
		if open.StartedAt = started.UnixMicro(); !open.Delivery.IsZero() {
			l.Open = append(l.Open, open)
		}
	})
}

// Leases reads an endpoint's open leases without the lock.
func (s *Store) Leases(ctx context.Context, tenant string, endpoint ids.Endpoint) (leases Leases, err error) {
	turn, err := s.pullTurns.Take(ctx, tenant)
	defer turn.End()
	if err != nil {
		return leases, err
	}
	rows, _ := s.pools.Path.Query(ctx, leasesSQL, args{"endpoint": endpoint})
	if err := leases.scan(rows); err != nil {
		return leases, fmt.Errorf("read open leases: %w", err)
	}
	return leases, nil
}

// PullTx is a transaction that has a pull endpoint's leases and flow to itself.
type PullTx struct {
	tx       *Tx
	endpoint ids.Endpoint
	pulledAt time.Time
	Row      Row
	Leases   Leases
}

// LockPulls runs work under the endpoint's lock, and again if that or a row was not to be had
// at once. Work that has begun outlasts ctx, so that the caller knows whether it was committed.
func (s *Store) LockPulls(ctx context.Context, tenant string, endpoint ids.Endpoint, work func(context.Context, *PullTx) error) error {
	return untilUnlocked(ctx, func() error { return s.tryLockPulls(ctx, tenant, endpoint, work) })
}

// untilUnlocked holds no connection between its tries.
func untilUnlocked(ctx context.Context, try func() error) error {
	for {
		err := try()
		if !db.Blocked(err) {
			return err
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(db.LockPatience):
		}
	}
}

func (s *Store) tryLockPulls(ctx context.Context, tenant string, endpoint ids.Endpoint, work func(context.Context, *PullTx) error) error {
	turn, err := s.pullTurns.Take(ctx, tenant)
	defer turn.End()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(db.Impatient(context.WithoutCancel(ctx), db.LockPatience), 10*time.Second)
	defer cancel()
	return s.Tx(ctx, s.pools.Path, func(tx *Tx) error {
		locked, named := &PullTx{tx: tx, endpoint: endpoint}, args{"endpoint": endpoint}
		var statements pgx.Batch
		statements.Queue(`SELECT pg_advisory_xact_lock(hashtextextended('postrider.pull ' || @endpoint::uuid, 0))`, named)
		statements.Queue(`SELECT `+rowColumns+`, pulled_at FROM postrider.lanes WHERE endpoint_id = @endpoint`, named).
			QueryRow(func(row pgx.Row) (err error) {
				_, locked.Row, err = scanRow(row, db.OrZero(&locked.pulledAt))
				return err
			})
		statements.Queue(leasesSQL, named).Query(locked.Leases.scan)
		if err := tx.SendBatch(ctx, &statements).Close(); err != nil {
			return fmt.Errorf("lock a pull endpoint: %w", err)
		}
		return work(ctx, locked)
	})
}

// Read is [Store.Read] for this lane.
func (p *PullTx) Read(ctx context.Context, request ReadRequest) (View, error) {
	views, err := read(ctx, p.tx, []ReadRequest{request})
	if err != nil {
		return View{}, err
	}
	return views[0], nil
}

// Grant is the terms of new leases.
type Grant struct {
	Deliveries        []Waiting
	StartedAt, EndsAt time.Time
	ShapeID           int64 // of what makes their bodies
}

// Lease makes deliveries busy. The caller must wake the lane by the leases' end.
func (p *PullTx) Lease(ctx context.Context, grant Grant) error {
	if _, err := p.tx.Exec(ctx, `
		INSERT INTO postrider.pull_leases (endpoint_id, started_at, ends_at, shape_id, delivery_id, generation, requested_by)
		SELECT @endpoint, @started_at, @ends_at, @shape_id, * FROM unnest(@id::uuid[], @generation::integer[], @requested_by::text[])`, args{
		"endpoint": p.endpoint, "started_at": grant.StartedAt, "ends_at": grant.EndsAt, "shape_id": grant.ShapeID,
		"id":           column(grant.Deliveries, func(d Waiting) ids.Delivery { return d.ID }),
		"generation":   column(grant.Deliveries, func(d Waiting) int { return d.Generation }),
		"requested_by": column(grant.Deliveries, func(d Waiting) *string { return d.RequestedBy }),
	}); err != nil {
		return fmt.Errorf("lease deliveries: %w", err)
	}
	return nil
}

// NotePull keeps the time of the subscriber's last pull, roughly. It locks the lane's row.
func (p *PullTx) NotePull(ctx context.Context) error {
	if p.Leases.At.Sub(p.pulledAt) < pullNoteInterval {
		return nil
	}
	_, err := p.tx.Exec(ctx, `UPDATE postrider.lanes SET pulled_at = now() WHERE endpoint_id = @endpoint`, args{"endpoint": p.endpoint})
	return err
}

// PullChange is what a transaction leaves in the lane's row.
type PullChange struct {
	Flow   Flow
	WakeBy time.Time // when the lane's job has something to do, or zero
	Frees  bool      // a pull may now get what it could not before
}

// Wake saves the flow, unless an edit has cleared it since. It must be the last step that locks a row.
func (p *PullTx) Wake(ctx context.Context, change PullChange) error {
	rows, _ := p.tx.Query(ctx, `
		UPDATE postrider.lanes SET version = version + 1,
			wake_at = CASE WHEN state = 'asleep' THEN least(wake_at, CASE WHEN @by <= clock_timestamp() THEN now() ELSE @by END) END,
			failing_since = CASE resets WHEN @resets THEN @failing_since ELSE failing_since END,
			pace = CASE resets WHEN @resets THEN @pace ELSE pace END
		WHERE endpoint_id = @endpoint RETURNING `+wokenColumns, args{
		"endpoint": p.endpoint, "by": db.NullTime(change.WakeBy),
		"resets": p.Row.Resets, "failing_since": db.NullTime(change.Flow.FailingSince), "pace": change.Flow.Pace,
	})
	if err := scanWoken(rows, &p.tx.woken); err != nil {
		return fmt.Errorf("wake a pull endpoint's lane: %w", err)
	}
	for i := range p.tx.woken {
		p.tx.woken[i].TellsPulls = change.Frees
	}
	return nil
}
