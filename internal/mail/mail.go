// Package mail tells a tenant's contacts how their endpoints are doing.
package mail

import (
	"context"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/brand"
)

// Config is the operator's mail settings. The zero value sends none.
type Config struct{}

// Service finds what is worth a mail, and sends it.
type Service struct{}

// Sender is what mail says of whom it is from.
type Sender struct {
	Brand     brand.Brand
	PublicURL string
}

// New returns the service.
func New(Config, Sender, *db.Pools, *river.Client[pgx.Tx], *slog.Logger) *Service { return &Service{} }

// Interval is how often Check should run.
const Interval = 5 * time.Second

// Check queues the mail that is due.
func (*Service) Check(context.Context) error { return nil }

// AddWorker lets a River client send mail.
func (*Service) AddWorker(*river.Workers) {}
