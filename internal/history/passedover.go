package history

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/values/ids"
)

// Why an endpoint was passed over.
const (
	NotSubscribed = "event_type"
	NotGranted    = "restricted" // its event types match, but the type is restricted
	OtherChannel  = "channel"
	FilteredOut   = "filter"
	Expired       = "expired"           // it had a delivery, which retention has removed
	FilterFailed  = "filter_error"      // the stored detail is the filter's error
	Abandoned     = "endpoint_disabled" // for longer than history is kept
)

// PassedOver is an endpoint that got no delivery of an event, and why.
type PassedOver struct {
	Endpoint ids.Endpoint `json:"endpoint_id"`
	URL      string       `json:"endpoint_url,omitempty"`
	Reason   string       `json:"reason"`
	Detail   string       `json:"detail,omitempty"`
	Deleted  bool         `json:"-"` // the endpoint is, by now
	// Recoverable is set if a recovery of missing events would send it.
	Recoverable bool `json:"-" db:"-"`
}

// EncodePassedOver gives the stored form, or nil for none.
func EncodePassedOver(list []PassedOver) []byte {
	if len(list) == 0 {
		return nil
	}
	encoded, _ := json.Marshal(list) // strings and ids cannot fail
	return encoded
}

func (r *Reader) passedOver(ctx context.Context, event Event) ([]PassedOver, error) {
	list, err := db.Collect(ctx, r.from, page.Weighed(ctx, pgx.RowToStructByPos[PassedOver]), `
		SELECT endpoints.id, endpoints.url, entry.reason, coalesce(entry.detail, ''), endpoints.state = 'deleted'
		FROM postrider.events, jsonb_to_recordset(passed_over) AS entry (endpoint_id text, reason text, detail text)
		JOIN postrider.endpoints ON endpoints.id = right(entry.endpoint_id, 32)::uuid
		WHERE events.id = $1
			AND NOT EXISTS (SELECT FROM postrider.deliveries WHERE event_id = $1 AND endpoint_id = endpoints.id) -- recovered since
		ORDER BY endpoints.id`, event.ID)
	if err != nil {
		return nil, fmt.Errorf("read the endpoints passed over: %w", err)
	}
	lostDetail := "erased"
	if event.PayloadRemovedAt != nil {
		lostDetail = "retention has removed the error with the payload"
	}
	for i := range list {
		switch list[i].Reason {
		case Expired:
			list[i].Detail = "its delivery has been removed, as it finished longer ago than history is kept"
		case Abandoned:
			list[i].Detail = "it had been disabled for longer than history is kept"
			if list[i].Recoverable = event.HasPayload(); list[i].Recoverable {
				list[i].Detail += "; a recovery of missing events sends this one"
			}
		case FilteredOut:
			list[i].Detail = "its filter was false for this event"
		case FilterFailed:
			list[i].Detail = fmt.Sprintf("its filter failed on this event (%s)", cmp.Or(list[i].Detail, lostDetail))
		case NotGranted:
			list[i].Detail = fmt.Sprintf("the type “%s” was restricted, and had not been granted to this endpoint", event.Type)
		case OtherChannel:
			list[i].Detail = "the event was in none of the channels that this endpoint had"
		case NotSubscribed:
			list[i].Detail = fmt.Sprintf("its event_types did not include %q when the event was published", event.Type)
		}
	}
	return list, nil
}
