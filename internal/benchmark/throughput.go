package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"example.com/postrider/internal/benchmark/baseline"
	"example.com/postrider/internal/rig"
)

// lateDuplicates is how long the receiver listens on after the last arrival.
const lateDuplicates = 500 * time.Millisecond

func senderTitle(sender string) string {
	switch sender {
	case baseline.Relay:
		return "durable relay"
	case baseline.River:
		return "plain River"
	default:
		return "Postrider"
	}
}

// series is one sender's runs.
type series struct {
	rates                   []float64
	cpuPerEvent             []time.Duration
	lost, duplicates, wrong int
}

// throughput interleaves the senders' runs, so that a slow minute of the
// machine does not fall on one of them alone.
func (b *bench) throughput(ctx context.Context) error {
	w := b.throughputWorkload()
	b.printf("\nThroughput: %d events of %d bytes, one a request, %d publishers, %d endpoints, first publish to last arrival\n",
		w.events, w.payloadSize, w.publishers, w.endpoints())
	results := map[string]*series{}
	for _, sender := range b.Senders {
		results[sender] = &series{}
	}
	for run := 1; run <= b.Runs; run++ {
		for _, sender := range b.Senders {
			s := results[sender]
			if err := b.withSender(ctx, sender, func(node *rig.Node) error { return s.measure(ctx, node, w) }); err != nil {
				return err
			}
			b.printf("  run %d, %s: %.0f events/s\n", run, senderTitle(sender), s.rates[len(s.rates)-1])
		}
	}
	b.reportThroughput(results)
	return nil
}

func (b *bench) throughputWorkload() workload {
	return workload{
		name: "tenant", tenants: b.Endpoints, fanOut: 1, behaviour: answerAtOnce,
		events: b.scaled(b.Events), payloadSize: b.PayloadSize, publishers: b.Publishers,
	}
}

func (s *series) measure(ctx context.Context, node *rig.Node, w workload) error {
	t, err := w.setUp(ctx, node)
	if err != nil {
		return err
	}
	defer t.close()
	before, beforeErr := node.Usage()
	if err := t.run(ctx); err != nil {
		return err
	}
	if err := sleep(ctx, lateDuplicates); err != nil {
		return err
	}
	// Without /proc there is no CPU figure, and the rest still stands.
	if after, err := node.Usage(); err == nil && beforeErr == nil {
		s.cpuPerEvent = append(s.cpuPerEvent, (after.CPU-before.CPU)/time.Duration(w.events))
	}
	result := t.ledger.tally()
	s.rates = append(s.rates, result.perSecond())
	s.lost += result.lost
	s.duplicates += result.duplicates
	s.wrong += result.wrong
	return nil
}

func (b *bench) reportThroughput(results map[string]*series) {
	ratio := func(s *series, to string) string {
		if results[to] == nil {
			return "-"
		}
		return fmt.Sprintf("%.2f", median(s.rates)/median(results[to].rates))
	}
	rows := []string{fmt.Sprintf(
		"sender\tevents/s (median of %d)\trange\tx relay\tx plain River\town CPU/event\tlost\tduplicate\twrong", b.Runs)}
	intact := true
	for _, sender := range b.Senders {
		s, cpu := results[sender], "-"
		if s.cpuPerEvent != nil {
			cpu = fmt.Sprintf("%d us", median(s.cpuPerEvent).Microseconds())
		}
		rows = append(rows, fmt.Sprintf("%s\t%.0f\t%.0f-%.0f\t%s\t%s\t%s\t%d\t%d\t%d",
			senderTitle(sender), median(s.rates), slices.Min(s.rates), slices.Max(s.rates),
			ratio(s, baseline.Relay), ratio(s, baseline.River), cpu, s.lost, s.duplicates, s.wrong))
		intact = intact && s.lost == 0 && s.wrong == 0
	}
	b.table(rows)

	b.check(intact, "every event arrives, unaltered and at its own endpoint")
	if ours, plain := results[product], results[baseline.River]; ours != nil && plain != nil {
		b.check(median(ours.rates) >= b.MinRatio*median(plain.rates),
			"Postrider is at least %g times the plain River sender: %s", b.MinRatio, ratio(ours, baseline.River))
	}
}
