package publish

import (
	"time"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/ids"
)

// plan is what one commit means to do with an event.
type plan struct {
	*submission
	deliveries     []plannedDelivery
	passedOver     []history.PassedOver
	failingFilters []endpoints.Route // whose filter failed on the event, or had been failing
	stored         bool
	first          Receipt // of the event that holds the key, if this one was not stored
	err            error
}

type plannedDelivery struct {
	id       ids.Delivery
	endpoint ids.Endpoint
	event    *submission
	skipped  bool // the endpoint is disabled: a record, and nothing to send
}

// fanOut gives each of the tenant's endpoints a delivery, or a reason why not.
func fanOut(s *submission, routes []endpoints.Route, abandonAfter time.Duration) *plan {
	p := &plan{submission: s}
	for _, route := range routes {
		var verdict filterVerdict
		if s.mustPassFilter(route, abandonAfter) {
			if verdict = s.verdicts[*route.Filter]; verdict.reason == history.FilterFailed || route.FilterFailures > 0 {
				p.failingFilters = append(p.failingFilters, route)
			}
		}
		switch {
		case !s.only.IsZero() && s.only != route.ID:
		case s.only.IsZero() && !route.Subscribes(s.Type):
			p.passedOver = append(p.passedOver, history.PassedOver{Endpoint: route.ID, Reason: history.NotSubscribed})
		case s.only.IsZero() && route.Abandoned(abandonAfter):
			p.passedOver = append(p.passedOver, history.PassedOver{Endpoint: route.ID, Reason: history.Abandoned})
		case verdict.reason != "":
			p.passedOver = append(p.passedOver, history.PassedOver{Endpoint: route.ID, Reason: verdict.reason, Detail: verdict.detail})
		default:
			p.deliveries = append(p.deliveries, plannedDelivery{
				id: ids.New[ids.Delivery](), endpoint: route.ID, event: s,
				skipped: route.State == endpoints.Disabled && !s.test,
			})
		}
	}
	return p
}

func (p *plan) outcome() result {
	if !p.stored {
		return result{Receipt: p.first, err: p.err}
	}
	r := result{Receipt: Receipt{ID: p.id, Deliveries: len(p.deliveries)}, failingFilters: p.failingFilters}
	if len(p.deliveries) > 0 {
		r.delivery = p.deliveries[0].id
	}
	return r
}

// freshOf returns what a commit added to each lane, for the lanes on this node
// to send without reading it back. What a person asked for is no ordinary
// delivery, so with one of those in the batch they all read.
func freshOf(plans []*plan) map[ids.Endpoint][]queue.Fresh {
	fresh := make(map[ids.Endpoint][]queue.Fresh, len(plans))
	for _, p := range plans {
		if p.requestedBy != nil {
			return nil
		}
		for _, d := range p.deliveries {
			if p.stored && !d.skipped {
				fresh[d.endpoint] = append(fresh[d.endpoint], queue.Fresh{
					ID: d.id, Event: p.id, Type: p.Type, CorrelationID: p.CorrelationID, Traceparent: p.Traceparent, Payload: p.Payload,
				})
			}
		}
	}
	return fresh
}
