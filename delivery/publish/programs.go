package publish

import (
	"cmp"
	"context"
	"slices"
	"time"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/endpoints/filter"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/share/turns"
)

// Schemas and filters are users' programs. They run in the producer's own
// request, outside every commit, and only in their tenant's turn.

// programsSpan is how long programs run before the events that are through are stored.
const programsSpan = 100 * time.Millisecond

// filterVerdict is why a filter keeps an event back. The zero value lets it through.
type filterVerdict struct{ reason, detail string }

// mustPassFilter reports whether the route has a filter that decides if it gets the event.
func (s *submission) mustPassFilter(route endpoints.Route, abandonAfter time.Duration) bool {
	return route.Filter != nil && s.Only.IsZero() && s.refusal == nil && s.mismatch(route) == "" && !route.Abandoned(abandonAfter)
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

// runPrograms puts one tenant's events to their schemas, and to the filters of the
// routes that they know. It returns those that it came to, which are at least one.
func (p *Publisher) runPrograms(ctx context.Context, events group) (group, error) {
	if !slices.ContainsFunc(events, func(s *submission) bool {
		return p.lacksSchemaCheck(s) || s.unjudged(s.routes, p.config.AbandonAfter) != nil
	}) {
		return events, nil
	}
	turn, err := turns.Processors.Take(ctx, events[0].Tenant)
	defer turn.End()
	started := time.Now()
	for i := 0; i < len(events) && err == nil; i++ {
		if i > 0 && time.Since(started) > programsSpan {
			return events[:i], nil
		}
		if err = p.checkSchema(ctx, turn, events[i]); err == nil {
			err = p.judge(ctx, turn, events[i])
		}
	}
	return events, err
}

// lacksSchemaCheck leaves out tests and alerts, whose type may share a producer's name.
func (p *Publisher) lacksSchemaCheck(s *submission) bool {
	return !s.schemaChecked && !s.Test && s.Tenant != access.SystemTenant && p.config.Catalogue.HasSchema(s.Type)
}

func (p *Publisher) checkSchema(ctx context.Context, turn *turns.Turn, s *submission) error {
	if !p.lacksSchemaCheck(s) {
		return nil
	}
	if err := turn.Share(ctx); err != nil {
		return err
	}
	// Not an error yet: the repeat of an event from before the schema is still a duplicate.
	s.refusal, s.schemaChecked = cmp.Or(p.config.Catalogue.Check(s.Type, s.Payload), s.refusal), true
	return nil
}

func (p *Publisher) judge(ctx context.Context, turn *turns.Turn, s *submission) error {
	filters := s.unjudged(s.routes, p.config.AbandonAfter)
	if filters == nil {
		return nil
	}
	if s.verdicts == nil {
		s.verdicts = map[string]filterVerdict{}
	}
	event := filter.NewEvent(s.Type, s.Tags, s.Payload)
	for _, source := range filters {
		if _, judged := s.verdicts[source]; judged { // two endpoints have the same
			continue
		}
		if err := turn.Share(ctx); err != nil {
			return err
		}
		switch passes, err := p.filters.Passes(ctx, source, event); {
		case err != nil:
			s.verdicts[source] = filterVerdict{history.FilterFailed, err.Error()}
		case passes:
			s.verdicts[source] = filterVerdict{}
		default:
			s.verdicts[source] = filterVerdict{reason: history.FilteredOut}
		}
	}
	return nil
}
