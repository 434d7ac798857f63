package endpoints

import (
	"cmp"
	"time"

	"example.com/postrider/internal/values/duration"
	"example.com/postrider/internal/values/input"
)

// Retry is an endpoint's retry schedule and budget.
type Retry struct {
	InitialDelay duration.Duration `json:"initial_delay"`
	Factor       float64           `json:"factor"`
	MaxDelay     duration.Duration `json:"max_delay"`
	MaxAttempts  int               `json:"max_attempts"`
	MaxAge       duration.Duration `json:"max_age"`
}

// RetryChange is any subset of Retry.
type RetryChange struct {
	InitialDelay input.Optional[duration.Duration] `json:"initial_delay"`
	Factor       input.Optional[float64]           `json:"factor"`
	MaxDelay     input.Optional[duration.Duration] `json:"max_delay"`
	MaxAttempts  input.Optional[int]               `json:"max_attempts"`
	MaxAge       input.Optional[duration.Duration] `json:"max_age"`
}

var defaultRetry = Retry{
	InitialDelay: duration.Duration(time.Second),
	Factor:       2,
	MaxDelay:     duration.Duration(6 * time.Hour),
	MaxAttempts:  32,
	MaxAge:       duration.Duration(72 * time.Hour),
}

// retryPatch changes only the parts that it gives.
type retryPatch input.Optional[RetryChange]

func (p retryPatch) Apply(retry *Retry, byDefault Retry) {
	switch given := p.Value; {
	case given != nil:
		given.InitialDelay.Apply(&retry.InitialDelay, byDefault.InitialDelay)
		given.Factor.Apply(&retry.Factor, byDefault.Factor)
		given.MaxDelay.Apply(&retry.MaxDelay, byDefault.MaxDelay)
		given.MaxAttempts.Apply(&retry.MaxAttempts, byDefault.MaxAttempts)
		given.MaxAge.Apply(&retry.MaxAge, byDefault.MaxAge)
	case p.Given:
		*retry = byDefault
	}
}

func checkRetry(name string, retry, _ Retry) (Retry, error) {
	const (
		shortest = duration.Duration(10 * time.Millisecond)
		longest  = duration.Duration(365 * duration.Day)
	)
	return retry, cmp.Or(
		within(name+".initial_delay", retry.InitialDelay, shortest, longest),
		within(name+".factor", retry.Factor, 1, 100),
		within(name+".max_delay", retry.MaxDelay, shortest, longest),
		within(name+".max_attempts", retry.MaxAttempts, 1, 10_000),
		within(name+".max_age", retry.MaxAge, shortest, longest),
	)
}
