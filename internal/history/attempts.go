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
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/cause"
	"example.com/postrider/internal/values/ids"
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
	Place           Place             `json:"-"`
	ShapeID         int64             `json:"-"` // is 0 if its body was the payload itself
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
	attempts, err := r.Attempts(ctx, reach, AttemptRange{Of: delivery, First: 1, Last: delivery.AttemptCount})
	return DeliveryDetail{Delivery: delivery, Attempts: append([]Attempt{}, attempts[delivery.ID]...)}, err
}

// AttemptRange names some attempts of a delivery that the caller has read, by their numbers.
type AttemptRange struct {
	Of          Delivery
	First, Last int
}

// Attempts returns the attempts in the ranges with their answers, oldest first.
func (r *Reader) Attempts(ctx context.Context, reach access.Reach, ranges ...AttemptRange) (map[ids.Delivery][]Attempt, error) {
	return r.readAttempts(ctx, reach, ranges, `error, response_headers, `+queue.CommonHeaders+`, response_body`)
}

// attemptFacts is Attempts without the answers' text, which is nearly all of their size.
func (r *Reader) attemptFacts(ctx context.Context, reach access.Reach, ranges []AttemptRange) (map[ids.Delivery][]Attempt, error) {
	return r.readAttempts(ctx, reach, ranges, `NULL::text, NULL::json, NULL::json, NULL::bytea`)
}

func (r *Reader) readAttempts(ctx context.Context, reach access.Reach, ranges []AttemptRange, answer string) (map[ids.Delivery][]Attempt, error) {
	if len(ranges) == 0 {
		return nil, nil
	}
	endpointIDs := db.Column(ranges, func(wanted AttemptRange) ids.Endpoint { return wanted.Of.Endpoint })
	// Places are worked out from the whole URLs, whoever reads.
	addresses, err := r.addresses(ctx, reach.WithURLTokens(), endpointIDs...)
	if err != nil {
		return nil, err
	}
	// OFFSET keeps each range a look-up of its own, so that no plan reads the whole table.
	rows, _ := r.from.Query(ctx, `
		SELECT wanted.position - 1, number, started_at, duration_ms, `+queue.AttemptURL+`, coalesce(url_version, 0), status_code, cause,
			maybe_received, requested_by, coalesce(shape_id, 0), date_offset, `+answer+`
		FROM unnest($1::uuid[], $2::integer[], $3::integer[], $4::uuid[]) WITH ORDINALITY AS wanted (id, first, last, endpoint_id, position), LATERAL (
			SELECT * FROM postrider.attempts WHERE delivery_id = wanted.id AND number BETWEEN wanted.first AND wanted.last OFFSET 0
		) AS found ORDER BY wanted.position, number`,
		db.Column(ranges, func(wanted AttemptRange) ids.Delivery { return wanted.Of.ID }),
		db.Column(ranges, func(wanted AttemptRange) int { return wanted.First }),
		db.Column(ranges, func(wanted AttemptRange) int { return wanted.Last }), endpointIDs)
	attempts, places := map[ids.Delivery][]Attempt{}, placeMemory{}
	_, err = pgx.CollectRows(rows, page.Weighed(ctx, func(row pgx.CollectableRow) (none struct{}, err error) {
		var a storedAttempt
		var position int
		var headers queue.StoredHeaders
		if err := row.Scan(&position, &a.Number, &a.StartedAt, &a.DurationMS, &a.URL, &a.urlVersion, &a.StatusCode, &a.Cause,
			&a.MaybeReceived, &a.RequestedBy, &a.ShapeID, &headers.DateOffset, &a.Error, &headers.Own, &headers.Common, &a.body); err != nil {
			return none, err
		}
		a.ResponseHeaders = headers.Whole(a.StartedAt)
		delivery := ranges[position].Of
		present := addresses[delivery.Endpoint]
		if a.Place = places.of(delivery.Endpoint, a, present); !reach.SeesURLTokens() {
			present = endpoints.Address{}
		}
		attempts[delivery.ID] = append(attempts[delivery.ID], a.fit(reach, present))
		return none, nil
	}))
	if err != nil {
		return nil, fmt.Errorf("read attempts: %w", err)
	}
	return attempts, nil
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
