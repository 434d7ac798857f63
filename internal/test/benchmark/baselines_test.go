package main

import (
	"io"
	"os"
	"testing"

	"example.com/postrider/internal/test/benchmark/baseline"
	"example.com/postrider/internal/test/rig"
)

// TestMain lets the test binary be a baseline, as the benchmark's own is.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "--baseline" {
		main()
		return
	}
	m.Run()
}

func openTestBench(t *testing.T) *bench {
	t.Helper()
	b, err := openBench(t.Context(), flags{Scale: 1}, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := b.close(); err != nil {
			t.Error(err)
		}
	})
	return b
}

func TestBaselinesDeliverAndDeduplicate(t *testing.T) {
	ctx, b := t.Context(), openTestBench(t)
	w := workload{
		name: "tenant", tenants: 3, fanOut: 2, behaviour: answerAtOnce,
		events: 150, payloadSize: usualPayloadSize, publishers: 4,
	}
	for _, sender := range []string{baseline.Relay, baseline.River} {
		err := b.withSender(ctx, sender, func(node *rig.Node) error {
			traffic, err := w.setUp(ctx, node)
			if err != nil {
				return err
			}
			defer traffic.close()
			if err := traffic.run(ctx); err != nil {
				return err
			}
			if got := traffic.ledger.tally(); !got.intact() || got.duplicates != 0 {
				t.Errorf("%s: %d lost, %d duplicate, %d wrong", sender, got.lost, got.duplicates, got.wrong)
			}
			again, err := node.Client.Publish(ctx, rig.Event{
				Tenant: w.tenant(0), Type: "invoice.paid", IdempotencyKey: "event-0", Payload: traffic.payloads.appendTo(nil, 0),
			})
			if err == nil && !again.Duplicate {
				t.Errorf("%s stored a key twice", sender)
			}
			return err
		})
		if err != nil {
			t.Errorf("%s: %v", sender, err)
		}
	}
}
