// Package typefile reads event types from the webhooks of an OpenAPI file.
package typefile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"mime"
	"slices"
	"strings"

	"example.com/postrider/internal/values/jsontree"
	"example.com/postrider/internal/values/schemadoc"
)

// Type is one webhook of a file.
type Type struct {
	Name, Description string
	// Schema stands alone. It and Example are JSON, or nil for none.
	Schema, Example        []byte
	Restricted, Deprecated bool
	// Fault says why the webhook cannot be read. The others are still good.
	Fault error
}

// Read returns the types of a file in JSON or YAML, in the file's order.
func Read(source io.Reader) ([]Type, error) {
	root, err := parse(source)
	if err != nil {
		return nil, err
	}
	webhooks, extension := root.Get("webhooks"), root.Get("x-webhooks")
	if !webhooks.Is(jsontree.Object) && !extension.Is(jsontree.Object) {
		return nil, errors.New(`it has no "webhooks" or "x-webhooks" at its top, with a member for each event type, as OpenAPI 3.1 has`)
	}
	if root.Get("swagger") != nil {
		return nil, errors.New("it is Swagger 2: convert it to OpenAPI 3")
	}
	f := file{Document: schemadoc.New(root)}
	if version := root.Get("openapi"); version != nil { // YAML makes a number of 3.0.
		f.oldDialect = strings.HasPrefix(version.Text, "3.0")
	}
	var types []Type
	seen := map[string]bool{}
	for _, item := range slices.Concat(webhooks.Children(), extension.Children()) {
		t := Type{Name: strings.TrimSpace(item.Name)}
		if seen[t.Name] {
			return nil, fmt.Errorf("it has the webhook %q twice: keep one", t.Name)
		}
		seen[t.Name] = true
		t.Fault = f.readWebhook(item, &t)
		types = append(types, t)
	}
	return types, nil
}

type file struct {
	*schemadoc.Document
	oldDialect bool
}

func (f file) readWebhook(item *jsontree.Node, t *Type) error {
	item, err := f.follow(item, hasReference)
	if err != nil {
		return err
	}
	operation := cmp.Or(item.Get("post"), item.Get("put"), item.Get("patch"))
	if !operation.Is(jsontree.Object) {
		return errors.New(`has no "post" operation`)
	}
	body, err := f.follow(operation.Get("requestBody"), hasReference)
	if err != nil {
		return err
	}
	t.Description = strings.TrimSpace(cmp.Or(operation.Get("description").Str(), operation.Get("summary").Str(),
		item.Get("description").Str(), item.Get("summary").Str(), body.Get("description").Str()))
	if t.Deprecated, err = flag(operation, "deprecated"); err != nil {
		return err
	}
	if t.Restricted, err = flag(cmp.Or(holding(operation, "x-restricted"), item), "x-restricted"); err != nil {
		return err
	}
	if body == nil {
		return nil
	}
	return f.readContent(body.Get("content"), t)
}

func holding(object *jsontree.Node, name string) *jsontree.Node {
	if object.Get(name) == nil {
		return nil
	}
	return object
}

// flag refuses what only looks like true, such as "yes", or a restriction would be lost in silence.
func flag(object *jsontree.Node, name string) (bool, error) {
	value := object.Get(name)
	if value != nil && !value.Is(jsontree.Boolean) {
		return false, fmt.Errorf("has %s: %s, which must be true or false", name, value.JSON())
	}
	return value.IsTrue(), nil
}

func (f file) readContent(content *jsontree.Node, t *Type) error {
	offered := content.Children()
	if !content.Is(jsontree.Object) || len(offered) == 0 {
		return errors.New(`has no "content" in its requestBody, with the schema under "application/json"`)
	}
	if i := slices.IndexFunc(offered, isNoMediaType); i >= 0 {
		return fmt.Errorf(`has %q directly under "content": indent it under "application/json"`, offered[i].Name)
	}
	at := slices.IndexFunc(offered, isJSON)
	if at < 0 {
		return fmt.Errorf("has a body in %s, and payloads are JSON", offered[0].Name)
	}
	media := cmp.Or(content.Get("application/json"), offered[at])
	schema, err := f.follow(media.Get("schema"), isOnlyReference)
	if err != nil {
		return err
	}
	example, err := f.exampleOf(media, schema)
	if err != nil {
		return err
	}
	if !example.Is(jsontree.Null) {
		t.Example = example.JSON()
	}
	if schema != nil && !schema.Is(jsontree.Null) {
		schema, err = f.Extract(schema, f.oldDialect)
		t.Schema = schema.JSON()
	}
	return err
}

func isNoMediaType(media *jsontree.Node) bool { return !strings.Contains(media.Name, "/") }

func isJSON(media *jsontree.Node) bool {
	name, _, _ := mime.ParseMediaType(media.Name)
	return name == "application/json" || name == "*/*" || strings.HasSuffix(name, "+json")
}

// exampleOf takes the first example of the body, or if that says nothing of examples, of its schema.
func (f file) exampleOf(media, schema *jsontree.Node) (*jsontree.Node, error) {
	examples := media.Get("examples")
	if examples == nil {
		return cmp.Or(media.Get("example"), schema.Get("examples").Get("0"), schema.Get("example")), nil
	}
	if len(examples.Children()) == 0 {
		return media.Get("example"), nil
	}
	first, err := f.follow(examples.Children()[0], hasReference)
	if external := first.Get("externalValue"); external != nil {
		return nil, fmt.Errorf("has its example at %s, which is outside the file and is never loaded: give it as a value", external.JSON())
	}
	return first.Get("value"), err
}

func hasReference(n *jsontree.Node) bool { return n.Get("$ref").Is(jsontree.String) }

// isOnlyReference is for schemas, in which the keywords beside a reference count too.
func isOnlyReference(n *jsontree.Node) bool { return hasReference(n) && len(n.Children()) == 1 }

// follow returns the end of a chain of references.
func (f file) follow(n *jsontree.Node, leadsOn func(*jsontree.Node) bool) (_ *jsontree.Node, err error) {
	for seen := map[*jsontree.Node]bool{}; leadsOn(n); {
		if seen[n] {
			return nil, fmt.Errorf("refers to %s, which leads in a circle", n.Get("$ref").JSON())
		}
		seen[n] = true
		if n, err = f.Resolve(n.Get("$ref")); err != nil {
			return nil, err
		}
	}
	return n, nil
}

// Differences names the fields in which two readings of a type differ.
func Differences(a, b Type) (fields []string) {
	for _, field := range []struct {
		name string
		same bool
	}{
		{"description", a.Description == b.Description},
		{"schema", sameJSON(a.Schema, b.Schema)},
		{"example", sameJSON(a.Example, b.Example)},
		{"restricted", a.Restricted == b.Restricted},
		{"deprecated", a.Deprecated == b.Deprecated},
	} {
		if !field.same {
			fields = append(fields, field.name)
		}
	}
	return fields
}

func sameJSON(a, b []byte) bool {
	// Only a value that is missing fails to parse, and that is nil.
	first, _ := jsontree.Parse(a)
	second, _ := jsontree.Parse(b)
	return jsontree.Equal(first, second)
}
