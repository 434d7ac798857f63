package backfill

import (
	"context"
	"maps"
	"reflect"
	"regexp"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
)

// earlierURL is the url_version of an attempt that went to a URL which its endpoint no longer has.
const earlierURL = -1

var quotesAlert = regexp.MustCompile("endpoint_url|(`|u0060)http")

type attempt struct {
	Delivery uuid.UUID
	Number   int
	Endpoint ids.Endpoint
	URL      string
	Error    string
	Headers  map[string]string
	Body     []byte
}

// maskAttempts masks each attempt's URL, and the secrets that its answer quotes.
func (r *Runner) maskAttempts(ctx context.Context, tx pgx.Tx, after uuid.UUID) (last uuid.UUID, err error) {
	// A chunk ends with a delivery's last attempt, as the position is a delivery's id.
	attempts, err := db.Collect(ctx, tx, pgx.RowToStructByPos[attempt], `
		SELECT delivery_id, number, (SELECT endpoint_id FROM postrider.deliveries WHERE id = delivery_id),
			coalesce(url, ''), coalesce(error, ''), response_headers, response_body
		FROM postrider.attempts WHERE delivery_id = ANY (ARRAY(
			SELECT delivery_id FROM postrider.attempts WHERE delivery_id > $1 ORDER BY delivery_id LIMIT $2))
		ORDER BY delivery_id`, after, chunkRows)
	if err != nil || len(attempts) == 0 {
		return uuid.Nil, err
	}
	last = attempts[len(attempts)-1].Delivery
	// An attempt with no URL of its own was masked as it was stored.
	attempts = slices.DeleteFunc(attempts, func(a attempt) bool { return a.Endpoint.IsZero() || a.URL == "" })
	targets, err := r.endpoints.Targets(ctx, db.Column(attempts, func(a attempt) ids.Endpoint { return a.Endpoint })...)
	if err != nil {
		return last, err
	}
	var writes pgx.Batch
	for _, a := range attempts {
		a.queueMasked(&writes, targets[a.Endpoint])
	}
	return last, tx.SendBatch(ctx, &writes).Close()
}

func (a attempt) queueMasked(writes *pgx.Batch, target *endpoints.Target) {
	masked := a
	masked.URL, masked.Headers = endpoints.MaskURL(a.URL), maps.Clone(a.Headers)
	target.Quotable.Conceal(&masked.Error, masked.Headers, &masked.Body)
	// An alert's own URLs may be quoted in any spelling, so the answer goes whole.
	if target.Tenant == access.SystemTenant && quotesAlert.Match(a.Body) {
		masked.Body = []byte("****")
	}

	var version *int // stays as it is if the URL has no token
	if masked.URL != a.URL {
		if present := target.Address(); a.URL == present.URL {
			version = &present.Version
		} else {
			version = new(earlierURL)
			endpoints.QuotableOf(a.URL, nil).Conceal(&masked.Error, masked.Headers, &masked.Body)
		}
	}
	if reflect.DeepEqual(masked, a) {
		return
	}
	// What an erasure has removed since the read stays removed.
	writes.Queue(`
		UPDATE postrider.attempts SET url = @url, url_version = coalesce(@version, url_version),
			error = CASE WHEN error IS NOT NULL THEN @error END,
			response_headers = CASE WHEN response_headers IS NOT NULL THEN @headers::json END,
			response_body = CASE WHEN response_body IS NOT NULL THEN @body::bytea END
		WHERE delivery_id = @delivery AND number = @number`, pgx.NamedArgs{
		"delivery": a.Delivery, "number": a.Number, "url": masked.URL, "version": version,
		"error": masked.Error, "headers": masked.Headers, "body": masked.Body,
	})
}
