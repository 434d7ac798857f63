package endpoints

import (
	"bytes"
	"cmp"
	"context"
	"strings"

	"example.com/postrider/internal/endpoints/filter"
	"example.com/postrider/internal/share/turns"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
	"example.com/postrider/signing"
)

// apply writes the change onto t and checks the result. before is what is
// stored, which a masked value stands for.
func (c Change) apply(t *Target, before Target, rules Rules) error {
	e := edit{change: c, target: t, before: &before, rules: rules}
	for _, s := range settings {
		if err := s.value.apply(s.name, e); err != nil {
			return err
		}
	}
	return cmp.Or(t.checkOrder(), c.applyGrants(t, before), c.applyState(&t.Endpoint))
}

func editURL(e edit) error {
	if e.target.Pull || !e.change.URL.Given && e.target.Private.URL != "" {
		return nil
	}
	var text string
	e.change.URL.Apply(&text, "")
	address, err := ParseURL("url", text, e.rules.AllowHTTP)
	if err != nil {
		return err
	}
	if address, err = address.unmask(e.before.Private.URL); err != nil {
		return err
	}
	e.target.URL, e.target.Private.URL = address.Masked(), address.String()
	return nil
}

func editSecret(e edit) error { return e.target.Private.setSecret(e.change.Secret) }

// setSecret stores the secret that is given, and makes one if there is none.
func (p *Private) setSecret(given *string) error {
	masked := given != nil && isMask(strings.TrimPrefix(*given, "whsec_")) && p.Secret != nil
	switch {
	case given != nil && !masked:
		secret, err := signing.ParseSecret(*given)
		if err != nil {
			return problem.Invalid("secret", "%v: paste a whsec_ secret, or leave it out to have one made", err)
		}
		if !bytes.Equal(secret, p.Secret) {
			p.Secret, p.Retiring = secret, nil // unlike a rotation, with no overlap
		}
	case p.Secret == nil:
		p.Secret = signing.NewSecret()
	}
	return nil
}

// checkPrograms compiles and tries the filter and the transform. That can take a while, so it comes
// before any lock is taken, and in the caller's turn.
func (c Change) checkPrograms(ctx context.Context) error {
	return cmp.Or(checkProgram(ctx, "filter", c.Filter.Value, filter.Check), checkProgram(ctx, "transform", c.Transform.Value, filter.CheckTransform))
}

func checkProgram(ctx context.Context, name string, text *string, try func(source string) error) error {
	source, err := checkProgramText(name, text, nil)
	if source == nil {
		return err
	}
	turn, err := turns.Processors.Take(ctx, turns.Whose(ctx))
	defer turn.End()
	if err != nil {
		return err
	}
	return try(*source)
}

// checkProgramText takes a blank expression as none.
func checkProgramText(name string, text, _ *string) (*string, error) {
	if text == nil {
		return nil, nil
	}
	source, err := input.Prose(name, *text, filter.MaxLength)
	if err != nil || source == "" {
		return nil, err
	}
	return &source, nil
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
	e.State, e.pausedByCustomer = state, false
}
