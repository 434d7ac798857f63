package alerts

import (
	"cmp"
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/cause"
	"example.com/postrider/internal/values/ids"
)

const (
	failing   = "endpoint.failing"
	recovered = "endpoint.recovered"
	disabled  = "endpoint.disabled"
)

type endpointAlert struct {
	header
	endpointChange
	Cause cause.Cause `json:"cause,omitempty"`
}

type endpointChange struct {
	Change         string       `json:"-"`
	Endpoint       ids.Endpoint `json:"endpoint_id"`
	Tenant         string       `json:"tenant"`
	URL            string       `json:"endpoint_url"`
	FailingSince   *time.Time   `json:"failing_since"`
	DisabledReason *string      `json:"disabled_reason"`
}

// An endpoint is failing once its breaker opens, or it has failed for five
// minutes in which sending to it was not paused. It has recovered only after a success:
// an edit also clears failing_since, but leaves the lane with no window until then.
var endpointChanges = `
	SELECT * FROM (
		SELECT CASE
				WHEN state = 'deleted' THEN NULL
				WHEN state = 'disabled' THEN CASE WHEN off.since IS NULL THEN 'endpoint.disabled' END
				WHEN failed.since IS NULL AND (probe_at IS NOT NULL OR failing_since + postrider.time_paused(tenant, '*', failing_since) < coalesce(
					(SELECT min(created_at) FROM (` + queue.PausesOfSQL("endpoints.tenant") + `) AS own WHERE type = '*'), now()) - interval '5 minutes')
					THEN 'endpoint.failing'
				WHEN failed.since IS NOT NULL AND failing_since IS NULL AND pace ? 'window' THEN 'endpoint.recovered'
			END AS change,
			id, tenant, url, coalesce(failing_since, failed.since, CASE WHEN probe_at IS NOT NULL THEN now() END), disabled_reason
		FROM postrider.endpoints
		JOIN (SELECT endpoint_id, probe_at, failing_since, pace FROM postrider.lanes) AS lane ON endpoint_id = id
		LEFT JOIN postrider.alerts AS failed ON failed.kind = 'endpoint.failing' AND failed.subject = id::text
		LEFT JOIN postrider.alerts AS off ON off.kind = 'endpoint.disabled' AND off.subject = id::text
		WHERE tenant <> '_system'
	) AS judged WHERE change IS NOT NULL LIMIT 200`

func (c check) endpoints(ctx context.Context) error {
	if _, err := c.tx.Exec(ctx, `
		DELETE FROM postrider.alerts USING postrider.endpoints
		WHERE subject = id::text AND (kind = $1 AND state <> 'disabled' OR kind = $2 AND state = 'deleted')`, disabled, failing); err != nil {
		return err
	}
	changes, err := db.Collect(ctx, c.tx, pgx.RowToStructByPos[endpointChange], endpointChanges)
	if err != nil || len(changes) == 0 {
		return err
	}
	causes, err := history.New(c.tx).LatestCauses(ctx, access.Everyone(), db.Column(changes, func(e endpointChange) ids.Endpoint { return e.Endpoint })...)
	if err != nil {
		return err
	}
	for _, change := range changes {
		if err := c.alertEndpoint(ctx, endpointAlert{endpointChange: change, Cause: causes[change.Endpoint]}); err != nil {
			return err
		}
	}
	return nil
}

func (c check) alertEndpoint(ctx context.Context, a endpointAlert) (err error) {
	subject, path := uuid.UUID(a.Endpoint).String(), "/endpoints/"+a.Endpoint.String()
	who := "The endpoint " + nameOf(a.URL, a.Endpoint) + " of " + literal(a.Tenant)
	switch a.Change {
	case failing:
		a.header = c.header(failing, path, "%s has been failing since %s: %s.", who, moment(*a.FailingSince), cmp.Or(a.Cause.Phrase(), "see its attempts"))
		err = c.remember(ctx, failing, subject, *a.FailingSince)
	case recovered:
		a.Cause, a.header = "", c.header(recovered, path, "%s has recovered. It had been failing since %s.", who, moment(*a.FailingSince))
		err = c.forget(ctx, failing, subject)
	default:
		why := map[string]string{"manual": "by hand", "gone": "because it answered 410", "failing": "after five days of failure"}[*a.DisabledReason]
		a.header = c.header(disabled, path, "%s was disabled %s. Its new events are skipped until it is recovered.", who, why)
		err = c.remember(ctx, disabled, subject, c.now)
	}
	if err != nil {
		return err
	}
	return c.publish(ctx, a)
}
