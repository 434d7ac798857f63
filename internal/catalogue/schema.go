package catalogue

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"example.com/postrider/internal/share/program/document"
	"example.com/postrider/internal/share/program/meter"
	"example.com/postrider/internal/values/input"
)

// The jsonschema library knows the drafts: it checks a schema against its own,
// and resolves its references. Its validator cannot be metered, visits members
// in no fixed order and keeps every fault, so payloads are checked here, by
// rules that are made from the library's compiled schema.

const (
	location = "https://postrider.invalid/schema.json"
	// maxCompileSteps allows about 20,000 subschemas. All of GitHub's webhooks together have 7,000.
	maxCompileSteps = 600_000_000
	// maxPatternSteps is for compiling all of a schema's patterns.
	maxPatternSteps = 20_000_000
)

var errVastNumber = errors.New("holds a number too long or too large to be checked against a schema")

// compile also returns at least the memory that the rules hold. Its error reads on from the name of the field.
func compile(source []byte) (root *rule, weight int, err error) {
	parsed, err := document.Parse(source)
	if err != nil {
		return nil, 0, err
	}
	if parsed.HasVastNumber {
		return nil, 0, errVastNumber
	}
	estimate := meter.New(maxCompileSteps)
	if limit := estimate.Run(func() { payForCompiling(parsed.Root(), estimate) }); limit != nil {
		return nil, 0, fmt.Errorf("is too large or too deeply nested: compiling it would pass %w", limit)
	}
	patterns := newPatterns(meter.New(maxPatternSteps))
	if limit := patterns.meter.Run(func() { root, weight, err = compileRules(source, patterns) }); limit != nil {
		return nil, 0, fmt.Errorf("has patterns that are too large: compiling them passes %w", limit)
	}
	if patterns.refused != nil && err != nil {
		return nil, 0, patterns.refused
	}
	// Compiling a pattern keeps under a quarter of what it allocates.
	return root, weight + patterns.meter.Spent(), explainCompiling(err)
}

func compileRules(source []byte, patterns *patterns) (root *rule, weight int, err error) {
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(source))
	if err != nil {
		return nil, 0, err
	}
	schema, err := compileWith(value, patterns, nil)
	if err != nil {
		return nil, 0, err
	}
	made := newRuleMaker()
	if root = made.root(schema); !made.dynamic {
		return root, made.bytes, nil
	}
	// A dynamic reference may lead to a subschema that nothing else refers to. Only a
	// vocabulary is shown those, and with one the library checks less of a schema: hence twice.
	var all []*jsonschema.Schema
	schema, err = compileWith(value, patterns, &jsonschema.Vocabulary{
		URL: location + "/every-subschema",
		Compile: func(at *jsonschema.CompilerContext, _ map[string]any) (jsonschema.SchemaExt, error) {
			all = append(all, at.Enqueue(nil))
			return nil, nil
		},
	})
	if err != nil {
		return nil, 0, err
	}
	made = newRuleMaker()
	made.linkResources(all)
	root = made.root(schema)
	return root, made.bytes, nil
}

// loadNothing stands in for the library's loader, which reads local files.
type loadNothing struct{}

func (loadNothing) Load(string) (any, error) { return nil, errors.ErrUnsupported }

func compileWith(value any, patterns *patterns, vocabulary *jsonschema.Vocabulary) (*jsonschema.Schema, error) {
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(loadNothing{})
	compiler.UseRegexpEngine(patterns.compile)
	compiler.DefaultDraft(jsonschema.Draft2020)
	if vocabulary != nil {
		compiler.RegisterVocabulary(vocabulary)
		compiler.AssertVocabs()
	}
	if err := compiler.AddResource(location, value); err != nil {
		return nil, err
	}
	return compiler.Compile(location)
}

func explainCompiling(err error) error {
	if err == nil {
		return nil
	}
	if remote, ok := errors.AsType[*jsonschema.LoadURLError](err); ok {
		return fmt.Errorf("refers to %s, and nothing outside it is ever loaded: put that part under $defs", input.Excerpt(remote.URL))
	}
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		if broken, ok := errors.AsType[*jsonschema.ValidationError](invalid.Err); ok {
			path, first := firstFault(broken)
			why := first.LocalizedString(message.NewPrinter(language.English))
			return fmt.Errorf("is not a valid JSON Schema at %q: %s", clip(path), clip(why))
		}
	}
	return fmt.Errorf("is not a valid JSON Schema: %s", clip(strings.ReplaceAll(err.Error(), location, "")))
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// firstFault returns one fault of a schema, and its JSON Pointer. The library
// finds them in no fixed order, so it takes the first by path.
func firstFault(broken *jsonschema.ValidationError) (path string, fault jsonschema.ErrorKind) {
	for i, cause := range broken.Causes {
		if causePath, causeFault := firstFault(cause); i == 0 || causePath < path {
			path, fault = causePath, causeFault
		}
	}
	if len(broken.Causes) > 0 {
		return path, fault
	}
	tokens := make([]string, len(broken.InstanceLocation))
	for i, token := range broken.InstanceLocation {
		tokens[i] = pointerEscapes.Replace(token)
	}
	return "/" + strings.Join(tokens, "/"), broken.ErrorKind
}

// clip bounds text that may quote a payload, and makes it fit a text column.
func clip(text string) string { return clipTo(text, 300) }

func clipTo(text string, limit int) string {
	return strings.Clone(strings.ToValidUTF8(strings.ReplaceAll(text[:min(len(text), limit)], "\x00", ""), ""))
}
