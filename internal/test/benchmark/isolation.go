package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"example.com/postrider/internal/test/rig"
)

const (
	healthyEndpoints = 100
	healthyRate      = 100
	// healthySeconds outlasts the default timeout of 15 s, so the moment when
	// hung requests all fail together is part of what is measured.
	healthySeconds = 20
)

// allowedP99 is the target for healthy endpoints beside any trouble.
func allowedP99(calm time.Duration) time.Duration { return 2*calm + 20*time.Millisecond }

// isolation measures healthy endpoints when all is calm, then beside each
// trouble, each time on a new node and database.
func (b *bench) isolation(ctx context.Context) error {
	w := b.healthyWorkload()
	b.printf("\nIsolation: publish to arrival at %d healthy endpoints, %d events at %d a second, open loop\n",
		w.endpoints(), w.events, w.rate)
	var calm tally
	err := b.withSender(ctx, product, func(node *rig.Node) (err error) {
		calm, err = b.measureHealthy(ctx, node)
		return err
	})
	if err != nil {
		return err
	}
	hung, err := b.measureBeside(ctx, b.manyHungEndpoints())
	if err != nil {
		return err
	}
	greedy, err := b.measureBeside(ctx, b.oneGreedyTenant())
	if err != nil {
		return err
	}
	slow, err := b.measureDeepBacklog(ctx)
	if err != nil {
		return err
	}
	b.reportIsolation(calm, []troubleResult{hung, slow, greedy})
	return nil
}

func (b *bench) healthyWorkload() workload {
	return workload{
		name: "healthy", tenants: healthyEndpoints, fanOut: 1, behaviour: answerAtOnce,
		events:      max(b.scaled(healthySeconds*healthyRate), 2*healthyRate),
		payloadSize: usualPayloadSize, publishers: 16, rate: healthyRate,
	}
}

// measureHealthy first spends a second on other endpoints, so that opening
// database connections and preparing statements is not the calm run's p99,
// which would loosen every target.
func (b *bench) measureHealthy(ctx context.Context, node *rig.Node) (tally, error) {
	measured := b.healthyWorkload()
	warmUp := measured
	warmUp.name, warmUp.tenants, warmUp.events = "warm-up", 10, healthyRate

	if _, err := warmUp.runOn(ctx, node); err != nil {
		return tally{}, err
	}
	return measured.runOn(ctx, node)
}

func (b *bench) reportIsolation(calm tally, results []troubleResult) {
	calmP99 := percentile(calm.latencies, 99)
	row := func(title string, t tally) string {
		p99 := percentile(t.latencies, 99)
		return fmt.Sprintf("%s\t%s\t%s\t%.2f\t%d\t%d", title,
			millis(percentile(t.latencies, 50)), millis(p99), float64(p99)/float64(calmP99), t.lost, t.duplicates)
	}
	rows := []string{
		"beside\tp50\tp99\tx calm\tlost\tduplicate\ttrouble: waiting\topen (median)\topen (most)",
		row("nothing (calm)", calm) + "\t-\t-\t-",
	}
	intact := calm.intact()
	for _, r := range results {
		rows = append(rows, row(r.title, r.healthy)+fmt.Sprintf("\t%d\t%d\t%d", r.waiting, median(r.open), slices.Max(r.open)))
		intact = intact && r.healthy.intact()
	}
	b.table(rows)

	b.check(intact, "every healthy event arrives, unaltered and at its own endpoint")
	limit := allowedP99(calmP99)
	for _, r := range results {
		p99 := percentile(r.healthy.latencies, 99)
		b.check(r.inForce(), "%s: the trouble is in force", r.title)
		b.check(p99 <= limit, "%s: p99 of %s is within 2 x calm + 20 ms = %s", r.title, millis(p99), millis(limit))
	}
}
