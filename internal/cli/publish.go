package cli

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"example.com/postrider/client"
	"example.com/postrider/internal/cli/eventfile"
)

type publishCommand struct {
	server
	File        *word       `arg:"" optional:"" help:"One event, an array of them, or JSON Lines. With none, or -, standard input."`
	Tenant      word        `placeholder:"TENANT" help:"The tenant of events that name none."`
	Type        word        `placeholder:"TYPE" help:"The type of events that name none."`
	OrderingKey word        `placeholder:"KEY" help:"The ordering key of events that have none."`
	Channel     []word      `sep:"none" aliases:"channels" placeholder:"NAME" help:"The channels of events that have none; several with commas."`
	DeliverAt   zonedFuture `placeholder:"TIME" help:"When to send events that do not say: 2026-03-04T15:04Z, or 2h for two hours from now. A time needs its zone."`
	ExpiresAt   zonedFuture `placeholder:"TIME" help:"When to stop trying events that do not say, in the same forms."`
	DeriveKeys  bool        `help:"Give an event with no idempotency_key one made from its type and payload. Events that are alike then count as one."`
	BatchSize   int         `default:"1000" help:"The most events in a request, from 1 to 1000."`
}

func (*publishCommand) Help() string {
	return "An event has a tenant, type, idempotency_key and payload, and may have tags, channels, correlation_id, ordering_key, deliver_at and expires_at. " +
		"One that is refused is named by its line, and the rest go on. Running a file again publishes only what is missing.\n\n" + examples(
		"postrider publish events.jsonl",
		`echo '{"type":"invoice.paid","idempotency_key":"1042-paid","payload":{"id":1042}}' | postrider publish --tenant acme`,
		"postrider publish reminders.jsonl --deliver-at 2h --expires-at 3h",
		"postrider publish events.json --json | jq 'select(.error)'",
	)
}

func (c *publishCommand) Run(ctx context.Context, streams Streams) error {
	if c.BatchSize < 1 || c.BatchSize > 1000 {
		return usageError("--batch-size must be from 1 to 1000")
	}
	if c.File == nil && isTerminal(streams.In) {
		return usageError("name a file of events, or pipe them in; --help has examples")
	}
	return c.runWithRetries(streams, 9, func(s *session) error {
		source := s.In
		if c.File != nil && *c.File != "-" {
			file, err := os.Open(string(*c.File))
			if err != nil {
				return err
			}
			defer file.Close()
			source = file
		}
		s.startProgress(sizeOf(source))
		counts := tally{session: s}
		err := c.publishAll(ctx, &countingReader{Reader: source}, &counts)
		s.progress.stop()
		return counts.finish(err)
	})
}

func sizeOf(source io.Reader) int64 {
	if file, ok := source.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return info.Size()
		}
	}
	return 0
}

// publishAll sends one batch at a time, which keeps the file's order.
func (c *publishCommand) publishAll(ctx context.Context, source *countingReader, counts *tally) error {
	for batch, readErr := range batches(ctx, source, c.BatchSize) {
		if err := cmp.Or(c.publishBatch(ctx, batch, counts), readErr); err != nil {
			return err
		}
		counts.progress.set(source.count.Load(), fmt.Sprintf("%d events, %d refused", counts.total(), counts.refused))
	}
	return nil
}

// publishBatch fails if the server stayed busy, as later events would overtake those it refused.
func (c *publishCommand) publishBatch(ctx context.Context, batch []eventfile.Record, counts *tally) (stop error) {
	events := make([]client.Event, 0, len(batch))
	for i := range batch {
		if record := &batch[i]; record.Fault == nil {
			if record.Fault = c.complete(&record.Event); record.Fault == nil {
				events = append(events, record.Event)
			}
		}
	}
	results, failure := counts.api.PublishBatch(ctx, events)
	for _, record := range batch {
		result := client.Result{Err: record.Fault}
		if record.Fault == nil {
			result, results = results[0], results[1:]
		}
		if errors.Is(result.Err, client.ErrUnavailable) || failure != nil && errors.Is(result.Err, failure) {
			stop = cmp.Or(stop, fmt.Errorf("stopped at line %d, and the same input can safely be run again: %w", record.Line, result.Err))
		} else if err := counts.add(record, result); err != nil {
			return err
		}
	}
	return stop
}

var errNoKey = errors.New(`idempotency_key is required: give each event one that is the same each time it is sent, such as "order-1042-paid", or use --derive-keys`)

// complete fills in what the flags supply.
func (c *publishCommand) complete(event *client.Event) error {
	event.Tenant, event.Type = cmp.Or(event.Tenant, string(c.Tenant)), cmp.Or(event.Type, string(c.Type))
	event.OrderingKey = cmp.Or(event.OrderingKey, string(c.OrderingKey))
	event.DeliverAt, event.ExpiresAt = cmp.Or(event.DeliverAt, c.DeliverAt.at), cmp.Or(event.ExpiresAt, c.ExpiresAt.at)
	if len(event.Channels) == 0 {
		event.Channels = split[string](c.Channel)
	}
	if event.IdempotencyKey != "" {
		return nil
	}
	if !c.DeriveKeys {
		return errNoKey
	}
	// Without white space, so that a file that was reformatted is not published twice.
	content := bytes.NewBufferString(event.Type + "\n")
	_ = json.Compact(content, event.Payload) // fails only with no payload, which the server refuses
	event.IdempotencyKey = fmt.Sprintf("sha256-%x", sha256.Sum256(content.Bytes()))
	return nil
}
