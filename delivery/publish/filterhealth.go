package publish

import (
	"context"
	"time"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/values/ids"
)

// An event on which a filter fails is not sent, so the endpoint's health must
// show it. The producer's own request writes that after the shared commit, and
// only when it has something to add to what the route says.

// filterNotePatience bounds the wait for an endpoint that is being edited.
const filterNotePatience = time.Second

// noteFilters updates the health of the filters that these events found or left failing.
func (p *Publisher) noteFilters(ctx context.Context, events group, results []result) {
	var routes map[ids.Endpoint]endpoints.Route
	for _, r := range results {
		for _, route := range r.failingFilters {
			if routes == nil {
				routes = map[ids.Endpoint]endpoints.Route{}
			}
			routes[route.ID] = route
		}
	}
	if routes == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), filterNotePatience)
	defer cancel()
	for _, route := range routes {
		news := filterNews(route, events, results)
		if news.Worked || news.Failures > 0 && route.FilterFailures < endpoints.LastingFilterFailures {
			// The events are stored, so an error is not theirs. The next event brings the same news.
			_ = endpoints.NoteFilter(ctx, p.config.Pools.Path, route, news)
			p.routes.forgetTenant(route.Tenant)
		}
	}
}

// filterNews sums up how the route's filter did on the events. A filter that is
// false for another type may not have come to its fault, so that shows nothing.
func filterNews(route endpoints.Route, events group, results []result) endpoints.FilterNews {
	news := endpoints.FilterNews{FailedType: route.FilterFailedType}
	for i, s := range events {
		verdict, judged := s.verdicts[*route.Filter]
		switch {
		case !judged || s.Tenant != route.Tenant || !route.Subscribes(s.Type) || results[i].Duplicate || results[i].err != nil:
		case verdict.reason == history.FilterFailed:
			if news.Failures++; news.FailedType == "" {
				news.FailedType = s.Type
			}
		case verdict.reason == "" || s.Type == news.FailedType:
			news = endpoints.FilterNews{Worked: true}
		}
	}
	return news
}
