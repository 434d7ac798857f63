package main

import (
	"slices"
	"time"
)

type number interface {
	int64 | float64 | time.Duration
}

// percentile returns the smallest value that p percent of the values do not
// exceed (the nearest rank), or zero for no values.
func percentile[T number](values []T, p int) T {
	if len(values) == 0 {
		return 0
	}
	rank := (len(values)*p + 99) / 100
	return slices.Sorted(slices.Values(values))[max(rank, 1)-1]
}

// median averages the middle two of an even count, so that two runs give
// neither the better nor the worse.
func median[T number](values []T) T {
	if len(values) == 0 {
		return 0
	}
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
