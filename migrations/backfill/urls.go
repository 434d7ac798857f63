package backfill

import (
	"context"
	"encoding/json"
	"regexp"
	"strings"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/pg/db"
)

// Release 0.1.0 stored URLs with their tokens. These rewrites mask them.

func maskEndpoints(ctx context.Context, tx pgx.Tx, after uuid.UUID) (uuid.UUID, error) {
	return rewriteText(ctx, tx, after, endpoints.MaskURL,
		`SELECT id, url FROM postrider.endpoints WHERE id > $1 ORDER BY id LIMIT $2`,
		`UPDATE postrider.endpoints SET url = $3 WHERE id = $1 AND url = $2`)
}

func maskAudit(ctx context.Context, tx pgx.Tx, after uuid.UUID) (uuid.UUID, error) {
	return rewriteText(ctx, tx, after, endpoints.MaskURLsIn,
		`SELECT id, detail FROM postrider.audit WHERE id > $1 AND detail LIKE '%://%' ORDER BY id LIMIT $2`,
		`UPDATE postrider.audit SET detail = $3 WHERE id = $1 AND detail = $2`)
}

func maskAlerts(ctx context.Context, tx pgx.Tx, after uuid.UUID) (uuid.UUID, error) {
	if after == uuid.Nil { // the outbox holds a few at most
		type waiting struct {
			ID      int64
			Payload []byte
		}
		all, err := db.Collect(ctx, tx, pgx.RowToStructByPos[waiting], `SELECT id, payload FROM postrider.outbox WHERE tenant = '_system'`)
		for _, alert := range all {
			if err == nil {
				_, err = tx.Exec(ctx, `UPDATE postrider.outbox SET payload = $2 WHERE id = $1`, alert.ID, []byte(maskAlert(string(alert.Payload))))
			}
		}
		if err != nil {
			return after, err
		}
	}
	return rewriteText(ctx, tx, after, maskAlert, `
		SELECT id, convert_from(payload, 'UTF8') FROM postrider.events
		WHERE tenant = '_system' AND id > $1 AND payload IS NOT NULL ORDER BY id LIMIT $2`, `
		UPDATE postrider.events SET payload = masked, payload_size = length(masked), payload_sha256 = sha256(masked)
		FROM convert_to($3, 'UTF8') AS masked WHERE id = $1 AND payload = convert_to($2, 'UTF8')`)
}

var (
	// urlFields finds the strings of an alert that hold endpoints' URLs. Alerts are written without spaces.
	urlFields = regexp.MustCompile(`"(endpoint_url|text)":"(\\.|[^"\\])*"`)
	// quotedURL is how an alert's text marks one, unlike the link to the dashboard that ends it.
	quotedURL = regexp.MustCompile("`https?://[^`]*`")
)

func maskAlert(payload string) string {
	return urlFields.ReplaceAllStringFunc(payload, func(field string) string {
		name, encoded, _ := strings.Cut(field, ":")
		var text string
		if json.Unmarshal([]byte(encoded), &text) != nil {
			return field
		}
		masked := quotedURL.ReplaceAllStringFunc(text, endpoints.MaskURLsIn)
		if name == `"endpoint_url"` {
			masked = endpoints.MaskURL(text)
		}
		if masked == text {
			return field
		}
		again, _ := json.Marshal(masked) // a string cannot fail
		return name + ":" + string(again)
	})
}

// rewriteText reads a chunk of ids and texts, and writes those that change. The
// write gets the id, the old text and the new, so that it can pass over a row
// that was edited or erased in between.
func rewriteText(ctx context.Context, tx pgx.Tx, after uuid.UUID, change func(string) string, read, write string) (last uuid.UUID, err error) {
	var writes pgx.Batch
	var text string
	rows, _ := tx.Query(ctx, read, after, chunkRows)
	if err := db.Each(rows, []any{&last, &text}, func() {
		if changed := change(text); changed != text {
			writes.Queue(write, last, text, changed)
		}
	}); err != nil {
		return last, err
	}
	return last, tx.SendBatch(ctx, &writes).Close()
}
