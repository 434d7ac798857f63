package queue

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
)

// Attempts share what they have in common, which is their URL and most of their
// answer's headers. That is stored once, in common_parts, under a hash of itself.

// These read an attempt's URL and common headers. They need its columns and an endpoint_id.
const (
	AttemptURL    = `coalesce(url, (SELECT common.url ` + ofAttempt + `), '')`
	CommonHeaders = `(SELECT common.headers ` + ofAttempt + `)`
	ofAttempt     = `FROM (SELECT endpoint_id AS endpoint) AS own JOIN postrider.common_parts AS common ON common.endpoint_id = own.endpoint AND common.id = common_id`
)

// isCommon picks the headers that describe the server and not the request.
// No other may be shared: it could quote a payload, and so must go when that is erased.
func isCommon(name, value string) bool {
	switch name {
	case "Server", "Via", "X-Powered-By", "X-Aspnet-Version", "X-Cache", "Cf-Cache-Status", "Alt-Svc", "Connection", "Keep-Alive",
		"Content-Type", "Content-Length", "Content-Language", "Content-Encoding", "Accept-Ranges", "Allow", "Vary", "Cache-Control", "Pragma",
		"Strict-Transport-Security", "Referrer-Policy", "Permissions-Policy", "Origin-Agent-Cluster", "Nel", "X-Robots-Tag",
		"X-Content-Type-Options", "X-Frame-Options", "X-Xss-Protection", "X-Download-Options", "X-Dns-Prefetch-Control", "X-Permitted-Cross-Domain-Policies",
		"Set-Cookie": // whose value is masked
		return true
	case "Content-Security-Policy":
		return !strings.Contains(value, "'nonce-")
	}
	return strings.HasPrefix(name, "Access-Control-") || strings.HasPrefix(name, "Cross-Origin-")
}

// parts is an outcome's URL and headers, divided for storing.
type parts struct {
	*Outcome
	commonID    [16]byte
	common, own []byte // JSON objects; own is nil if there was no answer
	dateOffset  pgtype.Int2
}

func divide(o *Outcome) parts {
	p := parts{Outcome: o}
	for _, name := range slices.Sorted(maps.Keys(o.Header)) {
		value := o.Header[name]
		if name == "Date" {
			if p.dateOffset = offsetOf(value, o.StartedAt); p.dateOffset.Valid {
				continue
			}
		}
		if isCommon(name, value) {
			p.common = withMember(p.common, name, value)
		} else {
			p.own = withMember(p.own, name, value)
		}
	}
	if p.common = asObject(p.common); o.Header != nil {
		p.own = asObject(p.own)
	}
	hash := sha256.Sum256(slices.Concat(o.Endpoint[:], p.common, []byte(o.URL)))
	p.commonID = [16]byte(hash[:])
	return p
}

// withMember puts a comma before every member, and asObject makes a brace of the first.
func withMember(members []byte, name, value string) []byte {
	members, _ = jsontext.AppendQuote(append(slices.Grow(members, len(name)+len(value)+7), ','), name) // the sender has made both valid UTF-8
	members, _ = jsontext.AppendQuote(append(members, ':'), value)
	return members
}

func asObject(members []byte) []byte {
	if len(members) == 0 {
		return []byte("{}")
	}
	members[0] = '{'
	return append(members, '}')
}

// offsetOf is null unless the very same text can be made from the offset again.
func offsetOf(date string, startedAt time.Time) pgtype.Int2 {
	at, err := time.Parse(http.TimeFormat, date)
	seconds := at.Unix() - startedAt.Unix()
	if err != nil || seconds < math.MinInt16 || seconds > math.MaxInt16 || dateAt(startedAt, int16(seconds)) != date {
		return pgtype.Int2{}
	}
	return pgtype.Int2{Int16: int16(seconds), Valid: true}
}

func dateAt(startedAt time.Time, offset int16) string {
	return time.Unix(startedAt.Unix()+int64(offset), 0).UTC().Format(http.TimeFormat)
}

// StoredHeaders are an answer's headers as they are read: response_headers, [CommonHeaders] and date_offset.
type StoredHeaders struct {
	Own, Common map[string]string
	DateOffset  *int16
}

// Whole puts them together again. It is nil if there was no answer, or none is kept.
func (h StoredHeaders) Whole(startedAt time.Time) map[string]string {
	if h.Own == nil {
		return nil
	}
	whole := maps.Clone(h.Own)
	maps.Copy(whole, h.Common)
	if h.DateOffset != nil {
		whole["Date"] = dateAt(startedAt, *h.DateOffset)
	}
	return whole
}

// keepCommonSQL stores the common parts of the rows of "applied". One that has been used within a day is left alone.
const keepCommonSQL = `
	INSERT INTO postrider.common_parts (endpoint_id, id, used_at, url, headers)
	SELECT endpoint_id, id, now(), url, headers::json
	FROM unnest(@common_endpoint::uuid[], @common_id::uuid[], @common_url::text[], @common_headers::text[]) AS given (endpoint_id, id, url, headers)
	WHERE (SELECT used_at > now() - interval '1 day' FROM postrider.common_parts WHERE endpoint_id = given.endpoint_id AND id = given.id) IS NOT TRUE
		AND (id IN (SELECT common_id FROM applied)) IS TRUE
	ON CONFLICT (endpoint_id, id) DO UPDATE SET used_at = now()`

// addCommonArgs gives keepCommonSQL each of the common parts once.
func addCommonArgs(named args, all []parts) {
	all = slices.Clone(all)
	slices.SortFunc(all, func(a, b parts) int { return slices.Compare(a.commonID[:], b.commonID[:]) })
	all = slices.CompactFunc(all, func(a, b parts) bool { return a.commonID == b.commonID })
	named["common_endpoint"] = column(all, func(p parts) ids.Endpoint { return p.Endpoint })
	named["common_id"] = column(all, func(p parts) [16]byte { return p.commonID })
	named["common_url"] = column(all, func(p parts) string { return p.URL })
	named["common_headers"] = column(all, func(p parts) []byte { return p.common })
}

// CommonPlace is how far RemoveUnusedCommon has come. The zero value is the start.
type CommonPlace struct{ endpoint, id [16]byte }

// oldDeliveriesRead is how many of an endpoint's old deliveries are read to learn which common parts they use. If it has more, all stay.
const oldDeliveriesRead = 10_000

// RemoveUnusedCommon looks at the next few common parts, and deletes those whose attempts are all gone.
//
// One that was last used before the cutoff of history can be held only by a delivery that has outlasted that, such as
// a dead letter. Of the margin, one day is for used_at and the other for nodes' clocks. A part that is held counts
// as used now, so that those deliveries are not read again at every round.
func RemoveUnusedCommon(ctx context.Context, from db.Querier, after CommonPlace, cutoff time.Time) (next CommonPlace, removed int, err error) {
	err = from.QueryRow(ctx, `
		WITH chunk AS (
			SELECT endpoint_id, id, used_at FROM postrider.common_parts WHERE (endpoint_id, id) > (@endpoint, @id) ORDER BY endpoint_id, id LIMIT 500
		), idle AS (
			SELECT * FROM chunk WHERE used_at < @cutoff::timestamptz - interval '2 days'
		), old AS MATERIALIZED (
			SELECT endpoint, ARRAY(
				SELECT id FROM postrider.deliveries WHERE endpoint_id = ANY (ARRAY[endpoint]) AND id < @first_kept
				ORDER BY endpoint_id, id LIMIT @limit::integer + 1) AS deliveries
			FROM (SELECT DISTINCT endpoint_id FROM idle) AS owners (endpoint)
		), unused AS (
			SELECT id FROM idle WHERE endpoint_id IN (SELECT endpoint FROM old WHERE cardinality(deliveries) <= @limit)
			EXCEPT SELECT common_id FROM old, unnest(deliveries) AS delivery, LATERAL (
				SELECT common_id FROM postrider.attempts WHERE delivery_id = delivery OFFSET 0) AS attempt
			WHERE cardinality(deliveries) <= @limit
		), locked AS MATERIALIZED ( -- The sort ends the reading before the first lock, for which an attempt might wait.
			SELECT part.ctid, held FROM (SELECT *, id NOT IN (SELECT id FROM unused) AS held FROM idle ORDER BY held) AS judged, LATERAL (
				SELECT ctid FROM postrider.common_parts WHERE (endpoint_id, id, used_at) = (judged.endpoint_id, judged.id, judged.used_at)
				FOR UPDATE SKIP LOCKED) AS part
		), kept AS (
			UPDATE postrider.common_parts SET used_at = now() WHERE ctid = ANY (ARRAY(SELECT ctid FROM locked WHERE held))
		), gone AS (
			DELETE FROM postrider.common_parts WHERE ctid = ANY (ARRAY(SELECT ctid FROM locked WHERE NOT held)) RETURNING id
		)
		SELECT endpoint_id, id, (SELECT count(*) FROM gone) FROM chunk ORDER BY endpoint_id DESC, id DESC LIMIT 1`,
		args{"endpoint": after.endpoint, "id": after.id, "cutoff": cutoff, "first_kept": ids.FirstAt(cutoff), "limit": oldDeliveriesRead}).
		Scan(&next.endpoint, &next.id, &removed)
	if err != nil && !errors.Is(err, pgx.ErrNoRows) {
		return after, 0, fmt.Errorf("remove attempts' common parts: %w", err)
	}
	return next, removed, nil
}
