package history

import (
	"cmp"
	"net/url"
	"strings"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
)

var reasons = []string{"exhausted", "rejected", "gone", "blocked_address", "transform_failed", "endpoint_disabled", "endpoint_deleted", "erased", "recalled", "expired"}

// DeliveryFilter narrows deliveries. Its fields are the caller's text, as in a
// URL; empty ones match all. Status and Reason take comma lists.
type DeliveryFilter struct {
	Status, Reason, Cause, Suspect  string
	Tenant, Endpoint, Event, Run    string
	Type, Since, Until              string
	Tag, CorrelationID, OrderingKey string
	// Recall is the run that took their events back. Received is whether any attempt arrived, or may have.
	Recall, Received string
}

// Fields maps each filter's name, as URLs and JSON spell it, to its text.
func (f *DeliveryFilter) Fields() map[string]*string {
	return map[string]*string{
		"status": &f.Status, "reason": &f.Reason, "cause": &f.Cause, "suspect": &f.Suspect,
		"tenant": &f.Tenant, "endpoint": &f.Endpoint, "event": &f.Event, "run": &f.Run,
		"type": &f.Type, "since": &f.Since, "until": &f.Until,
		"tag": &f.Tag, "correlation_id": &f.CorrelationID, "ordering_key": &f.OrderingKey, "recall": &f.Recall, "received": &f.Received,
	}
}

// Values returns the filters that are set.
func (f DeliveryFilter) Values() url.Values {
	values := url.Values{}
	for name, text := range f.Fields() {
		if *text != "" {
			values.Set(name, *text)
		}
	}
	return values
}

func (f DeliveryFilter) String() string {
	text, _ := url.QueryUnescape(strings.ReplaceAll(f.Values().Encode(), "&", " "))
	return text
}

// WantsSuspects reports whether the filter asks for suspect deliveries only.
func (f DeliveryFilter) WantsSuspects() bool {
	suspect, _ := input.Bool("suspect", f.Suspect)
	return suspect
}

// Where checks the filter and turns it into conditions on postrider.deliveries.
func (f DeliveryFilter) Where(reach access.Reach) (db.Where, error) {
	var query page.Query[Delivery]
	err := cmp.Or(f.scope(&query, reach), f.sift(&query.Where))
	return query.Where, err
}

// scope adds the conditions that an index serves in the order of the ids.
func (f DeliveryFilter) scope(query *page.Query[Delivery], reach access.Reach) error {
	span, err := page.ParseSpan(f.Since, f.Until)
	span.Narrow(&query.Where, "id")
	err = cmp.Or(err, withinTenant(query, reach, f.Tenant))
	if strings.TrimSpace(f.Endpoint) != "" {
		var endpoint ids.Endpoint
		err = cmp.Or(err, input.ID("endpoint", f.Endpoint, &endpoint))
		query.Within("endpoint_id", "uuid", endpoint)
	}
	query.Where.AndIf(reach.IsCustomer(), notTakenBack)
	// Most are delivered, so walking past the others beats gathering them all.
	query.Where.AndIf(f.Status == string(Delivered) && f.onlyByStatus(), "status = 'delivered'")
	return err
}

func (f DeliveryFilter) onlyByStatus() bool {
	return f.Reason+f.Cause+f.Suspect+f.Event+f.Run+f.Type+f.Tag+f.CorrelationID+f.OrderingKey+f.Recall+f.Received == ""
}

// sift adds the rest.
func (f DeliveryFilter) sift(where *db.Where) error {
	// Only these have a reason. Saying so lets their own, small index answer.
	where.AndIf(f.Reason != "" && f.Status == "", "status IN ('dead', 'discarded', 'skipped')")
	return cmp.Or(
		narrowByChoice(where, "status", f.Status, Pending, Delivered, Dead, Discarded, Skipped),
		narrowByChoice(where, "reason", f.Reason, reasons...),
		narrowByName(where, "cause", strings.ToLower(f.Cause), "cause = ?"),
		narrowByID(where, "event", f.Event, new(ids.Event), "event_id = ?"),
		narrowByID(where, "run", f.Run, new(ids.Run), "run_id = ?"),
		narrowByType(where, f.Type),
		narrowByName(where, "tag", f.Tag, "event_id IN (SELECT id FROM postrider.events WHERE tags IS NOT NULL AND tags @> ARRAY[?::text])"),
		narrowByCorrelation(where, f.CorrelationID, "event_id IN (SELECT id FROM postrider.events WHERE %s)"),
		narrowByName(where, "ordering_key", f.OrderingKey, "ordering_key = ?"),
		narrowByID(where, "recall", f.Recall, new(ids.Run), "event_id IN (SELECT event_id FROM postrider.recalled_events WHERE run_id = ?)"),
		narrowByBool(where, "suspect", f.Suspect, "suspect = ?"),
		narrowByBool(where, "received", f.Received, "(maybe_received OR status = 'delivered') = ?"),
	)
}

func narrowByChoice[T ~string](where *db.Where, column, list string, choices ...T) error {
	var chosen []string
	for text := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == ' ' }) {
		choice, err := input.Choice(column, text, choices...)
		if err != nil {
			return err
		}
		chosen = append(chosen, string(choice))
	}
	if len(chosen) == 1 {
		where.And(column+" = ?", chosen[0]) // unlike ANY, this can be read in the index's order
	}
	where.AndIf(len(chosen) > 1, column+" = ANY (?)", chosen)
	return nil
}

func narrowByID[K ids.Kind](where *db.Where, field, text string, id *ids.ID[K], condition string) error {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	err := input.ID(field, text, id)
	where.And(condition, *id)
	return err
}

func narrowByBool(where *db.Where, field, text, condition string) error {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	wanted, err := input.Bool(field, text)
	where.And(condition, wanted)
	return err
}
