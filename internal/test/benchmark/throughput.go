package main

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"example.com/postrider/internal/test/benchmark/baseline"
)

// These scenarios publish as fast as they are answered, and time the first
// publish to the last arrival. Each changes one thing about the same workload.

const largePayloadSize = 64 << 10

func (b *bench) throughputWorkload() workload {
	return workload{
		name: "tenant", tenants: b.Endpoints, fanOut: 1, behaviour: answerAtOnce,
		events: b.scaled(b.Events), payloadSize: b.PayloadSize, publishers: b.Publishers,
	}
}

func (b *bench) throughput(ctx context.Context) error {
	w := b.throughputWorkload()
	b.printf("\nThroughput: %d events of %d bytes, one a request, %d publishers, %d endpoints, first publish to last arrival\n",
		w.events, w.payloadSize, w.publishers, w.endpoints())
	var entries []*entry
	bySender := map[string]*entry{}
	for _, sender := range b.Senders {
		bySender[sender] = &entry{sender: sender, workload: w}
		entries = append(entries, bySender[sender])
	}
	if err := b.race(ctx, entries...); err != nil {
		return err
	}
	if ours, relay := bySender[product], bySender[baseline.Relay]; ours != nil && relay != nil {
		b.checkRatio(ours, leastOfRelay, relay)
	}
	if ours, plain := bySender[product], bySender[baseline.River]; ours != nil && plain != nil {
		b.checkRatio(ours, leastTimesRiver, plain)
	}
	if ours := bySender[product]; ours != nil && w.payloadSize == usualPayloadSize {
		b.check(ours.diskPerDelivery() < diskLimit, "a delivered event takes under %d bytes of disk: %d", diskLimit, ours.diskPerDelivery())
	}
	return nil
}

// besideRelay returns an entry for Postrider and one for the relay.
func besideRelay(variant string, w workload, settings ...string) (ours, relay *entry) {
	return &entry{sender: product, variant: variant, workload: w, settings: settings},
		&entry{sender: baseline.Relay, variant: variant, workload: w, settings: settings}
}

func (b *bench) single(ctx context.Context) error { return b.raceRelay(ctx, 1, 0.55) }

func (b *bench) endpoints(ctx context.Context) error {
	return b.raceRelay(ctx, b.scaled(10_000), leastOfRelayWhenSparse)
}

func (b *bench) raceRelay(ctx context.Context, endpoints int, least float64) error {
	w := b.throughputWorkload()
	w.tenants = endpoints
	b.printf("\nEndpoints: %d events, dealt to %d in turn\n", w.events, endpoints)
	ours, relay := besideRelay(fmt.Sprintf("to %d", endpoints), w)
	if err := b.race(ctx, ours, relay); err != nil {
		return err
	}
	b.checkRatio(ours, least, relay)
	return nil
}

func (b *bench) fanOut(ctx context.Context) error {
	w := b.throughputWorkload()
	fanned := w
	fanned.tenants, fanned.fanOut, fanned.events = 1, w.tenants, max(1, w.events/w.tenants)
	b.printf("\nFan-out: %d events to %d endpoints each, against as many deliveries of one event each\n", fanned.events, fanned.fanOut)
	single, all := &entry{sender: product, variant: "to one", workload: w}, &entry{sender: product, variant: "to all", workload: fanned}
	large := &entry{sender: product, variant: "to all, 64 KiB", workload: fanned}
	large.workload.payloadSize, large.workload.events = largePayloadSize, max(1, fanned.events/10)
	if err := b.race(ctx, single, all, large); err != nil {
		return err
	}
	b.checkRatio(all, 1, single)
	b.check(large.diskPerDelivery() < largePayloadSize/4, "the payload is stored once: a delivery of 64 KiB takes %d bytes of disk", large.diskPerDelivery())
	return nil
}

func (b *bench) slow(ctx context.Context) error {
	const delay = 200 * time.Millisecond
	w := b.throughputWorkload()
	w.tenants = b.scaled(1000)
	instant := &entry{sender: product, variant: "instant answers", workload: w}
	w.behaviour = answerAfter(delay)
	slow := &entry{sender: product, variant: fmt.Sprintf("answers after %s", delay), workload: w}
	b.printf("\nSlow endpoints: %d events to %d endpoints\n", w.events, w.tenants)
	if err := b.race(ctx, instant, slow); err != nil {
		return err
	}
	b.checkRatio(slow, 0.8, instant)
	return nil
}

func (b *bench) batches(ctx context.Context) error {
	w := b.throughputWorkload()
	single := &entry{sender: product, variant: "single events", workload: w}
	w.batch, w.publishers = 100, 8
	batched := &entry{sender: product, variant: fmt.Sprintf("batches of %d", w.batch), workload: w}
	b.printf("\nBatches: %d events to %d endpoints, one a request and in batches from %d publishers\n", w.events, w.tenants, w.publishers)
	if err := b.race(ctx, single, batched); err != nil {
		return err
	}
	b.checkRatio(batched, 1.5, single)
	return nil
}

// variants has no targets.
func (b *bench) variants(ctx context.Context) error {
	w := b.throughputWorkload()
	secure, large, wordy := w, w, w
	wordy.adjustServer = withUsualHeaders
	secure.https = true
	large.payloadSize, large.events = largePayloadSize, max(1, w.events/5)
	ca := filepath.Join(b.workDir, "ca.pem")
	if err := writeReceiverCA(ca); err != nil {
		return err
	}
	b.printf("\nVariants: %d events to %d endpoints, or %d of 64 KiB\n", w.events, w.tenants, large.events)
	oursSecure, relaySecure := besideRelay("HTTPS", secure, "EXTRA_CA_FILE="+ca)
	oursLarge, relayLarge := besideRelay("64 KiB", large)
	return b.race(ctx,
		&entry{sender: product, workload: w},
		&entry{sender: product, variant: "logging at info", workload: w, settings: []string{"LOG_LEVEL=info"}},
		&entry{sender: product, variant: "answers with seven headers", workload: wordy},
		oursSecure, relaySecure, oursLarge, relayLarge)
}
