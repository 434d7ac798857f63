package publish

import (
	"context"
	"time"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/filter"
	"example.com/postrider/internal/history"
)

// A commit is shared by every tenant, so it evaluates no filter. When it meets
// one that an event has not been put to, it hands the event's group back, and
// the producer's own request does the work and submits it again.

// filterVerdict is why a filter keeps an event back. The zero value lets it through.
type filterVerdict struct{ reason, detail string }

// mustPassFilter reports whether the route has a filter that decides if it gets the event.
func (s *submission) mustPassFilter(route endpoints.Route, abandonAfter time.Duration) bool {
	return route.Filter != nil && s.only.IsZero() && s.refusal == nil && route.Subscribes(s.Type) && !route.Abandoned(abandonAfter)
}

// unjudged returns the filters that apply to the event and have no verdict yet.
func (s *submission) unjudged(routes []endpoints.Route, abandonAfter time.Duration) (filters []string) {
	for _, route := range routes {
		if !s.mustPassFilter(route, abandonAfter) {
			continue
		}
		if _, judged := s.verdicts[*route.Filter]; !judged {
			filters = append(filters, *route.Filter)
		}
	}
	return filters
}

func (p *Publisher) judge(ctx context.Context, s *submission, filters []string) {
	if s.verdicts == nil {
		s.verdicts = map[string]filterVerdict{}
	}
	event := filter.NewEvent(s.Type, s.Tags, s.Payload)
	for _, source := range filters {
		switch passes, err := p.filters.Passes(ctx, source, event); {
		case err != nil:
			s.verdicts[source] = filterVerdict{history.FilterFailed, err.Error()}
		case passes:
			s.verdicts[source] = filterVerdict{}
		default:
			s.verdicts[source] = filterVerdict{reason: history.FilteredOut}
		}
	}
}
