package pages

import (
	"slices"
	"strings"

	"example.com/postrider/delivery/resend"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/web/display"
	"example.com/postrider/web/site"
)

// examplePrefix tells a type from an event's id among the samples.
const examplePrefix = "type:"

// Preview is the body that the form's settings would make of a sample.
type Preview struct {
	IsMade            bool
	ContentType, Body string
	IsCut             bool
	Fault             string // why there is no body
}

// Sample is a recent event or a type's example, to preview with.
type Sample struct {
	Value, Label string
	Chosen       bool
}

// Preview shows the form again as it was typed, with the body that it would make. It saves nothing.
func (e EndpointEditor) Preview(v *site.Visit) error {
	form := e.Typed(v)
	fields := form.Fields()
	if v.Param("id") != "" {
		stored, err := FindEndpoint(v)
		if err != nil {
			return err
		}
		fields.belongTo(v, stored)
	}
	if err := fields.offerSamples(v); err != nil {
		return err
	}
	made, err := fields.preview(v)
	if p := site.Refusal(err); p != nil {
		made.Fault = v.Complain(p)
	} else if err != nil {
		return err
	}
	fields.Preview, fields.Preview.IsMade = made, true
	return showOffered(v, form, fields.lost)
}

func (f *EndpointFields) preview(v *site.Visit) (made Preview, err error) {
	var request resend.PreviewRequest
	if request.Settings, err = changeOf(f.Shape.settings()); err != nil {
		return made, err
	}
	request.Settings.Tenant = f.Tenant
	if name, isExample := strings.CutPrefix(f.sample, examplePrefix); isExample {
		request.Type = name
	} else {
		_ = request.Event.UnmarshalText([]byte(f.sample)) // With no event, a test message stands in.
	}
	sent, err := v.Resends.Preview(v.Ctx, v.By, f.ID, request)
	if err != nil {
		return made, err
	}
	for _, header := range sent.Headers {
		if strings.EqualFold(header.Name, "Content-Type") {
			made.ContentType = header.Value
		}
	}
	made.Body, made.IsCut = display.Payload([]byte(sent.Body))
	return made, nil
}

// offerSamples lists what there is to preview with, and chooses the first unless the visitor has chosen.
func (f *EndpointFields) offerSamples(v *site.Visit) error {
	recent, err := f.recentEvents(v)
	if err != nil && site.Refusal(err) == nil { // A tenant that is mistyped has no events.
		return err
	}
	examples, err := examplesFor(v, endpoints.Endpoint{EventTypes: lines(f.EventTypes)})
	if err != nil {
		return err
	}
	f.Samples = recent
	for _, t := range examples[:min(len(examples), shownTypes)] {
		f.Samples = append(f.Samples, Sample{Value: examplePrefix + t.Name, Label: "The example of " + t.Name})
	}
	chosen := slices.IndexFunc(f.Samples, func(s Sample) bool { return s.Value == f.sample })
	switch {
	case chosen >= 0:
		f.Samples[chosen].Chosen = true
	case f.sample != "": // Newer events have pushed it off the list.
		f.Samples = append(f.Samples, Sample{Value: f.sample, Label: "The one chosen before", Chosen: true})
	case len(f.Samples) > 0:
		f.sample, f.Samples[0].Chosen = f.Samples[0].Value, true
	}
	return nil
}

// recentEvents are the endpoint's own, or its tenant's while it has had none.
func (f *EndpointFields) recentEvents(v *site.Visit) (samples []Sample, err error) {
	add := func(id ids.Event, eventType, key string) {
		if sample := (Sample{Value: id.String(), Label: eventType + ", " + key}); !slices.Contains(samples, sample) {
			samples = append(samples, sample)
		}
	}
	if !f.ID.IsZero() {
		latest, err := latestDeliveries(v, f.ID)
		if err != nil {
			return nil, err
		}
		events, err := v.History.Messages(v.By.Reach, f.Tenant, false).ByID(v.Ctx, db.Column(latest, func(d history.Delivery) ids.Event { return d.Event })...)
		if err != nil {
			return nil, err
		}
		for _, d := range latest {
			if !d.Test && !events[d.Event].PayloadGone {
				add(d.Event, d.Type, d.IdempotencyKey)
			}
		}
	}
	if _, bound := v.By.Reach.Bound(); samples != nil || f.Tenant == "" && !bound {
		return samples, nil
	}
	events, err := v.History.Events(v.Ctx, v.By.Reach, history.EventFilter{Tenant: f.Tenant}, page.First(shownLatest))
	for _, event := range events.Data {
		if event.HasPayload() {
			add(event.ID, event.Type, event.IdempotencyKey)
		}
	}
	return samples, err
}
