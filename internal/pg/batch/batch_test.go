package batch_test

import (
	"context"
	"errors"
	"io"
	"reflect"
	"slices"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"example.com/postrider/internal/pg/batch"
)

var errBad, errOutage = errors.New("bad item"), io.EOF

const bad, outage, stuck = -1, -2, -3

// doubler is a batcher whose every flush takes a second of the test's clock.
type doubler struct {
	*batch.Batcher[int, int]
	batches [][]int
}

func newDoubler(config batch.Config[int, int]) *doubler {
	d := &doubler{}
	config.Flush = d.flush
	d.Batcher = batch.New(config)
	return d
}

func (d *doubler) flush(ctx context.Context, items []int) (doubled []int, _ error) {
	d.batches = append(d.batches, slices.Clone(items))
	time.Sleep(time.Second)
	for _, item := range items {
		switch item {
		case bad:
			return nil, errBad
		case outage:
			return nil, errOutage
		case stuck:
			<-ctx.Done()
		}
		doubled = append(doubled, 2*item)
	}
	return doubled, ctx.Err()
}

type result struct {
	Value int
	Err   error
	After time.Duration
}

// start makes a call, and returns once it has queued.
func (d *doubler) start(ctx context.Context, item int) <-chan result {
	done, started := make(chan result, 1), time.Now()
	go func() {
		value, err := d.Do(ctx, item)
		done <- result{value, err, time.Since(started)}
	}()
	synctest.Wait()
	return done
}

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func TestBatches(t *testing.T) {
	const s = time.Second
	type config = batch.Config[int, int]
	for name, row := range map[string]struct {
		config  config
		items   []int
		batches [][]int
		results []result
	}{
		"a lone call goes at once, and the rest go together": {
			config{MaxWeight: 10}, []int{1, 2, 3}, [][]int{{1}, {2, 3}},
			[]result{{2, nil, s}, {4, nil, 2 * s}, {6, nil, 2 * s}},
		},
		"weight bounds a batch, and a heavy item goes alone": {
			config{MaxWeight: 5, Weight: func(n int) int { return n }}, []int{1, 2, 3, 9, 1}, [][]int{{1}, {2, 3}, {9}, {1}},
			[]result{{2, nil, s}, {4, nil, 2 * s}, {6, nil, 2 * s}, {18, nil, 3 * s}, {2, nil, 4 * s}},
		},
		"a bad item fails alone": {
			config{MaxWeight: 10}, []int{1, 2, bad, 3}, [][]int{{1}, {2, bad, 3}, {2}, {bad, 3}, {bad}, {3}},
			[]result{{2, nil, s}, {4, nil, 3 * s}, {0, errBad, 5 * s}, {6, nil, 6 * s}},
		},
		"a tenant that comes late passes another's queue": {
			config{MaxWeight: 2, Tenant: func(n int) string { return strconv.Itoa(n / 10) }}, []int{1, 2, 3, 4, 5, 11}, [][]int{{1}, {2, 11}, {3, 4}, {5}},
			[]result{{2, nil, s}, {4, nil, 2 * s}, {6, nil, 3 * s}, {8, nil, 3 * s}, {10, nil, 4 * s}, {22, nil, 2 * s}},
		},
		"an outage is not met again item by item": {
			config{MaxWeight: 2}, []int{1, 2, outage, 3}, [][]int{{1}, {2, outage}, {3}},
			[]result{{2, nil, s}, {0, errOutage, 2 * s}, {0, errOutage, 2 * s}, {6, nil, 3 * s}},
		},
		"a stuck flush is given up": {
			config{MaxWeight: 10}, []int{stuck, 1}, [][]int{{stuck}, {1}},
			[]result{{0, context.DeadlineExceeded, 15 * s}, {2, nil, 16 * s}},
		},
		"no rest follows a lone item or a full batch": {
			config{MaxWeight: 2, Rest: 3, MaxRest: time.Minute}, []int{1, 2, 3, 4}, [][]int{{1}, {2, 3}, {4}},
			[]result{{2, nil, s}, {4, nil, 2 * s}, {6, nil, 2 * s}, {8, nil, 3 * s}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			// This also fails if the batcher keeps a goroutine once it is idle.
			synctest.Test(t, func(t *testing.T) {
				d := newDoubler(row.config)
				var calls []<-chan result
				for _, item := range row.items {
					calls = append(calls, d.start(t.Context(), item))
				}
				for i, call := range calls {
					expect(t, "result", <-call, row.results[i])
				}
				expect(t, "batches", d.batches, row.batches)
			})
		})
	}
}

func TestABusyBatcherRestsNoLongerThanItMay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := newDoubler(batch.Config[int, int]{MaxWeight: 10, Rest: 3, MaxRest: 100 * time.Millisecond})
		d.start(t.Context(), 1)
		d.start(t.Context(), 2)
		<-d.start(t.Context(), 3)
		expect(t, "the next call", <-d.start(t.Context(), 4), result{8, nil, 1100 * time.Millisecond})
	})
}

func TestACallerThatLeavesHurtsNobody(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := newDoubler(batch.Config[int, int]{MaxWeight: 10})
		early, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
		defer cancel()
		midFlush, cancel := context.WithTimeout(t.Context(), 1500*time.Millisecond)
		defer cancel()

		d.start(t.Context(), 1)
		queued, flushing, staying := d.start(early, 2), d.start(midFlush, 3), d.start(t.Context(), 4)
		expect(t, "the one that left the queue", <-queued, result{0, context.DeadlineExceeded, 500 * time.Millisecond})
		expect(t, "the one that left the flush", <-flushing, result{0, context.DeadlineExceeded, 1500 * time.Millisecond})
		expect(t, "the one that stayed", <-staying, result{8, nil, 2 * time.Second})
		expect(t, "batches", d.batches, [][]int{{1}, {3, 4}})
	})
}
