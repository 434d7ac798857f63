package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"example.com/postrider/internal/test/benchmark/week"
)

// A page passes within either bound.
const (
	maxPageGrowth = 3
	fastPage      = 100 * time.Millisecond
)

// pages times the dashboard and the API's lists on a small history and a large one.
func (b *bench) pages(ctx context.Context) error {
	sizes := [2]int{10_000, max(10_000, b.scaled(1_000_000/week.Step)*week.Step)}
	b.printf("\nPages: a week of %d deliveries against one of %d, a tenth of them dead. Medians of %d requests.\n", sizes[0], sizes[1], b.Requests)
	return b.withSite(ctx, "pages_small", sizes[0], func(small *site) error {
		return b.withSite(ctx, "pages_large", sizes[1], func(large *site) error {
			rows := []string{fmt.Sprintf("verdict\t%d\t%d\tgrowth\trequest", sizes[0], sizes[1])}
			var missed int
			for _, v := range views() {
				if !strings.Contains(v.String(), b.Only) {
					continue
				}
				before, after, err := b.timeView(ctx, v, small, large)
				if err != nil {
					return err
				}
				verdict := "met"
				if after > fastPage && after > maxPageGrowth*before {
					verdict = "MISSED"
					missed++
				}
				rows = append(rows, fmt.Sprintf("%s\t%s\t%s\t%.1fx\t%s", verdict, millis(before), millis(after), float64(after)/float64(before), v))
			}
			if len(rows) == 1 {
				return fmt.Errorf("no request contains %q", b.Only)
			}
			b.table(rows)
			b.check(missed == 0, "every page and list within %d times its time on the small history, or within %s: %d of %d",
				maxPageGrowth, fastPage, len(rows)-1-missed, len(rows)-1)
			return nil
		})
	})
}

// timeView asks the two sites in turn, so that a busy moment slows both.
func (b *bench) timeView(ctx context.Context, v view, small, large *site) (before, after time.Duration, err error) {
	var times [2][]time.Duration
	for range b.Requests {
		for i, s := range []*site{small, large} {
			took, err := s.time(ctx, v)
			if err != nil {
				return 0, 0, err
			}
			times[i] = append(times[i], took)
		}
	}
	return median(times[0]), median(times[1]), nil
}
