package cli

import (
	"context"
	"io"
	"iter"
	"sync/atomic"
	"time"

	"example.com/postrider/internal/cli/eventfile"
)

const (
	batchBytes = 4 << 20
	// linger is how long an event from a slow pipe waits for others.
	linger = 100 * time.Millisecond
)

// batches groups the source's records. An error comes with the last of them.
func batches(ctx context.Context, source io.Reader, most int) iter.Seq2[[]eventfile.Record, error] {
	return func(yield func([]eventfile.Record, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		// A read cannot be interrupted, so it gets its own goroutine.
		records := make(chan eventfile.Record)
		var readErr error
		go func() {
			defer close(records)
			readErr = feed(ctx, source, records)
		}()
		for {
			batch, ended := gather(ctx, records, most)
			switch {
			case ctx.Err() != nil:
				yield(nil, ctx.Err())
				return
			case ended:
				yield(batch, readErr)
				return
			case !yield(batch, nil):
				return
			}
		}
	}
}

func feed(ctx context.Context, source io.Reader, records chan<- eventfile.Record) error {
	for record, err := range eventfile.Read(source) {
		if err != nil {
			return err
		}
		select {
		case records <- record:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

func gather(ctx context.Context, records <-chan eventfile.Record, most int) (batch []eventfile.Record, ended bool) {
	var due <-chan time.Time
	for size := 0; len(batch) < most && size < batchBytes; {
		select {
		case record, open := <-records:
			if !open {
				return batch, true
			}
			if batch = append(batch, record); due == nil {
				due = time.After(linger)
			}
			size += len(record.Event.Payload)
		case <-due:
			return batch, false
		case <-ctx.Done():
			return nil, false
		}
	}
	return batch, false
}

// countingReader tells the progress bar how far the file has been read.
type countingReader struct {
	io.Reader
	count atomic.Int64
}

func (r *countingReader) Read(into []byte) (int, error) {
	n, err := r.Reader.Read(into)
	r.count.Add(int64(n))
	return n, err
}
