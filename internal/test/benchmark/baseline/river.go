package baseline

import (
	"context"
	"crypto/x509"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"strconv"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"
)

// River cannot pass workers ÷ cooldown jobs a second. These put that ceiling
// at 20,000 and let each fetch take a large batch, trading latency for speed.
const (
	riverWorkers  = 2000
	riverCooldown = 100 * time.Millisecond
)

// riverSender is what a team would write for itself: a transaction per event
// and a job per delivery. The job's own row is its only record of an attempt.
type riverSender struct {
	river.WorkerDefaults[deliverArgs]
	pool      *pgxpool.Pool
	client    *river.Client[pgx.Tx]
	endpoints *registry
	transport *http.Transport
}

type deliverArgs struct {
	EventID       uuid.UUID `json:"event_id"`
	EndpointID    string    `json:"endpoint_id"`
	CorrelationID string    `json:"correlation_id"`
}

func (deliverArgs) Kind() string { return "deliver" }

func startRiver(ctx context.Context, pool *pgxpool.Pool, endpoints *registry, roots *x509.CertPool) (*riverSender, error) {
	driver := riverpgxv5.New(pool)
	logger := slog.New(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))
	migrator, err := rivermigrate.New(driver, &rivermigrate.Config{Logger: logger})
	if err != nil {
		return nil, err
	}
	if _, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
		return nil, fmt.Errorf("migrate River: %w", err)
	}

	s := &riverSender{pool: pool, endpoints: endpoints, transport: newTransport(riverWorkers, roots)}
	workers := river.NewWorkers()
	river.AddWorker(workers, s)
	s.client, err = river.NewClient(driver, &river.Config{
		FetchCooldown:     riverCooldown,
		FetchPollInterval: riverCooldown,
		Logger:            logger,
		Queues:            map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: riverWorkers}},
		Workers:           workers,
	})
	if err != nil {
		return nil, err
	}
	return s, s.client.Start(ctx)
}

func (s *riverSender) accept(ctx context.Context, e *event, to []*endpoint) (stored bool, err error) {
	err = pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
		tag, err := tx.Exec(ctx, `
			INSERT INTO events (id, tenant, idempotency_key, type, payload) VALUES ($1, $2, $3, $4, $5)
			ON CONFLICT (tenant, idempotency_key) DO NOTHING`, e.id, e.tenant, e.key, e.eventType, e.payload)
		stored = tag.RowsAffected() == 1
		if err != nil || !stored || len(to) == 0 {
			return err
		}
		jobs := make([]river.InsertManyParams, len(to))
		for i, endpoint := range to {
			jobs[i].Args = deliverArgs{EventID: e.id, EndpointID: endpoint.ID, CorrelationID: e.correlationID}
		}
		_, err = s.client.InsertManyTx(ctx, tx, jobs)
		return err
	})
	return stored, err
}

// Work sends one delivery. River retries it on an error.
func (s *riverSender) Work(ctx context.Context, job *river.Job[deliverArgs]) error {
	e := &event{id: job.Args.EventID, correlationID: job.Args.CorrelationID}
	err := s.pool.QueryRow(ctx, `SELECT tenant, type, payload, created_at FROM events WHERE id = $1`, e.id).
		Scan(&e.tenant, &e.eventType, &e.payload, &e.createdAt)
	if err != nil {
		return err
	}
	to := s.endpoints.get(job.Args.EndpointID)
	d := delivery{id: "dlv_" + strconv.FormatInt(job.ID, 10), attempt: job.Attempt, event: e, to: to}
	return d.send(ctx, s.transport)
}
