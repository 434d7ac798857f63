package baseline

import (
	"bytes"
	"context"
	"crypto/x509"
	"log/slog"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	relaySenders  = 128
	relayMaxBatch = 1000
	relayOutbox   = 1 << 16
)

// relay commits each event in a shared transaction, answers, and sends from
// memory. It keeps no queue, never retries and records nothing, so it marks
// the most that a durable sender could do on the same machine.
type relay struct {
	pool   *pgxpool.Pool
	intake chan *commit
	outbox chan delivery
}

// commit is one event waiting for its transaction.
type commit struct {
	event  *event
	stored bool
	done   chan error
}

func startRelay(ctx context.Context, pool *pgxpool.Pool, roots *x509.CertPool) *relay {
	r := &relay{pool: pool, intake: make(chan *commit, relayMaxBatch), outbox: make(chan delivery, relayOutbox)}
	go r.commitBatches(ctx)
	transport := newTransport(relaySenders, roots)
	for range relaySenders {
		go func() {
			for d := range r.outbox {
				if err := d.send(ctx, transport); err != nil {
					slog.Warn("delivery lost", "error", err)
				}
			}
		}()
	}
	return r
}

func (r *relay) accept(_ context.Context, e *event, to []*endpoint) (bool, error) {
	c := &commit{event: e, done: make(chan error, 1)}
	r.intake <- c
	if err := <-c.done; err != nil || !c.stored {
		return false, err
	}
	for _, endpoint := range to {
		r.outbox <- delivery{id: "dlv_" + uuid.NewString(), attempt: 1, event: e, to: endpoint}
	}
	return true, nil
}

// commitBatches commits whatever has queued up, with no timer. A second
// committer would halve the batches, and measured slower.
func (r *relay) commitBatches(ctx context.Context) {
	for first := range r.intake {
		batch := []*commit{first}
	gather:
		for len(batch) < relayMaxBatch {
			select {
			case next := <-r.intake:
				batch = append(batch, next)
			default:
				break gather
			}
		}
		err := r.insert(ctx, batch)
		for _, c := range batch {
			c.done <- err
		}
	}
}

// insert is one statement, so the transaction costs one round trip. The
// payloads go end to end, as the product's do.
func (r *relay) insert(ctx context.Context, batch []*commit) error {
	n := len(batch)
	ids, payloads := make([][16]byte, n), make([][]byte, n)
	starts, sizes, next := make([]int, n), make([]int, n), 1
	tenants, keys, types := make([]string, n), make([]string, n), make([]string, n)
	byID := make(map[[16]byte]*commit, n)
	for i, c := range batch {
		e := c.event
		ids[i], tenants[i], keys[i], types[i], payloads[i] = e.id, e.tenant, e.key, e.eventType, e.payload
		starts[i], sizes[i], next = next, len(e.payload), next+len(e.payload)
		byID[e.id] = c
	}
	rows, err := r.pool.Query(ctx, `
		INSERT INTO events (id, tenant, idempotency_key, type, payload)
		SELECT unnest($1::uuid[]), unnest($2::text[]), unnest($3::text[]), unnest($4::text[]),
			substring($7::bytea FROM unnest($5::integer[]) FOR unnest($6::integer[]))
		ON CONFLICT (tenant, idempotency_key) DO NOTHING
		RETURNING id`, ids, tenants, keys, types, starts, sizes, bytes.Join(payloads, nil))
	if err != nil {
		return err
	}
	var id [16]byte
	_, err = pgx.ForEachRow(rows, []any{&id}, func() error {
		byID[id].stored = true
		return nil
	})
	return err
}
