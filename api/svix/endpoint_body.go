package svix

import (
	"cmp"
	"math"
	"reflect"
	"time"

	"github.com/labstack/echo/v4"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

const endpointPrefix = "ep_"

// endpointIn is the body of every write to an endpoint.
type endpointIn struct {
	ID           *string                           `json:"id"` // is ours, for an import
	URL          input.Optional[string]            `json:"url"`
	UID          input.Optional[string]            `json:"uid"`
	Description  input.Optional[string]            `json:"description"`
	Disabled     *bool                             `json:"disabled"`
	EventTypes   input.Optional[[]string]          `json:"eventTypes"`
	Channels     input.Optional[[]string]          `json:"channels"`
	ThrottleRate input.Optional[int]               `json:"throttleRate"`
	Metadata     input.Optional[map[string]string] `json:"metadata"`
	Headers      *map[string]string                `json:"headers"`
	Secret       *string                           `json:"secret"`
	// These are from version 1 of the SDKs.
	FilterTypes input.Optional[[]string] `json:"filterTypes"`
	RateLimit   input.Optional[int]      `json:"rateLimit"`
	Version     *int                     `json:"version"`
	stamps
}

// endpointOut has the names of both versions of the SDKs.
type endpointOut struct {
	ID           string            `json:"id"`
	UID          *string           `json:"uid"`
	URL          string            `json:"url"`
	Description  string            `json:"description"`
	Disabled     bool              `json:"disabled"`
	EventTypes   []string          `json:"eventTypes,omitempty"`
	FilterTypes  []string          `json:"filterTypes"`
	Channels     []string          `json:"channels"`
	ThrottleRate *int              `json:"throttleRate,omitempty"`
	RateLimit    *int              `json:"rateLimit"`
	Metadata     map[string]string `json:"metadata"`
	Version      int               `json:"version"`
	CreatedAt    time.Time         `json:"createdAt"`
	UpdatedAt    time.Time         `json:"updatedAt"`
}

// endpointShower returns the function that shows endpoints to the request's sender.
func endpointShower(c echo.Context) func(endpoints.Endpoint) endpointOut {
	strict := isStrict(c)
	return func(e endpoints.Endpoint) endpointOut {
		out := endpointOut{
			ID: endpointID(e), UID: shownUID(nameOf(e), endpointPrefix), URL: e.URL, Description: e.Description,
			Disabled: e.State == endpoints.Disabled, FilterTypes: nilIfEmpty(e.EventTypes), Channels: nilIfEmpty(e.Channels),
			RateLimit: wholeRate(e.RateLimit), Metadata: neverNil(e.Metadata), Version: 1, CreatedAt: e.CreatedAt, UpdatedAt: e.UpdatedAt,
		}
		if !strict {
			out.EventTypes, out.ThrottleRate = out.FilterTypes, out.RateLimit
		}
		return out
	}
}

func nameOf(e endpoints.Endpoint) string { return *cmp.Or(e.Name, new(string)) }

func nilIfEmpty(names []string) []string {
	if len(names) == 0 {
		return nil
	}
	return names
}

func wholeRate(rate *float64) *int {
	if rate == nil {
		return nil
	}
	return new(int(math.Ceil(*rate)))
}

// tidy moves version 1's fields to their later names, and refuses what is wrong whatever is stored.
// It returns the names that the caller knows the store's fields by.
func (in *endpointIn) tidy() (fieldNames, error) {
	types, typesErr := merge("eventTypes", &in.EventTypes, "filterTypes", in.FilterTypes)
	rate, rateErr := merge("throttleRate", &in.ThrottleRate, "rateLimit", in.RateLimit)
	err := cmp.Or(typesErr, rateErr, refuseEmpty(types, in.EventTypes), refuseEmpty("channels", in.Channels))
	switch {
	case err != nil:
	case in.Version != nil && *in.Version != 1:
		err = unsupported("version", "an endpoint has no versions, so send 1 or leave it out")
	case in.ThrottleRate.Value != nil && *in.ThrottleRate.Value < 1:
		err = problem.Invalid(rate, "must be at least 1, or null for no limit of its own")
	case in.UID.Value != nil:
		err = checkUID(*in.UID.Value, endpointPrefix)
	}
	return fieldNames{"name": "uid", "event_types": types, "rate_limit": rate}, err
}

// merge gives a field the value that came under its old name, and returns the name that was used.
func merge[T any](name string, field *input.Optional[T], oldName string, old input.Optional[T]) (string, error) {
	switch {
	case old.Given && field.Value == nil:
		*field = old
		return oldName, nil
	case old.Value != nil && !reflect.DeepEqual(old.Value, field.Value):
		return name, problem.Invalid(oldName, "is the old name of %s, and differs from it: send one of them", name)
	}
	return name, nil
}

// refuseEmpty keeps a list of nothing from being taken for everything.
func refuseEmpty(field string, list input.Optional[[]string]) error {
	if list.Value != nil && len(*list.Value) == 0 {
		return problem.Invalid(field, "is empty: name at least one, or send null for all")
	}
	return nil
}

// whole turns the body of a PUT into a patch that resets what it leaves out. The
// secret and the headers stay, and so does every setting that Svix has no word for.
func (in endpointIn) whole() endpointIn {
	in.URL.Given, in.UID.Given, in.Description.Given, in.Metadata.Given = true, true, true, true
	in.EventTypes.Given, in.Channels.Given, in.ThrottleRate.Given = true, true, true
	in.Disabled = cmp.Or(in.Disabled, new(false))
	return in
}

// change leaves alone what this API shows only roughly, if it comes back as it was
// shown: a pause, the reason for being disabled, and a rate with a fraction.
func (in endpointIn) change(stored endpoints.Endpoint) endpoints.Change {
	change := endpoints.Change{
		Name: in.UID, URL: in.URL, Description: in.Description, EventTypes: in.EventTypes, Channels: in.Channels,
		Metadata: in.Metadata, Secret: in.Secret,
	}
	switch {
	case in.Headers != nil:
		change.Headers = input.Set(*in.Headers)
	case in.URL.Given: // Those that the caller can read may follow the endpoint to another host.
		change.Headers = input.Set(stored.Headers)
	}
	if rate := in.ThrottleRate; rate.Value == nil {
		change.RateLimit.Given = rate.Given
	} else if !reflect.DeepEqual(rate.Value, wholeRate(stored.RateLimit)) {
		change.RateLimit = input.Set(float64(*rate.Value))
	}
	switch was := stored.State == endpoints.Disabled; {
	case in.Disabled == nil || *in.Disabled == was:
	case was:
		change.State = new(string(endpoints.Active))
	default:
		change.State = new(string(endpoints.Disabled))
	}
	return change
}
