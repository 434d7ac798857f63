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
	row            queue.NewEvent
	failingFilters []endpoints.Route // whose filter failed on the event, or had been failing
	first          Receipt           // of the event that holds the key, if this one was not stored
	err            error
}

// fanOut gives each of the tenant's endpoints a delivery, or a reason why not.
func fanOut(s *submission, routes []endpoints.Route, abandonAfter time.Duration) *plan {
	p := &plan{submission: s, row: queue.NewEvent{Accepted: &s.Accepted}}
	var passedOver []history.PassedOver
	for _, route := range routes {
		var verdict filterVerdict
		if s.mustPassFilter(route, abandonAfter) {
			if verdict = s.verdicts[*route.Filter]; verdict.reason == history.FilterFailed || route.FilterFailures > 0 {
				p.failingFilters = append(p.failingFilters, route)
			}
		}
		switch reason := s.mismatch(route); {
		case !s.Only.IsZero() && s.Only != route.ID:
		case s.Only.IsZero() && reason != "":
			passedOver = append(passedOver, history.PassedOver{Endpoint: route.ID, Reason: reason})
		case s.Only.IsZero() && route.Abandoned(abandonAfter):
			passedOver = append(passedOver, history.PassedOver{Endpoint: route.ID, Reason: history.Abandoned})
		case verdict.reason != "":
			passedOver = append(passedOver, history.PassedOver{Endpoint: route.ID, Reason: verdict.reason, Detail: verdict.detail})
		default:
			p.row.Deliveries = append(p.row.Deliveries, queue.NewDelivery{
				ID: ids.New[ids.Delivery](), Endpoint: route.ID, Skipped: route.State == endpoints.Disabled && !s.Test,
			})
		}
	}
	p.row.PassedOver = history.EncodePassedOver(passedOver)
	return p
}

// mismatch returns why the event is not for the endpoint, whatever its filter says. It is empty if there is no such reason.
func (s *submission) mismatch(route endpoints.Route) string {
	switch {
	case !route.Subscribes(s.Type):
		return history.NotSubscribed
	case route.LacksGrant(s.Type):
		return history.NotGranted
	case !route.Hears(s.Channels):
		return history.OtherChannel
	default:
		return ""
	}
}

func (p *plan) outcome() result {
	if !p.row.Stored {
		return result{Receipt: p.first, err: p.err}
	}
	r := result{Receipt: Receipt{ID: p.ID, Deliveries: len(p.row.Deliveries)}, failingFilters: p.failingFilters}
	if len(p.row.Deliveries) > 0 {
		r.delivery = p.row.Deliveries[0].ID
	}
	return r
}
