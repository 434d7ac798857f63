package input

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"example.com/postrider/internal/values/problem"
)

// The limits of metadata. Lengths are in bytes.
const (
	MaxMetadataEntries = 50
	MaxMetadataKey     = 64
	MaxMetadataValue   = 500
)

// Metadata checks the sender's own labels, and trims the spaces around each key and value.
// It returns a new map, which is never nil.
func Metadata(field string, labels map[string]string) (map[string]string, error) {
	if len(labels) > MaxMetadataEntries {
		return nil, problem.Invalid(field, "has %d entries, and the limit is %d", len(labels), MaxMetadataEntries)
	}
	checked := make(map[string]string, len(labels))
	for _, given := range slices.Sorted(maps.Keys(labels)) {
		key, err := Line(fmt.Sprintf("%s key %q", field, Excerpt(given)), given, MaxMetadataKey)
		if err != nil {
			return nil, ofField(field, err)
		}
		if key == "" {
			return nil, problem.Invalid(field, "has an empty key: give each value a name")
		}
		if _, twice := checked[key]; twice {
			return nil, problem.Invalid(field, "has the key %q twice", key)
		}
		if checked[key], err = Line(fmt.Sprintf("%s value of %q", field, key), labels[given], MaxMetadataValue); err != nil {
			return nil, ofField(field, err)
		}
	}
	return checked, nil
}

// ofField keeps a refusal's words, which name an entry, and has it point at the whole field.
func ofField(field string, err error) error {
	if refusal, ok := errors.AsType[*problem.Error](err); ok {
		refusal.Field = field
	}
	return err
}
