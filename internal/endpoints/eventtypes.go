package endpoints

import (
	"fmt"
	"slices"
	"strings"

	"example.com/postrider/internal/input"
	"example.com/postrider/internal/problem"
)

const maxEventTypes = 500

func checkEventTypes(patterns []string) ([]string, error) {
	if len(patterns) > maxEventTypes {
		return nil, problem.Invalid("event_types", "has %d entries, and the limit is %d: use prefixes such as invoice.*", len(patterns), maxEventTypes)
	}
	checked := []string{}
	for i, pattern := range patterns {
		field := fmt.Sprintf("event_types[%d]", i)
		pattern, err := input.Name(field, pattern)
		if err != nil {
			return nil, err
		}
		if pattern == "" || pattern != "*" && strings.Contains(strings.TrimSuffix(pattern, ".*"), "*") {
			return nil, problem.Invalid(field, "is %q, and must be a name such as invoice.paid or a prefix such as invoice.*", pattern)
		}
		if !slices.Contains(checked, pattern) {
			checked = append(checked, pattern)
		}
	}
	return checked, nil
}
