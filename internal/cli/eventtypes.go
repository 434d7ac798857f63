package cli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"example.com/postrider/client"
	"example.com/postrider/internal/values/input"
)

type eventTypesCommand struct {
	server
	List   listEventTypes   `cmd:"" default:"withargs" help:"List the catalogue. The default."`
	Show   showEventType    `cmd:"" aliases:"get" help:"Show a type, with its schema and example."`
	Set    setEventType     `cmd:"" help:"Add a type, or describe, restrict or deprecate it."`
	Delete deleteEventType  `cmd:"" help:"Take a type out of the catalogue."`
	Export exportEventTypes `cmd:"" help:"Print the catalogue as OpenAPI 3.1."`
	Import importEventTypes `cmd:"" help:"Add and update types from the webhooks of an OpenAPI file."`
}

func (*eventTypesCommand) Help() string {
	return examples(
		"postrider event-types import openapi.yaml --dry-run",
		"postrider event-types set payout.flagged --restricted",
		"postrider event-types export --public > webhooks.json",
	)
}

type eventTypeName struct {
	Name word `arg:"" help:"The type's name."`
}

type listEventTypes struct{ limit }

func (c *listEventTypes) Run(ctx context.Context, parent *eventTypesCommand, streams Streams) error {
	return parent.run(streams, func(s *session) error {
		header := []string{"NAME", "FLAGS", "SCHEMA", "EXAMPLE", "DESCRIPTION"}
		return printList(s, s.api.EventTypes(ctx), c.Limit, header, func(t client.EventType) []string {
			firstLine, _, _ := strings.Cut(t.Description, "\n")
			return []string{t.Name, flagsOf(t), wordIf(t.Schema != nil, "yes"), wordIf(t.Example != nil, "yes"), input.Excerpt(firstLine)}
		})
	})
}

func flagsOf(t client.EventType) string {
	return strings.Trim(wordIf(t.Restricted, "restricted")+","+wordIf(t.Deprecated, "deprecated"), ",")
}

type showEventType struct{ eventTypeName }

func (c *showEventType) Run(ctx context.Context, parent *eventTypesCommand, streams Streams) error {
	return parent.run(streams, func(s *session) error { return s.showEventType(s.api.EventType(ctx, string(c.Name))) })
}

// showEventType prints a call's result, or passes on its error.
func (s *session) showEventType(t client.EventType, err error) error {
	if err != nil {
		return err
	}
	return s.show(t, []field{
		{"Name", t.Name}, {"Flags", flagsOf(t)}, {"Description", t.Description},
		{"Schema", string(unescaped(t.Schema))}, {"Example", string(unescaped(t.Example))}, {"Updated", when(t.UpdatedAt)},
	})
}

// unescaped spells < and & as people do, where the API's answers have \u003c and \u0026.
func unescaped(value json.RawMessage) json.RawMessage {
	if plain, err := jsontext.AppendFormat(nil, value); err == nil {
		return plain
	}
	return value
}

type setEventType struct {
	eventTypeName
	Description *string `placeholder:"MARKDOWN" help:"What it means."`
	Restricted  *bool   `negatable:"" help:"Send and show it only where staff subscribe an endpoint to it by its full name."`
	Deprecated  *bool   `negatable:"" help:"Tell readers to move off it."`
}

func (c *setEventType) Run(ctx context.Context, parent *eventTypesCommand, streams Streams) error {
	return parent.run(streams, func(s *session) error {
		stored, err := s.api.EventType(ctx, string(c.Name))
		if errors.Is(err, client.ErrNotFound) {
			s.note("%s is not in the catalogue yet, so it is added.", c.Name)
		} else if err != nil {
			return err
		}
		return s.showEventType(s.api.PutEventType(ctx, string(c.Name), client.EventTypeSettings{
			Description: *cmp.Or(c.Description, &stored.Description), Schema: unescaped(stored.Schema), Example: unescaped(stored.Example),
			Restricted: c.Restricted, Deprecated: c.Deprecated, IfMatch: stored.ETag,
		}))
	})
}

type deleteEventType struct{ eventTypeName }

func (c *deleteEventType) Run(ctx context.Context, parent *eventTypesCommand, streams Streams) error {
	return parent.run(streams, func(s *session) error {
		if err := s.api.DeleteEventType(ctx, string(c.Name)); err != nil {
			return err
		}
		return s.say(deleted{string(c.Name), true}, "Deleted %s.", c.Name)
	})
}

type exportEventTypes struct {
	Public bool `help:"Leave out the restricted types."`
}

func (c *exportEventTypes) Run(ctx context.Context, parent *eventTypesCommand, streams Streams) error {
	return parent.run(streams, func(s *session) error {
		document, err := s.api.ExportEventTypes(ctx, client.ExportOptions{Public: c.Public})
		if err != nil {
			return err
		}
		if s.json {
			return s.printJSON(json.RawMessage(document))
		}
		var indented bytes.Buffer
		if err := json.Indent(&indented, document, "", "  "); err != nil {
			return err
		}
		_, err = fmt.Fprintln(s.Out, &indented)
		return err
	})
}
