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
type Config struct {
	// Keep has mail kept for the dashboard to show, if there is no server to send it to.
	Keep bool
}

// Service finds what is worth a mail, and sends it.
type Service struct{ config Config }

// Sender is what mail says of whom it is from.
type Sender struct {
	Brand     brand.Brand
	PublicURL string
}

// New returns the service.
func New(config Config, _ Sender, _ *db.Pools, _ *river.Client[pgx.Tx], _ *slog.Logger) *Service {
	return &Service{config}
}

// Enabled reports whether this node has somewhere to send mail.
func (s *Service) Enabled() bool { return s.config.Keep }

// Interval is how often Check should run.
const Interval = 5 * time.Second

// Check queues the mail that is due.
func (*Service) Check(context.Context) error { return nil }

// AddWorker lets a River client send mail.
func (*Service) AddWorker(*river.Workers) {}
