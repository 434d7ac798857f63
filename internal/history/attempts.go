package history

import (
	"context"
	"fmt"
	"regexp"
	"time"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"
	"golang.org/x/net/html/charset"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/cause"
)

// Attempt is one request and what came of it.
type Attempt struct {
	Number          int               `json:"number"`
	StartedAt       time.Time         `json:"started_at"`
	DurationMS      int               `json:"duration_ms"`
	URL             string            `json:"url"`
	StatusCode      *int              `json:"status_code"`
	Cause           *cause.Cause      `json:"cause"`
	Error           *string           `json:"error"`
	MaybeReceived   bool              `json:"maybe_received"`
	ResponseHeaders map[string]string `json:"response_headers"`
	ResponseBody    string            `json:"response_body"` // decoded as it declares; else it may hold any bytes
	RequestedBy     *string           `json:"requested_by"`
}

// DeliveryDetail is a delivery with its attempts, oldest first.
type DeliveryDetail struct {
	Delivery
	Attempts []Attempt `json:"attempts"`
}

// storedAttempt is an attempt before it is fitted to its reader.
type storedAttempt struct {
	Attempt
	urlVersion int
	body       []byte
}

// WithAttempts adds the attempts that the delivery had when it was read.
func (r *Reader) WithAttempts(ctx context.Context, reach access.Reach, delivery Delivery) (DeliveryDetail, error) {
	addresses, err := r.addresses(ctx, reach, delivery.Endpoint)
	if err != nil {
		return DeliveryDetail{}, err
	}
	attempts, err := db.Collect(ctx, r.from, func(row pgx.CollectableRow) (Attempt, error) {
		var a storedAttempt
		err := row.Scan(&a.Number, &a.StartedAt, &a.DurationMS, &a.URL, &a.urlVersion, &a.StatusCode, &a.Cause, &a.Error,
			&a.MaybeReceived, &a.ResponseHeaders, &a.body, &a.RequestedBy)
		return a.fit(reach, addresses[delivery.Endpoint]), err
	}, `
		SELECT number, started_at, duration_ms, url, coalesce(url_version, 0), status_code, cause, error,
			maybe_received, response_headers, response_body, requested_by
		FROM postrider.attempts WHERE delivery_id = $1 AND number <= $2 ORDER BY number`, delivery.ID, delivery.AttemptCount)
	if err != nil {
		return DeliveryDetail{}, fmt.Errorf("read attempts: %w", err)
	}
	return DeliveryDetail{Delivery: delivery, Attempts: attempts}, nil
}

var (
	// charsetParameter is laxer than package mime, which gives up on a stray semicolon.
	charsetParameter = regexp.MustCompile(`(?i);\s*charset\s*=\s*["']?([\w:.-]+)`)
	charsetInMarkup  = regexp.MustCompile(`(?i)<(?:\?xml\s[^>]*encoding|meta\s[^>]*charset)\s*=\s*["']?([\w:.-]+)`)
)

// ReadableBody decodes an answer by the charset that its Content-Type declares, or else its XML or HTML.
func ReadableBody(headers map[string]string, body []byte) string {
	found := charsetParameter.FindStringSubmatch(headers["Content-Type"])
	if found == nil && !utf8.Valid(body) {
		found = charsetInMarkup.FindStringSubmatch(string(body))
	}
	if found == nil {
		return string(body)
	}
	if declared, _ := charset.Lookup(found[1]); declared != nil {
		body, _ = declared.NewDecoder().Bytes(body) // a decoder replaces what it cannot read, and never fails
	}
	return string(body)
}
