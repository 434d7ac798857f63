package pages

import (
	"html/template"
	"slices"

	"example.com/postrider/internal/history"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
	"example.com/postrider/web/site"
)

// DeliveryList is one page of deliveries, and the filter that chose them.
type DeliveryList struct {
	Filter     history.DeliveryFilter
	Query      template.URL // the filter, for links
	Statuses   []string     // to choose from
	Deliveries []history.Delivery
	Pager      site.Pager
}

// LoadDeliveries reads the deliveries that the query asks for. If the filter
// is refused, the list still holds it, so that the form can be shown again.
func LoadDeliveries(v *site.Visit, request page.Request) (DeliveryList, error) {
	list := DeliveryList{Filter: DeliveryFilter(v), Statuses: []string{"pending", "delivered", "dead", "skipped", "discarded", "dead,skipped"}}
	list.Query = template.URL(list.Filter.Values().Encode()) // Encode has escaped it.
	if list.Filter.Status != "" && !slices.Contains(list.Statuses, list.Filter.Status) {
		list.Statuses = append(list.Statuses, list.Filter.Status)
	}
	found, err := v.History.Deliveries(v.Ctx, v.By.Reach, list.Filter, request)
	list.Deliveries, list.Pager = found.Data, v.Pager(found.NextCursor)
	return list, err
}

// DeliveryFilter reads the filter from the query or the form.
func DeliveryFilter(v *site.Visit) (filter history.DeliveryFilter) {
	for name, text := range filter.Fields() {
		*text = v.Field(name)
	}
	return filter
}

// TickedDeliveries reads the rows that were ticked, and refuses a form with none.
func TickedDeliveries(v *site.Visit) ([]ids.Delivery, error) {
	ticked := make([]ids.Delivery, len(v.Fields("id")))
	for i, text := range v.Fields("id") {
		if err := input.ID("id", text, &ticked[i]); err != nil {
			return nil, err
		}
	}
	if len(ticked) == 0 {
		return nil, problem.Invalid("the selection", "is empty: go back and tick at least one delivery")
	}
	return ticked, nil
}
