package catalogue

import (
	"cmp"
	"fmt"

	"example.com/postrider/internal/share/program/document"
	"example.com/postrider/internal/share/program/meter"
	"example.com/postrider/internal/share/program/pattern"
	"example.com/postrider/internal/values/problem"
)

// maxPath is in bytes. It holds the pointer to the deepest value, if names are of an ordinary length.
const maxPath = 4096

// validate returns the 422 for a text that breaks the schema or cannot be checked against it, or nil.
func validate(schema *rule, field string, text []byte) *problem.Error {
	parsed, err := document.Parse(text)
	if err == nil && parsed.HasVastNumber {
		err = errVastNumber
	}
	if err != nil {
		return violation(field, "%v", err)
	}
	found, limit := check(schema, parsed.Root(), meter.ForPayload(len(text)))
	if limit != nil {
		return violation(field, "cannot be checked against the schema of its event type: for %d bytes, that passes %v", len(text), limit)
	}
	if found == nil {
		return nil
	}
	path := clipTo(cmp.Or(found.value.Pointer(), "/"), maxPath)
	refusal := violation(field, "breaks the schema of its event type at %q: %s", path, clip(found.explain()))
	refusal.Path = path
	return refusal
}

func violation(field, format string, args ...any) *problem.Error {
	refusal := problem.Invalid(field, format, args...)
	refusal.Code = "schema_violation"
	return refusal
}

// check returns a fault of the value, or nil if it has none. The error is the limit that the check passed.
func check(schema *rule, value document.Value, m *meter.Meter) (found *fault, limit error) {
	c := checker{Meter: m, matcher: pattern.NewMatcher(m)}
	limit = m.Run(func() {
		if !c.apply(schema, value, nil) {
			found = &c.fault
		}
	})
	return found, limit
}

// rehearse refuses a schema that passes a limit on the simplest payloads.
func rehearse(schema *rule) error {
	for _, text := range []string{`{}`, `[]`, `""`, `0`, `true`} {
		parsed, err := document.Parse([]byte(text))
		if err != nil {
			return err
		}
		if _, limit := check(schema, parsed.Root(), meter.ForPayload(len(text))); limit != nil {
			return fmt.Errorf("does too much work: checking even the payload %s passes %w", text, limit)
		}
	}
	return nil
}
