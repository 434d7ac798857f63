package portal

import (
	"html/template"
	"time"

	"example.com/postrider/internal/history"
	"example.com/postrider/internal/values/cause"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/web/display"
	"example.com/postrider/web/pages"
	"example.com/postrider/web/site"
)

type deliveriesPage struct {
	Filter     deliveryFilter
	Query      template.URL
	Statuses   []string
	Advice     *advice
	Deliveries []deliveryRow
	Pager      site.Pager
}

type deliveryFilter struct {
	Status, Type, Since, Until          string
	Endpoint, Cause, Reason, Event, Run string
	Tag, CorrelationID, OrderingKey     string
}

func listDeliveries(v *site.Visit) error {
	request, err := v.PageRequest()
	if err != nil {
		return err
	}
	list, err := pages.LoadDeliveries(v, request)
	return v.ShowForm(deliveriesView(list), err)
}

func deliveriesView(list pages.DeliveryList) site.Page {
	f := list.Filter
	return site.Page{Template: "deliveries", Title: "Deliveries", Data: deliveriesPage{
		Filter: deliveryFilter{
			Status: f.Status, Type: f.Type, Since: f.Since, Until: f.Until,
			Endpoint: f.Endpoint, Cause: f.Cause, Reason: f.Reason, Event: f.Event, Run: f.Run,
			Tag: f.Tag, CorrelationID: f.CorrelationID, OrderingKey: f.OrderingKey,
		},
		Query: list.Query, Statuses: list.Statuses, Advice: advise(cause.Cause(f.Cause)),
		Deliveries: each(list.Deliveries, newDeliveryRow), Pager: list.Pager,
	}}
}

type deliveryRow struct {
	ID                ids.Delivery
	Event             ids.Event
	Endpoint          ids.Endpoint
	Type, EndpointURL string
	IdempotencyKey    string
	Tags              []string
	LastAttemptURL    *string
	WentElsewhere     bool
	Badge             display.Badge
	Wait              string
	Cause             string // its title, or empty
	AttemptCount      int
	CreatedAt         time.Time
}

func newDeliveryRow(d history.Delivery) deliveryRow {
	row := deliveryRow{
		ID: d.ID, Event: d.Event, Type: d.Type, Endpoint: d.Endpoint, EndpointURL: d.EndpointURL,
		IdempotencyKey: d.IdempotencyKey, Tags: d.Tags, LastAttemptURL: d.LastAttemptURL, WentElsewhere: d.WentElsewhere(),
		Badge: display.DeliveryBadge(d), Wait: display.DeliveryWait(d), AttemptCount: d.AttemptCount, CreatedAt: d.CreatedAt,
	}
	if d.Cause != nil {
		row.Cause = d.Cause.Advise().Title
	}
	return row
}
