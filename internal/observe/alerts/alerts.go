// Package alerts publishes Postrider's own events to the tenant _system, for
// those who run it without Prometheus. They are delivered like any other.
//
// A check compares how things stand with what has been said, and writes both
// the new state and its alert in one transaction, through the outbox. So each
// change is alerted once, however many nodes there are and whenever one dies.
package alerts

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue/backlog"
	"example.com/postrider/internal/values/ids"
)

// Interval is how often Check should run.
const Interval = 5 * time.Second

// Watcher checks for what is worth an alert.
type Watcher struct {
	Pool      *pgxpool.Pool
	PublicURL string
	Limits    backlog.Limits
}

// check is one look, inside its transaction.
type check struct {
	Watcher
	tx        pgx.Tx
	now       time.Time
	listening time.Time // since when _system has had an endpoint
}

// Check publishes the alerts that are due. With nobody to hear them it does nothing.
func (w Watcher) Check(ctx context.Context) error {
	c := check{Watcher: w}
	if err := w.Pool.QueryRow(ctx, `SELECT now(), min(created_at) FROM postrider.endpoints WHERE tenant = $1 AND state <> 'deleted'`,
		access.SystemTenant).Scan(&c.now, db.OrZero(&c.listening)); err != nil || c.listening.IsZero() {
		return err
	}
	return db.Tx(ctx, w.Pool, func(tx pgx.Tx) error {
		var ours bool
		if err := tx.QueryRow(ctx, `SELECT pg_try_advisory_xact_lock(hashtext('postrider.alerts'))`).Scan(&ours); err != nil || !ours {
			return err
		}
		c.tx = tx
		for _, step := range []func(context.Context) error{c.endpoints, c.filters, c.certificates, c.addedDeadLetters, c.dailyReport, c.retrySpike, c.backlogs} {
			if err := step(ctx); err != nil {
				return fmt.Errorf("check for alerts: %w", err)
			}
		}
		return nil
	})
}

// header opens every alert's payload.
type header struct {
	Type string `json:"type"`
	Text string `json:"text"` // for Slack, and so in its escaping
	Link string `json:"link"`
}

// slackText keeps users' text from becoming a link or a mention.
var slackText = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

func (c check) header(eventType, path, format string, args ...any) header {
	link := c.PublicURL + path
	return header{Type: eventType, Link: link, Text: slackText.Replace(fmt.Sprintf(format, args...) + " " + link)}
}

// literal marks users' text as code, where Slack formats nothing.
func literal(text string) string { return "`" + strings.ReplaceAll(text, "`", "'") + "`" }

// nameOf names an endpoint by its URL. A pull endpoint has none, and goes by its id.
func nameOf(url string, id ids.Endpoint) string { return literal(cmp.Or(url, id.String())) }

func (h header) eventType() string { return h.Type }

func (c check) publish(ctx context.Context, alert interface{ eventType() string }) error {
	payload, err := json.Marshal(alert)
	if err != nil {
		return err
	}
	_, err = c.tx.Exec(ctx, `INSERT INTO postrider.outbox (tenant, type, idempotency_key, payload) VALUES ($1, $2, $3, $4)`,
		access.SystemTenant, alert.eventType(), "alert-"+rand.Text(), payload)
	return err
}

// said returns when something was last alerted, or the zero time.
func (c check) said(ctx context.Context, kind, subject string) (since time.Time, err error) {
	err = c.tx.QueryRow(ctx, `SELECT max(since) FROM postrider.alerts WHERE kind = $1 AND subject = $2`, kind, subject).Scan(db.OrZero(&since))
	return since, err
}

func (c check) remember(ctx context.Context, kind, subject string, since time.Time) error {
	_, err := c.tx.Exec(ctx, `INSERT INTO postrider.alerts VALUES ($1, $2, $3) ON CONFLICT (kind, subject) DO UPDATE SET since = $3`, kind, subject, since)
	return err
}

func (c check) forget(ctx context.Context, kind, subject string) error {
	_, err := c.tx.Exec(ctx, `DELETE FROM postrider.alerts WHERE kind = $1 AND subject = $2`, kind, subject)
	return err
}

func moment(t time.Time) string { return t.UTC().Format("2 Jan 15:04 UTC") }
