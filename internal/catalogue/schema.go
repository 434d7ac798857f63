package catalogue

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"example.com/postrider/internal/input"
	"example.com/postrider/internal/problem"
)

// loadNothing stands in for the library's loader, which reads local files.
type loadNothing struct{}

func (loadNothing) Load(string) (any, error) { return nil, errors.ErrUnsupported }

func compile(source []byte) (*jsonschema.Schema, error) {
	const location = "https://postrider.invalid/schema.json"
	document, err := parse(source)
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(loadNothing{})
	compiler.DefaultDraft(jsonschema.Draft2020)
	if err := compiler.AddResource(location, document); err != nil {
		return nil, err
	}
	schema, err := compiler.Compile(location)
	if remote, ok := errors.AsType[*jsonschema.LoadURLError](err); ok {
		return nil, fmt.Errorf("refers to %s, and nothing outside it is ever loaded: put that part under $defs", input.Excerpt(remote.URL))
	}
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		if broken, ok := errors.AsType[*jsonschema.ValidationError](invalid.Err); ok {
			path, why := firstFault(broken)
			return nil, fmt.Errorf("is not a valid JSON Schema at %q: %s", path, why)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("is not a valid JSON Schema: %s", strings.ReplaceAll(err.Error(), location, ""))
	}
	return schema, nil
}

func validate(schema *jsonschema.Schema, field string, text []byte) (refusal *problem.Error) {
	value, err := parse(text)
	if err != nil {
		refusal = problem.Invalid(field, "%v", err)
	} else if broken, ok := errors.AsType[*jsonschema.ValidationError](schema.Validate(value)); ok {
		path, why := firstFault(broken)
		refusal = problem.Invalid(field, "breaks the schema of its event type at %q: %s", path, why)
		refusal.Path = path
	} else {
		return nil
	}
	refusal.Code = "schema_violation"
	return refusal
}

// firstFault returns the JSON Pointer and the words of one fault. The library
// finds them in no fixed order, so it takes the first by path.
func firstFault(broken *jsonschema.ValidationError) (path, why string) {
	for i, cause := range broken.Causes {
		if causePath, causeWhy := firstFault(cause); i == 0 || causePath < path {
			path, why = causePath, causeWhy
		}
	}
	if len(broken.Causes) > 0 {
		return path, why
	}
	for _, token := range broken.InstanceLocation {
		path += "/" + strings.NewReplacer("~", "~0", "/", "~1").Replace(token)
	}
	if path == "" {
		path = "/"
	}
	why = broken.ErrorKind.LocalizedString(message.NewPrinter(language.English))
	return clip(path), clip(why)
}

// clip bounds text that may quote a payload, and makes it fit a text column.
func clip(text string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(text[:min(len(text), 300)], "\x00", ""), "")
}

// parse refuses numbers that the library would spend seconds or gigabytes
// turning into exact fractions.
func parse(text []byte) (any, error) {
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err == nil && holdsVastNumber(value) {
		err = errors.New("holds a number too long or too large to be checked against a schema")
	}
	return value, err
}

func holdsVastNumber(value any) bool {
	switch value := value.(type) {
	case json.Number:
		_, exponent, _ := strings.Cut(strings.ToLower(string(value)), "e")
		power, _ := strconv.Atoi(exponent) // one past an int's range comes back as its end
		return len(value) > 1000 || power > 1000 || power < -1000
	case []any:
		for _, item := range value {
			if holdsVastNumber(item) {
				return true
			}
		}
	case map[string]any:
		for _, item := range value {
			if holdsVastNumber(item) {
				return true
			}
		}
	}
	return false
}
