package endpoints

import (
	"slices"
	"strings"
)

// subscription is an endpoint's event types, sorted so that a match takes a few
// comparisons however many there are. The zero value takes every type.
type subscription struct {
	names    []string
	prefixes []string // none begins with another
	bytes    int      // of memory
}

func subscriptionTo(patterns []string) (s subscription) {
	const stringHeader = 16
	for _, pattern := range patterns {
		if prefix, ok := strings.CutSuffix(pattern, "*"); ok {
			s.prefixes = append(s.prefixes, prefix)
		} else {
			s.names = append(s.names, pattern)
		}
		s.bytes += stringHeader + len(pattern)
	}
	slices.Sort(s.names)
	slices.Sort(s.prefixes)
	shortest := s.prefixes[:0]
	for _, prefix := range s.prefixes {
		if len(shortest) == 0 || !strings.HasPrefix(prefix, shortest[len(shortest)-1]) {
			shortest = append(shortest, prefix)
		}
	}
	s.prefixes = shortest
	return s
}

func (s subscription) has(eventType string) bool {
	if s.bytes == 0 {
		return true
	}
	if _, found := slices.BinarySearch(s.names, eventType); found {
		return true
	}
	// Only the last prefix that sorts before the type can begin it.
	at, found := slices.BinarySearch(s.prefixes, eventType)
	return found || at > 0 && strings.HasPrefix(eventType, s.prefixes[at-1])
}
