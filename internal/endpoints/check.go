package endpoints

import (
	"cmp"
	"slices"
	"time"

	"example.com/postrider/internal/values/duration"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

func (e *Endpoint) tidyText(storedTypes []string) (err error) {
	if e.Name != nil {
		name, err := input.RequiredName("name", *e.Name, "give it some text, or null for none")
		if err != nil {
			return err
		}
		e.Name = &name
	}
	if e.Description, err = input.Prose("description", e.Description, 1024); err != nil {
		return err
	}
	e.EventTypes, err = checkEventTypes(e.EventTypes, storedTypes)
	return err
}

func (e *Endpoint) checkRanges() error {
	const (
		shortest = duration.Duration(10 * time.Millisecond)
		longest  = duration.Duration(365 * duration.Day)
	)
	faults := []error{
		within("timeout", e.Timeout, duration.Duration(100*time.Millisecond), duration.Duration(time.Minute)),
		within("max_concurrency", e.MaxConcurrency, 1, 200),
		within("retry.initial_delay", e.Retry.InitialDelay, shortest, longest),
		within("retry.factor", e.Retry.Factor, 1, 100),
		within("retry.max_delay", e.Retry.MaxDelay, shortest, longest),
		within("retry.max_attempts", e.Retry.MaxAttempts, 1, 10_000),
		within("retry.max_age", e.Retry.MaxAge, shortest, longest),
	}
	if e.RateLimit != nil {
		faults = append(faults, within("rate_limit", *e.RateLimit, 0.001, 100_000))
	}
	e.RetryStatuses = slices.Clone(e.RetryStatuses) // Compact would spoil the change for a transaction that runs again
	slices.Sort(e.RetryStatuses)
	e.RetryStatuses = slices.Compact(e.RetryStatuses)
	for _, status := range e.RetryStatuses {
		faults = append(faults, within("retry_statuses", status, 300, 599))
	}
	return cmp.Or(faults...)
}

func within[T cmp.Ordered](field string, value, least, most T) error {
	if value >= least && value <= most {
		return nil
	}
	return problem.Invalid(field, "is %v, and must be from %v to %v", value, least, most)
}
