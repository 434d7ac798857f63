package alerts

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/duration"
	"example.com/postrider/internal/values/ids"
)

const (
	added  = "dead_letters.added"
	report = "dead_letters.report"

	digestGap = time.Minute
	// settling keeps a digest's end behind outcomes that are still being committed.
	settling = 3 * time.Second

	listedEndpoints  = 50
	listedDeliveries = 100 // for each endpoint
)

// digest is dead letters and suspects that became so from Since to before Until.
type digest struct {
	header
	Since     *time.Time       `json:"since"` // null in the daily report, which has all that are open
	Until     time.Time        `json:"until"`
	Dead      int64            `json:"dead"`
	Suspects  int64            `json:"suspects"`
	Endpoints []digestEndpoint `json:"endpoints"` // the largest first
	Truncated bool             `json:"truncated"` // some ids are left out; the deliveries list has them
}

type digestEndpoint struct {
	Endpoint     ids.Endpoint   `json:"endpoint_id"`
	Tenant       string         `json:"tenant"`
	URL          string         `json:"endpoint_url"`
	Dead         int64          `json:"dead"`
	Suspects     int64          `json:"suspects"`
	Deliveries   []ids.Delivery `json:"delivery_ids"`
	Events       []ids.Event    `json:"event_ids"` // of those deliveries, in the same order
	AllDead      int64          `json:"-"`
	AllSuspects  int64          `json:"-"`
	AllEndpoints int            `json:"-"`
}

func (c check) addedDeadLetters(ctx context.Context) error {
	since, err := c.said(ctx, added, "")
	until := c.now.Add(-settling)
	if err != nil || until.Sub(since) < digestGap {
		return err
	}
	if since.Before(c.listening) {
		since = c.listening
	}
	d, err := c.digest(ctx, &since, until)
	if err != nil || d.Dead+d.Suspects == 0 {
		return err
	}
	d.header = c.header(added, "/inbox", "New dead letters: %d. New suspect 409s: %d. %s", d.Dead, d.Suspects, d.worst())
	if err := c.remember(ctx, added, "", until); err != nil {
		return err
	}
	return c.publish(ctx, d)
}

// dailyReport is sent even when nothing is open, so that its absence means something.
func (c check) dailyReport(ctx context.Context) error {
	last, err := c.said(ctx, report, "")
	if last.Before(c.listening) {
		last = c.listening
	}
	if today := c.now.UTC().Truncate(duration.Day); err != nil || !last.Before(today) {
		return err
	}
	d, err := c.digest(ctx, nil, c.now)
	if err != nil {
		return err
	}
	d.header = c.header(report, "/inbox", "Daily report. Open dead letters: %d. Unchecked suspect 409s: %d. %s", d.Dead, d.Suspects, d.worst())
	if err := c.remember(ctx, report, "", c.now); err != nil {
		return err
	}
	return c.publish(ctx, d)
}

func (c check) digest(ctx context.Context, since *time.Time, until time.Time) (d digest, err error) {
	const open = `(status = 'dead' OR suspect) AND status_since >= coalesce($1::timestamptz, '-infinity') AND status_since < $2
		AND tenant <> '_system' AND NOT test`
	d = digest{Since: since, Until: until}
	d.Endpoints, err = db.Collect(ctx, c.tx, pgx.RowToStructByPos[digestEndpoint], fmt.Sprintf(`
		WITH open AS (
			SELECT id, event_id, endpoint_id, suspect, row_number() OVER (PARTITION BY endpoint_id ORDER BY id) <= %d AS listed
			FROM postrider.deliveries WHERE %s
		), grouped AS (
			SELECT endpoint_id, count(*) FILTER (WHERE NOT suspect) AS dead, count(*) FILTER (WHERE suspect) AS suspects,
				array_agg(id ORDER BY id) FILTER (WHERE listed) AS deliveries, array_agg(event_id ORDER BY id) FILTER (WHERE listed) AS events
			FROM open GROUP BY endpoint_id
		)
		SELECT endpoint_id, tenant, url, dead, suspects, deliveries, events, sum(dead) OVER (), sum(suspects) OVER (), count(*) OVER ()
		FROM grouped JOIN postrider.endpoints ON id = endpoint_id
		ORDER BY dead + suspects DESC, endpoint_id LIMIT %d`, listedDeliveries, open, listedEndpoints), since, until)
	for _, e := range d.Endpoints {
		d.Dead, d.Suspects = e.AllDead, e.AllSuspects
		d.Truncated = d.Truncated || e.AllEndpoints > listedEndpoints || e.Dead+e.Suspects > listedDeliveries
	}
	return d, err
}

func (d digest) worst() string {
	var parts []string
	for _, e := range d.Endpoints[:min(3, len(d.Endpoints))] {
		parts = append(parts, fmt.Sprintf("%d at %s of %s", e.Dead+e.Suspects, nameOf(e.URL, e.Endpoint), literal(e.Tenant)))
	}
	if len(parts) == 0 {
		return "All clear."
	}
	return "Most: " + strings.Join(parts, "; ") + "."
}
