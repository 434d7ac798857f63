package endpoints

import (
	"bytes"
	"cmp"
	"context"
	"strings"

	"example.com/postrider/internal/endpoints/filter"
	"example.com/postrider/internal/share/turns"
	"example.com/postrider/internal/values/duration"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
	"example.com/postrider/signing"
)

// Change is what a caller sends to create or edit an endpoint. A field that is
// left out stays as it is, and null restores its default.
type Change struct {
	Tenant          string                            `json:"tenant"`
	Name            input.Optional[string]            `json:"name"`
	URL             input.Optional[string]            `json:"url"`
	Description     input.Optional[string]            `json:"description"`
	Headers         input.Optional[map[string]string] `json:"headers"`
	Secret          *string                           `json:"secret"`
	LegacySignature input.Optional[signing.Legacy]    `json:"legacy_signature"`
	EventTypes      input.Optional[[]string]          `json:"event_types"`
	Filter          input.Optional[string]            `json:"filter"`
	State           *string                           `json:"state"`
	Timeout         input.Optional[duration.Duration] `json:"timeout"`
	MaxConcurrency  input.Optional[int]               `json:"max_concurrency"`
	RateLimit       input.Optional[float64]           `json:"rate_limit"`
	Ordered         input.Optional[bool]              `json:"ordered"`
	Retry           input.Optional[RetryChange]       `json:"retry"`
	RetryStatuses   input.Optional[[]int]             `json:"retry_statuses"`
}

// RetryChange is any subset of Retry.
type RetryChange struct {
	InitialDelay input.Optional[duration.Duration] `json:"initial_delay"`
	Factor       input.Optional[float64]           `json:"factor"`
	MaxDelay     input.Optional[duration.Duration] `json:"max_delay"`
	MaxAttempts  input.Optional[int]               `json:"max_attempts"`
	MaxAge       input.Optional[duration.Duration] `json:"max_age"`
}

// apply writes the change onto t and checks the result. A masked value stands
// for what was there before.
func (c Change) apply(t *Target, before Private, allowHTTP bool) error {
	storedTypes := t.EventTypes
	c.applySettings(&t.Endpoint)
	return cmp.Or(
		c.applyURL(t, before, allowHTTP),
		c.applyHeaders(t, before),
		c.applySecret(t),
		c.applyLegacy(t, before),
		c.applyFilter(&t.Endpoint),
		c.applyState(&t.Endpoint),
		t.tidyText(storedTypes),
		t.checkRanges(),
	)
}

func (c Change) applySettings(e *Endpoint) {
	defaults := Defaults()
	c.Description.Apply(&e.Description, "")
	c.EventTypes.Apply(&e.EventTypes, defaults.EventTypes)
	c.Timeout.Apply(&e.Timeout, defaults.Timeout)
	c.MaxConcurrency.Apply(&e.MaxConcurrency, defaults.MaxConcurrency)
	c.Ordered.Apply(&e.Ordered, false)
	c.RetryStatuses.Apply(&e.RetryStatuses, defaults.RetryStatuses)
	if c.Name.Given {
		e.Name = c.Name.Value
	}
	if c.RateLimit.Given {
		e.RateLimit = c.RateLimit.Value
	}
	if retry := c.Retry.Value; retry != nil {
		retry.InitialDelay.Apply(&e.Retry.InitialDelay, defaults.Retry.InitialDelay)
		retry.Factor.Apply(&e.Retry.Factor, defaults.Retry.Factor)
		retry.MaxDelay.Apply(&e.Retry.MaxDelay, defaults.Retry.MaxDelay)
		retry.MaxAttempts.Apply(&e.Retry.MaxAttempts, defaults.Retry.MaxAttempts)
		retry.MaxAge.Apply(&e.Retry.MaxAge, defaults.Retry.MaxAge)
	} else if c.Retry.Given {
		e.Retry = defaults.Retry
	}
}

func (c Change) applyURL(t *Target, before Private, allowHTTP bool) error {
	if !c.URL.Given && t.Private.URL != "" {
		return nil
	}
	var text string
	c.URL.Apply(&text, "")
	address, err := ParseURL("url", text, allowHTTP)
	if err != nil {
		return err
	}
	if address, err = address.unmask(before.URL); err != nil {
		return err
	}
	t.URL, t.Private.URL = address.Masked(), address.String()
	return nil
}

func (c Change) applyHeaders(t *Target, before Private) (err error) {
	given := maskHeaders(t.Private.Headers) // leaving them out keeps them, as masks do
	c.Headers.Apply(&given, nil)
	moved := splitURL(t.Private.URL).origin() != splitURL(before.URL).origin()
	if c.Headers.Given || moved {
		t.Private.Headers, err = checkHeaders(given, before.Headers, moved)
	}
	t.Headers = maskHeaders(t.Private.Headers)
	return err
}

func (c Change) applySecret(t *Target) error {
	masked := c.Secret != nil && isMask(strings.TrimPrefix(*c.Secret, "whsec_")) && t.Private.Secret != nil
	switch {
	case c.Secret != nil && !masked:
		secret, err := signing.ParseSecret(*c.Secret)
		if err != nil {
			return problem.Invalid("secret", "%v: paste a whsec_ secret, or leave it out to have one made", err)
		}
		if !bytes.Equal(secret, t.Private.Secret) {
			t.Private.Secret, t.Private.Retiring = secret, nil // unlike a rotation, with no overlap
		}
	case t.Private.Secret == nil:
		t.Private.Secret = signing.NewSecret()
	}
	return nil
}

// checkFilter compiles and tries the filter. That can take a while, so it comes
// before any lock is taken, and in the caller's turn.
func (c Change) checkFilter(ctx context.Context) error {
	source, err := c.filterSource()
	if source == nil {
		return err
	}
	turn, err := turns.Processors.Take(ctx, turns.Whose(ctx))
	defer turn.End()
	if err != nil {
		return err
	}
	return filter.Check(*source)
}

func (c Change) filterSource() (*string, error) {
	var text string
	c.Filter.Apply(&text, "")
	source, err := input.Prose("filter", text, filter.MaxLength)
	if err != nil || source == "" {
		return nil, err
	}
	return &source, nil
}

func (c Change) applyFilter(e *Endpoint) (err error) {
	if c.Filter.Given {
		e.Filter, err = c.filterSource()
	}
	return err
}

func (c Change) applyState(e *Endpoint) error {
	if c.State == nil {
		return nil
	}
	state, err := input.Choice("state", *c.State, Active, Paused, Disabled)
	if err == nil {
		e.setState(state, DisabledByHand)
	}
	return err
}

// setState keeps the first reason when an endpoint is disabled twice, unless
// the second is by hand: a subscriber may undo any other.
func (e *Endpoint) setState(state State, ifDisabled string) {
	switch {
	case state != Disabled:
		e.Health.DisabledReason = nil
	case e.State != Disabled || ifDisabled == DisabledByHand:
		e.Health.DisabledReason = &ifDisabled
	}
	e.State = state
}
