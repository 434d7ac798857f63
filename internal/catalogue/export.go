package catalogue

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/share/turns"
	"example.com/postrider/internal/values/jsontree"
	"example.com/postrider/internal/values/schemadoc"
)

// openAPI and the types below it are the parts of OpenAPI 3.1 that an export uses.
type openAPI struct {
	OpenAPI string `json:"openapi"`
	Info    struct {
		Title       string `json:"title"`
		Version     string `json:"version"`
		Description string `json:"description"`
	} `json:"info"`
	Webhooks   map[string]webhook `json:"webhooks"`
	Components struct {
		Schemas    map[string]jsontext.Value `json:"schemas"`
		Parameters jsontext.Value            `json:"parameters"`
	} `json:"components"`
}

type webhook struct {
	Post operation `json:"post"`
}

type operation struct {
	OperationID string         `json:"operationId"`
	Tags        []string       `json:"tags,omitempty"`
	Description string         `json:"description,omitempty"`
	Deprecated  bool           `json:"deprecated,omitzero"`
	Restricted  bool           `json:"x-restricted,omitzero"`
	Parameters  jsontext.Value `json:"parameters"`
	RequestBody struct {
		Required bool `json:"required"`
		Content  struct {
			JSON mediaType `json:"application/json"`
		} `json:"content"`
	} `json:"requestBody"`
	Responses jsontext.Value `json:"responses"`
}

type mediaType struct {
	Schema  *schemaReference `json:"schema,omitzero"`
	Example jsontext.Value   `json:"example,omitzero"`
	// NoExamples keeps an import from taking one out of the schema.
	NoExamples *struct{} `json:"examples,omitzero"`
}

type schemaReference struct {
	To string `json:"$ref"`
}

// What every webhook has in common.
const (
	signatureHeaders = `{
		"webhook-id": {"name": "webhook-id", "in": "header", "required": true, "schema": {"type": "string"},
			"description": "The event's id. It is the same on every retry."},
		"webhook-timestamp": {"name": "webhook-timestamp", "in": "header", "required": true, "schema": {"type": "integer"},
			"description": "When this attempt began, in Unix seconds."},
		"webhook-signature": {"name": "webhook-signature", "in": "header", "required": true, "schema": {"type": "string"},
			"description": "One or more signatures, separated by spaces."}}`
	toSignatureHeaders = `[
		{"$ref": "#/components/parameters/webhook-id"},
		{"$ref": "#/components/parameters/webhook-timestamp"},
		{"$ref": "#/components/parameters/webhook-signature"}]`
	responses = `{"2XX": {"description": "The webhook was received."}}`
)

// Group returns what leads a type's name, such as "invoice" for "invoice.paid", or nothing if it has one part.
func Group(name string) string {
	return name[:max(0, strings.IndexAny(name, ".:/"))]
}

// Export returns the types that the reader may see as an OpenAPI 3.1 document, in JSON. The sender's name may be empty.
func (c *Catalogue) Export(ctx context.Context, reach access.Reach, sender string) ([]byte, error) {
	types, err := c.read(ctx, columns, seenBy(reach))
	if err != nil {
		return nil, err
	}
	turn, err := turns.Processors.Take(ctx, turns.Whose(ctx))
	if err != nil {
		return nil, err
	}
	defer turn.End()
	d := newOpenAPI(sender)
	for _, t := range types {
		if err := d.add(t); err != nil {
			return nil, fmt.Errorf("export %s: %w", t.Name, err)
		}
		if err := turn.Share(ctx); err != nil {
			return nil, err
		}
	}
	return json.Marshal(d, json.Deterministic(true))
}

func newOpenAPI(sender string) *openAPI {
	d := &openAPI{OpenAPI: "3.1.0", Webhooks: map[string]webhook{}}
	d.Info.Title, d.Info.Version = "Webhooks", "0"
	if sender != "" {
		d.Info.Title = sender + " webhooks"
	}
	d.Info.Description = "Each webhook is signed as [Standard Webhooks](https://www.standardwebhooks.com) describes."
	d.Components.Schemas, d.Components.Parameters = map[string]jsontext.Value{}, jsontext.Value(signatureHeaders)
	return d
}

func (d *openAPI) add(t EventType) error {
	post := operation{
		OperationID: t.Name, Description: t.Description, Deprecated: t.Deprecated, Restricted: t.Restricted,
		Parameters: jsontext.Value(toSignatureHeaders), Responses: jsontext.Value(responses),
	}
	if group := Group(t.Name); group != "" {
		post.Tags = []string{group}
	}
	body := mediaType{Example: jsontext.Value(t.Example)}
	if t.Schema != nil {
		schema, err := jsontree.Parse(t.Schema)
		if err != nil {
			return err
		}
		name := schemadoc.FreeName(t.Name, func(name string) bool { return d.Components.Schemas[name] != nil })
		pointer := "/components/schemas/" + name
		d.Components.Schemas[name], body.Schema = schemadoc.Embed(schema, pointer).JSON(), &schemaReference{"#" + pointer}
		if t.Example == nil {
			body.NoExamples = &struct{}{}
		}
	}
	post.RequestBody.Required, post.RequestBody.Content.JSON = true, body
	d.Webhooks[t.Name] = webhook{post}
	d.Info.Version = max(d.Info.Version, t.UpdatedAt.UTC().Format(time.RFC3339))
	return nil
}
