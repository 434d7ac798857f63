package endpoints

import (
	"slices"
	"strings"
)

// subscription is an endpoint's event types, sorted so that a match takes a few
// comparisons however many there are. The zero value takes every type.
type subscription struct {
	names     []string
	customers []string // those of the names that are not granted
	prefixes  []string // none begins with another
	bytes     int      // of memory
}

func subscriptionTo(patterns, customers []string) (s subscription) {
	const stringHeader = 16
	for _, pattern := range patterns {
		if prefix, ok := strings.CutSuffix(pattern, "*"); ok {
			s.prefixes = append(s.prefixes, prefix)
		} else {
			s.names = append(s.names, pattern)
		}
		s.bytes += stringHeader + len(pattern)
	}
	for _, name := range customers {
		s.bytes += stringHeader + len(name)
	}
	s.customers = slices.Sorted(slices.Values(customers))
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

func (s subscription) isGranted(eventType string) bool {
	_, named := slices.BinarySearch(s.names, eventType)
	_, byCustomer := slices.BinarySearch(s.customers, eventType)
	return named && !byCustomer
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
