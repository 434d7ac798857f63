package client

import (
	"bytes"
	"context"
	"encoding/json"
	"iter"
	"net/http"
	"time"
)

// EventType is an entry of the catalogue.
type EventType struct {
	Name           string          `json:"name"`
	Description    string          `json:"description"`
	Schema         json.RawMessage `json:"schema,omitempty"`  // nil for none
	Example        json.RawMessage `json:"example,omitempty"` // nil for none
	Restricted     bool            `json:"restricted"`
	Deprecated     bool            `json:"deprecated"`
	SchemaAdvisory bool            `json:"schema_advisory"`
	CreatedAt      time.Time       `json:"created_at"`
	UpdatedAt      time.Time       `json:"updated_at"`
	// ETag names this version, for [EventTypeSettings.IfMatch]. A list leaves it empty.
	ETag string `json:"-"`
}

// UnmarshalJSON makes nil of a schema or an example that is null.
func (t *EventType) UnmarshalJSON(text []byte) error {
	type plain EventType
	err := json.Unmarshal(text, (*plain)(t))
	for _, value := range []*json.RawMessage{&t.Schema, &t.Example} {
		if string(*value) == "null" {
			*value = nil
		}
	}
	return err
}

// EventTypeSettings describes a type. The description, schema and example replace
// the stored ones, even if they are zero. A flag that is nil keeps its value.
type EventTypeSettings struct {
	Description string          `json:"description,omitempty"` // Markdown
	Schema      json.RawMessage `json:"schema,omitempty"`      // a JSON Schema that payloads must fit
	Example     json.RawMessage `json:"example,omitempty"`
	// Restricted keeps the type from every endpoint and customer that staff have not given it by its full name.
	Restricted *bool `json:"restricted,omitzero"`
	Deprecated *bool `json:"deprecated,omitzero"`
	// SchemaAdvisory keeps the schema for readers only: no payload is checked against it.
	SchemaAdvisory *bool `json:"schema_advisory,omitzero"`
	// IfMatch is an [EventType.ETag]. A put then fails with [ErrChanged] if the
	// type has been written since, and a lost answer is not retried.
	IfMatch string `json:"-"`
}

// request leaves < and & in an example as they are, which json.Marshal would not.
func (s EventTypeSettings) request(name string, dryRun bool) (request, error) {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(struct {
		EventTypeSettings
		DryRun bool `json:"dry_run,omitzero"`
	}{s, dryRun})
	return request{method: http.MethodPut, path: "/event-types/{}", id: name, body: body.Bytes(), ifMatch: s.IfMatch}, err
}

// PutEventType creates or replaces an entry of the catalogue, and is safe to repeat.
func (c *Client) PutEventType(ctx context.Context, name string, settings EventTypeSettings) (EventType, error) {
	r, err := settings.request(name, false)
	if err != nil {
		return EventType{}, err
	}
	return c.callEventType(ctx, r)
}

// CheckEventType returns the error that [Client.PutEventType] would, and saves nothing.
func (c *Client) CheckEventType(ctx context.Context, name string, settings EventTypeSettings) error {
	r, err := settings.request(name, true)
	if err == nil {
		_, err = c.send(ctx, r)
	}
	return err
}

// EventType returns an entry of the catalogue.
func (c *Client) EventType(ctx context.Context, name string) (EventType, error) {
	return c.callEventType(ctx, request{method: http.MethodGet, path: "/event-types/{}", id: name})
}

func (c *Client) callEventType(ctx context.Context, r request) (EventType, error) {
	r.etag = new(string)
	entry, err := call[EventType](ctx, c, r)
	entry.ETag = *r.etag
	return entry, err
}

// EventTypes lists the catalogue, newest first. It fetches pages as the loop goes, and ends after an error.
func (c *Client) EventTypes(ctx context.Context) iter.Seq2[EventType, error] {
	return list[EventType](ctx, c, "/event-types", nil)
}

// DeleteEventType removes an entry of the catalogue. One that is restricted is refused, until that is lifted.
func (c *Client) DeleteEventType(ctx context.Context, name string) error {
	_, err := c.send(ctx, request{method: http.MethodDelete, path: "/event-types/{}", id: name})
	return err
}

// ExportOptions narrow [Client.ExportEventTypes].
type ExportOptions struct {
	Public bool // leaves out the restricted types
}

// ExportEventTypes returns the catalogue as an OpenAPI 3.1 document, in JSON.
func (c *Client) ExportEventTypes(ctx context.Context, options ExportOptions) ([]byte, error) {
	path := "/catalogue/openapi.json"
	if options.Public {
		path += "?public=true"
	}
	return c.send(ctx, request{method: http.MethodGet, path: path})
}
