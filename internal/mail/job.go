package mail

import (
	"context"
	"errors"
	"regexp"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/share/turns"
	"example.com/postrider/internal/values/duration"
)

const (
	// patience is how long a message is tried for.
	patience = duration.Day
	// Between these bounds, a try waits for a quarter of its message's age.
	shortestWait, longestWait = 2 * time.Second, 15 * time.Minute
	sendTimeout               = 30 * time.Second
	// stopGrace lets a healthy server finish when the node stops, so that it does not get the mail twice.
	stopGrace = 2 * time.Second
)

var (
	errTimeout  = errors.New("the server did not finish within " + sendTimeout.String())
	errStopping = errors.New("the node is stopping")
)

type jobArgs struct {
	Message uuid.UUID `json:"message_id"`
}

func (jobArgs) Kind() string { return "mail" }

func (jobArgs) InsertOpts() river.InsertOpts { return river.InsertOpts{Queue: queue.MailJobs} }

// AddWorker lets a River client send mail.
func (s *Service) AddWorker(workers *river.Workers) {
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, job *river.Job[jobArgs]) error {
		return s.work(turns.For(ctx, "mail"), job.Args.Message)
	}))
}

// Stop hangs up on a server that is slow to take a message. Call it before waiting for River's jobs.
func (s *Service) Stop() { time.AfterFunc(stopGrace, s.stop) }

func (s *Service) work(ctx context.Context, id uuid.UUID) error {
	type waiting struct {
		message
		Age    time.Duration
		Wanted bool
	}
	found, err := db.Collect(ctx, s.pools.Work, pgx.RowToStructByPos[waiting], `
		SELECT `+messageColumns+`, now() - created_at,
			EXISTS (SELECT FROM postrider.mail_recipients WHERE id = m.recipient_id AND removed_at IS NULL)
			OR EXISTS (SELECT FROM postrider.mail_invitations WHERE id = m.id AND state = 'open')
		FROM postrider.mail_messages AS m WHERE id = $1 AND waiting`, id)
	if err != nil || len(found) == 0 {
		return err
	}
	m := found[0]
	later := river.JobSnooze(min(max(m.Age/4, shortestWait), longestWait))
	switch {
	case m.Age > patience:
		s.log.Error("mail was given up after a day", "message_id", m.ID)
		return nil
	case !m.Wanted || s.Keeps():
		return s.finish(ctx, m.message, false)
	case !s.Enabled():
		return later // Another node may have the settings.
	}

	leave, entered := s.enter(m.Tenant)
	if !entered {
		return river.JobSnooze(shortestWait)
	}
	err = s.send(ctx, m.message)
	leave()
	if err != nil {
		s.log.Warn("mail was not sent", "message_id", m.ID, "will_retry", !errors.Is(err, errRefused),
			"error", anyAddress.ReplaceAllString(err.Error(), "(address)"))
		if !errors.Is(err, errRefused) {
			return later
		}
	}
	return s.finish(ctx, m.message, err != nil)
}

// anyAddress keeps out of the log the addresses that servers quote, as no erasure reaches there.
var anyAddress = regexp.MustCompile(`\S+@\S+`)

// enter lets a tenant send one message at a time on this node. So a tenant whose
// addresses make the server hang holds one worker, and leaves the rest to others.
func (s *Service) enter(tenant string) (leave func(), entered bool) {
	ours, tooLong := make(chan struct{}), time.After(time.Second)
	for {
		theirs, taken := s.sending.LoadOrStore(tenant, ours)
		if !taken {
			return func() { s.sending.Delete(tenant); close(ours) }, true
		}
		select {
		case <-theirs.(chan struct{}):
		case <-tooLong:
			return nil, false
		}
	}
}

func (s *Service) send(ctx context.Context, m message) error {
	encoded, err := s.encode(m)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer time.AfterFunc(sendTimeout, func() { cancel(errTimeout) }).Stop()
	defer context.AfterFunc(s.stopping, func() { cancel(errStopping) })()
	return s.config.Server.send(ctx, s.config.From.Address, m.Address, encoded)
}
