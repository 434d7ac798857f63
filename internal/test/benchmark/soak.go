package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/postrider/internal/test/benchmark/baseline"
	"example.com/postrider/internal/test/rig"
)

const (
	soakRate    = 500
	controlRate = 20
	soakSamples = 20 // a minute apart at scale 1
	// levelSlack is how far the last quarter of a soak may stand above the second.
	levelSlack = 1.25
)

type soakSample struct {
	database, rss int64
	p50, p90      time.Duration
	relayP50      time.Duration
	own, postgres float64 // cores
}

// failOneIn answers 500 to that share of requests, at random, so each is retried.
func failOneIn(n int) behaviour {
	return func(context.Context, int) int {
		if rand.N(n) == 0 {
			return http.StatusInternalServerError
		}
		return http.StatusNoContent
	}
}

// soak runs ten times as long as history is kept, to show that nothing keeps growing.
// A trickle through the relay shows how much of a change in latency is the machine's.
func (b *bench) soak(ctx context.Context) error {
	perSample := b.scaled(60) * soakRate
	gap := time.Duration(perSample) * time.Second / soakRate
	w := workload{
		name: "soak", tenants: 100, fanOut: 1, behaviour: failOneIn(20),
		events: soakSamples * perSample, payloadSize: usualPayloadSize, publishers: usualPublishers, rate: soakRate,
	}
	b.printf("\nSoak: %v at %d events a second to %d endpoints, 5%% of requests answered 500, RETENTION=%v\n", soakSamples*gap, w.rate, w.endpoints(), 2*gap)

	samples := make([]soakSample, soakSamples)
	control := workload{
		name: "control", tenants: 1, fanOut: 1, behaviour: answerAtOnce,
		events: w.events * controlRate / soakRate, payloadSize: usualPayloadSize, publishers: 4, rate: controlRate,
	}
	var result, relayed tally
	if err := b.withSender(ctx, baseline.Relay, func(relay *rig.Node) error {
		return b.withSender(ctx, product, func(node *rig.Node) error {
			group, ctx := errgroup.WithContext(ctx)
			group.Go(func() (err error) { result, err = w.runOn(ctx, node); return err })
			group.Go(func() (err error) { relayed, err = control.runOn(ctx, relay); return err })
			group.Go(func() error { return b.sample(ctx, node, gap, samples) })
			return group.Wait()
		}, "RETENTION="+(2*gap).String())
	}); err != nil {
		return err
	}

	b.check(result.intact(), "every event arrives: %d, with %d lost, %d duplicate, %d wrong", result.arrived, result.lost, result.duplicates, result.wrong)
	if !result.intact() {
		return nil
	}
	for i, latencies := range slices.Collect(slices.Chunk(result.latencies, perSample)) {
		samples[i].p50, samples[i].p90 = percentile(latencies, 50), percentile(latencies, 90)
	}
	for i, latencies := range slices.Collect(slices.Chunk(relayed.latencies, control.events/soakSamples)) {
		samples[i].relayP50 = percentile(latencies, 50)
	}
	b.reportSoak(samples, gap)
	return nil
}

func (b *bench) sample(ctx context.Context, node *rig.Node, gap time.Duration, samples []soakSample) error {
	start := time.Now()
	for i := range samples {
		spent, err := b.costOf(ctx, node, func() error { return sleep(ctx, time.Until(start.Add(time.Duration(i+1)*gap))) })
		if err != nil {
			return err
		}
		samples[i].own, samples[i].postgres = spent.own.Seconds()/gap.Seconds(), spent.postgres.Seconds()/gap.Seconds()
		usage, err := node.Usage()
		if err != nil {
			return err
		}
		samples[i].rss = usage.RSS
		if err := b.admin.QueryRow(ctx, `SELECT pg_database_size($1)`, b.database).Scan(&samples[i].database); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) reportSoak(samples []soakSample, gap time.Duration) {
	rows := []string{"after\tdatabase\tresident memory\tp50\tp90\trelay's p50\town cores\tPostgres cores"}
	for i, s := range samples {
		rows = append(rows, fmt.Sprintf("%v\t%s\t%s\t%s\t%s\t%s\t%.2f\t%.2f", time.Duration(i+1)*gap,
			megabytes(s.database), megabytes(s.rss), millis(s.p50), millis(s.p90), millis(s.relayP50), s.own, s.postgres))
	}
	b.table(rows)
	level := func(what string, of func(soakSample) float64) {
		quarter := func(n int) float64 {
			var values []float64
			for _, s := range samples[n*len(samples)/4 : (n+1)*len(samples)/4] {
				values = append(values, of(s))
			}
			return median(values)
		}
		growth := quarter(3) / quarter(1)
		b.check(growth <= levelSlack, "%s levels off: the last quarter is %.2f times the second", what, growth)
	}
	level("database size", func(s soakSample) float64 { return float64(s.database) })
	level("memory", func(s soakSample) float64 { return float64(s.rss) })
	level("median latency, as a multiple of the relay's,", func(s soakSample) float64 { return float64(s.p50) / float64(s.relayP50) })
}
