// Package shape makes the body that an endpoint is sent of an event: first its
// transform, then its format. The same event and shape always give the same bytes.
// Pages rely on that to show what was sent, as no body is stored.
package shape

import (
	"cmp"
	"context"
	"errors"
	"time"

	"example.com/postrider/internal/endpoints/filter"
	"example.com/postrider/internal/share/turns"
	"example.com/postrider/internal/values/ids"
)

// The formats.
const (
	Raw         = "raw"
	Envelope    = "envelope"
	CloudEvents = "cloudevents"
	Form        = "form"
	Slack       = "slack"
)

const (
	typeJSON = "application/json"
	typeText = "text/plain; charset=utf-8"
)

// Shape is the settings that decide a body. Those that are not set are empty.
type Shape struct{ Format, Transform, ContentType string }

// IsPlain reports whether the body is the payload, as JSON.
func (s Shape) IsPlain() bool { return s == Shape{Format: Raw} || s == Shape{} }

// Event is what a body is made of.
type Event struct {
	ID           ids.Event
	Tenant, Type string
	Tags         []string
	Payload      []byte
}

// Body is what an endpoint is sent of an event.
type Body struct {
	Content     []byte
	ContentType string
}

// Failure says why a transform could not make a body of an event. It may quote the payload.
type Failure struct{ Fault string }

func (f *Failure) Error() string { return "the transform " + f.Fault }

// AsFailure returns the failure in an error from Apply, or nil.
func AsFailure(err error) *Failure {
	failure, _ := errors.AsType[*Failure](err)
	return failure
}

var transformer filter.Transformer

// Apply makes an event's body. A transform waits for the turn of whoever the context is [turns.For].
// The error is a *Failure, or the context's if that ended first.
func (s Shape) Apply(ctx context.Context, event Event) (Body, error) {
	body, _, err := s.ApplyTimed(ctx, event)
	return body, err
}

// ApplyTimed is Apply, and also says how long the work took once it had its turn.
func (s Shape) ApplyTimed(ctx context.Context, event Event) (Body, time.Duration, error) {
	data, began := filter.Output{Bytes: event.Payload}, time.Now()
	if s.Transform != "" {
		turn, err := turns.Processors.Take(ctx, turns.Whose(ctx))
		defer turn.End()
		if err != nil {
			return Body{}, 0, err
		}
		began = time.Now()
		origin := filter.Origin{ID: event.ID.String(), Tenant: event.Tenant, Time: event.ID.Time()}
		if data, err = transformer.Run(s.Transform, filter.NewTransformEvent(origin, event.Type, event.Tags, event.Payload)); err != nil {
			return Body{}, time.Since(began), &Failure{err.Error()}
		}
	}
	body := format(s.Format, event, data)
	body.ContentType = cmp.Or(s.ContentType, body.ContentType)
	return body, time.Since(began), nil
}

func format(name string, event Event, data filter.Output) Body {
	switch name {
	case Envelope:
		return Body{envelope(event, data), typeJSON}
	case CloudEvents:
		return Body{cloudEvent(event, data), "application/cloudevents+json"}
	case Form:
		return Body{form(asJSON(data)), "application/x-www-form-urlencoded"}
	case Slack:
		return Body{slackMessage(event, asJSON(data)), typeJSON}
	}
	return Body{data.Bytes, contentTypeOf(data)}
}

func contentTypeOf(data filter.Output) string {
	if data.IsText {
		return typeText
	}
	return typeJSON
}
