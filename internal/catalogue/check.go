package catalogue

import (
	"example.com/postrider/internal/values/bytesize"
	"example.com/postrider/internal/values/problem"
)

const (
	// maxStoredBytes is for the text of all schemas, which every node holds.
	maxStoredBytes = 64 * bytesize.MiB
	// maxCompiledBytes holds about 100,000 subschemas.
	maxCompiledBytes = 128 << 20
)

// version is a schema as it was saved at one time. It is compiled at its first use.
type version struct{ source []byte }

// compile also returns at least the memory that the version and its rules hold.
func (v *version) compile() (*rule, int, error) {
	const bytesPerVersion, copiesOfText = 2000, 4
	root, weight, err := compile(v.source)
	return root, bytesPerVersion + copiesOfText*len(v.source) + weight, err
}

// HasSchema reports whether Check has anything to do for the type.
func (c *Catalogue) HasSchema(eventType string) bool {
	return c.memory.current().byName[eventType].schema != nil
}

// Check returns the 422 for a payload that breaks its type's schema, or nil.
func (c *Catalogue) Check(eventType string, payload []byte) *problem.Error {
	stored := c.memory.current().byName[eventType].schema
	if stored == nil {
		return nil
	}
	schema, err := c.memory.compiled.Get(stored, maxCompiledBytes, (*version).compile)
	if err != nil { // a newer Postrider may refuse what an older one stored
		return violation("payload", "cannot be checked until the event type %q is saved with a mended schema: the stored one %v", eventType, err)
	}
	return validate(schema, "payload", payload)
}
