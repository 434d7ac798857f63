package display

import "time"

// Activity is what a bar of a chart shows.
type Activity struct {
	From                     time.Time
	Delivered, Retried, Dead int64
}

// Chart is stacked bars of activity. Positions are percentages of the plot, so
// that it fits any width without stretching its text or its hatching.
type Chart struct {
	// Retried and Dead are what those parts of a bar are called.
	Retried, Dead string
	Bars          []bar
	Top           int64
	Middle        int64
	Ticks         []string
	Total         Activity
}

type bar struct {
	Activity
	When     string
	X, Width float64
	Segments []segment
}

type segment struct {
	Class     string
	Y, Height float64
}

// NewChart draws a bar for each stretch of time.
func NewChart(activity []Activity, retried, dead string, when func(time.Time) string, ticks []string) Chart {
	c := Chart{Retried: retried, Dead: dead, Ticks: ticks}
	var tallest int64
	for _, a := range activity {
		tallest = max(tallest, a.Delivered+a.Retried+a.Dead)
		c.Total.Delivered, c.Total.Retried, c.Total.Dead = c.Total.Delivered+a.Delivered, c.Total.Retried+a.Retried, c.Total.Dead+a.Dead
	}
	c.Top = roundUp(tallest)
	c.Middle = c.Top / 2

	slot := 100 / float64(len(activity))
	for i, a := range activity {
		b, y := bar{Activity: a, When: when(a.From), X: (float64(i) + 0.12) * slot, Width: 0.76 * slot}, 100.0
		// Trouble stands on the baseline, and even one dead letter gets a sliver.
		for _, part := range []struct {
			class string
			count int64
		}{{"dead", a.Dead}, {"retried", a.Retried}, {"delivered", a.Delivered}} {
			if part.count > 0 {
				height := min(y, max(1.5, 100*float64(part.count)/float64(c.Top)))
				y -= height
				b.Segments = append(b.Segments, segment{part.class, y, height})
			}
		}
		c.Bars = append(c.Bars, b)
	}

	return c
}

// roundUp returns a round, even number that is n or more.
func roundUp(n int64) int64 {
	for scale := int64(1); ; scale *= 10 {
		for _, digit := range []int64{2, 4, 6, 8, 10} {
			if digit*scale >= n {
				return digit * scale
			}
		}
	}
}
