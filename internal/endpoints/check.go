package endpoints

import (
	"cmp"
	"slices"

	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

// check returns the value to store, which it may have tidied, or a refusal. It
// runs at every edit, also for a value that was not given. It must not write to
// a slice or map that it gets: a default, or a transaction that runs again, shares it.
type check[T any] func(name string, value, stored T) (T, error)

func between[T cmp.Ordered](least, most T) check[T] {
	return func(name string, value, _ T) (T, error) { return value, within(name, value, least, most) }
}

func within[T cmp.Ordered](field string, value, least, most T) error {
	if value >= least && value <= most {
		return nil
	}
	return problem.Invalid(field, "is %v, and must be from %v to %v", value, least, most)
}

func prose(limit int) check[string] {
	return func(name, text, _ string) (string, error) { return input.Prose(name, text, limit) }
}

func checkName(name, text, _ string) (string, error) {
	return input.RequiredName(name, text, "give it some text, or null for none")
}

func checkChannels(name string, channels, _ []string) ([]string, error) {
	checked, err := input.Channels(name, channels)
	return append([]string{}, checked...), err // never nil, which would be stored as NULL
}

func checkMetadata(name string, labels, _ map[string]string) (map[string]string, error) {
	return input.Metadata(name, labels)
}

// unlessNull accepts null, and checks any other value as a new one.
func unlessNull[T any](inner check[T]) check[*T] {
	return func(name string, value, _ *T) (*T, error) {
		if value == nil {
			return nil, nil
		}
		checked, err := inner(name, *value, *new(T))
		return &checked, err
	}
}

// sortedSet checks each entry as a new one, and drops those that repeat.
func sortedSet[T cmp.Ordered](each check[T]) check[[]T] {
	return func(name string, entries, _ []T) (_ []T, err error) {
		set := append([]T{}, entries...)
		for i := range set {
			if set[i], err = each(name, set[i], *new(T)); err != nil {
				return nil, err
			}
		}
		slices.Sort(set)
		return slices.Compact(set), nil
	}
}
