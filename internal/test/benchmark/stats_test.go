package main

import "testing"

func TestPercentile(t *testing.T) {
	var descending []int64
	for n := int64(200); n > 0; n-- {
		descending = append(descending, n)
	}
	for _, test := range []struct {
		values []int64
		p      int
		want   int64
	}{
		{nil, 99, 0},
		{[]int64{7}, 99, 7},
		{[]int64{1, 900, 2}, 50, 2},
		{[]int64{1, 900, 2}, 99, 900},
		{descending, 0, 1},
		{descending, 50, 100},
		{descending, 99, 198},
		{descending, 100, 200},
	} {
		if got := percentile(test.values, test.p); got != test.want {
			t.Errorf("p%d of %d values = %d, want %d", test.p, len(test.values), got, test.want)
		}
	}
	if descending[0] != 200 {
		t.Error("percentile sorted its caller's slice")
	}
}

func TestMedian(t *testing.T) {
	for _, test := range []struct {
		values []float64
		want   float64
	}{
		{nil, 0},
		{[]float64{9, 1, 2}, 2},
		{[]float64{9, 1, 2, 3}, 2.5},
	} {
		if got := median(test.values); got != test.want {
			t.Errorf("median of %v = %g, want %g", test.values, got, test.want)
		}
	}
}
