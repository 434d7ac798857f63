package history

import (
	"cmp"
	"strings"

	"example.com/postrider/internal/access"
	"example.com/postrider/internal/db"
	"example.com/postrider/internal/ids"
	"example.com/postrider/internal/input"
	"example.com/postrider/internal/page"
	"example.com/postrider/internal/problem"
)

var reasons = []string{"exhausted", "rejected", "gone", "blocked_address", "endpoint_disabled", "endpoint_deleted", "erased"}

// DeliveryFilter narrows deliveries. Its fields are the caller's text, as in a
// URL; empty ones match all. Status and Reason take comma lists.
type DeliveryFilter struct {
	Status   string
	Reason   string
	Cause    string
	Suspect  string
	Tenant   string
	Endpoint string
	Event    string
	Type     string
	Since    string
	Until    string
}

// Where checks the filter and turns it into conditions on postrider.deliveries.
func (f DeliveryFilter) Where(reach access.Reach) (where db.Where, err error) {
	span, err := page.ParseSpan(f.Since, f.Until)
	span.Narrow(&where, "id")
	err = cmp.Or(err,
		reach.Narrow(&where, "tenant", f.Tenant),
		narrowByChoice(&where, "status", f.Status, Pending, Delivered, Dead, Discarded, Skipped),
		narrowByChoice(&where, "reason", f.Reason, reasons...),
		narrowByName(&where, "cause", strings.ToLower(f.Cause), "cause = ?"),
		narrowByID(&where, "endpoint", f.Endpoint, new(ids.Endpoint)),
		narrowByID(&where, "event", f.Event, new(ids.Event)),
		narrowByType(&where, f.Type),
		narrowBySuspect(&where, f.Suspect),
	)
	return where, err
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

func narrowByID[K ids.Kind](where *db.Where, field, text string, id *ids.ID[K]) error {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	if err := id.UnmarshalText([]byte(text)); err != nil {
		return problem.Invalid(field, "%v", err)
	}
	where.And(field+"_id = ?", *id)
	return nil
}

func narrowBySuspect(where *db.Where, text string) error {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	suspect, err := input.Bool("suspect", text)
	where.And("suspect = ?", suspect)
	return err
}
