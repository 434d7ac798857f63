package publish

import (
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/ids"
)

// plan is what one commit means to do with an event.
type plan struct {
	*submission
	deliveries []plannedDelivery
	passedOver []history.PassedOver
	stored     bool
	result     result
}

type plannedDelivery struct {
	id       ids.Delivery
	endpoint ids.Endpoint
	event    *submission
	skipped  bool // the endpoint is disabled: a record, and nothing to send
}

// fanOut gives each of the tenant's endpoints a delivery, or a reason why not.
func fanOut(s *submission, routes []endpoints.Route) *plan {
	p := &plan{submission: s}
	for _, route := range routes {
		switch {
		case !s.only.IsZero() && s.only != route.ID:
		case s.only.IsZero() && !route.Subscribes(s.Type):
			p.passedOver = append(p.passedOver, history.PassedOver{Endpoint: route.ID, Reason: history.NotSubscribed})
		default:
			p.deliveries = append(p.deliveries, plannedDelivery{
				id: ids.New[ids.Delivery](), endpoint: route.ID, event: s,
				skipped: route.State == endpoints.Disabled && !s.test,
			})
		}
	}
	return p
}
