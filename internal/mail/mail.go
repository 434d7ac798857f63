// Package mail tells a tenant's contacts how their endpoints are doing.
//
//	watch.go    notes the endpoints that are in trouble, as topics of each recipient
//	report.go   compares how those stand with what a recipient was told, and writes the difference
//	message.go  stores a message with its job, in the commit that says it was told
//	job.go      sends it, for up to a day
//	contacts.go lets a customer invite and remove contacts
//	links.go    lets a recipient confirm, or stop the mail
//
// A change that may not be told yet is not queued. It stays a difference, and
// the next report says how things stand by then. So limits and outages delay
// the truth, but never leave a recipient with the wrong last word.
package mail

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net/mail"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/brand"
)

// Config is the operator's mail settings. The zero value sends none.
type Config struct {
	Server *Server
	From   mail.Address
	// Keep has mail kept for the dashboard to show, if there is no server to send it to.
	Keep bool
}

// Sender is what mail says of whom it is from.
type Sender struct {
	Brand     brand.Brand
	PublicURL string
}

// Service finds what is worth a mail, and sends it.
type Service struct {
	config  Config
	sender  Sender
	pools   *db.Pools
	jobs    *river.Client[pgx.Tx]
	log     *slog.Logger
	started time.Time

	sending  sync.Map // from a tenant to a channel that closes when its turn ends
	stopping context.Context
	stop     context.CancelFunc
}

// New returns the service.
func New(config Config, sender Sender, pools *db.Pools, jobs *river.Client[pgx.Tx], log *slog.Logger) *Service {
	config.From.Name = cmp.Or(config.From.Name, sender.Brand.Name)
	s := &Service{config: config, sender: sender, pools: pools, jobs: jobs, log: log, started: time.Now()}
	s.stopping, s.stop = context.WithCancel(context.Background())
	return s
}

// Enabled reports whether this node has somewhere to send mail.
func (s *Service) Enabled() bool { return s.config.Server != nil || s.config.Keep }

// Interval is how often Check should run.
const Interval = 5 * time.Second

// Check queues the mail that is due, and clears old rows. Any number may run at once.
func (s *Service) Check(ctx context.Context) error {
	if err := s.tidy(ctx); err != nil {
		return fmt.Errorf("clear old mail: %w", err)
	}
	if !s.Enabled() {
		return nil
	}
	if err := s.watch(ctx); err != nil {
		return fmt.Errorf("look for news to mail: %w", err)
	}
	if err := s.writeReports(ctx); err != nil {
		return fmt.Errorf("write mail: %w", err)
	}
	return nil
}

// args are a statement's named parameters. One that is missing or unused is an error.
type args = pgx.StrictNamedArgs
