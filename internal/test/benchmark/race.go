package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/test/benchmark/baseline"
	"example.com/postrider/internal/test/rig"
	"example.com/postrider/internal/values/ids"
)

// lateDuplicates is how long the receiver listens on after the last arrival.
const lateDuplicates = time.Second

// entry is one sender with one workload, and what its runs came to.
type entry struct {
	sender   string
	variant  string // tells it from other entries of the same sender
	workload workload
	settings []string

	rates                   []float64
	costs                   []cost // of a whole run
	latencies               []time.Duration
	lost, duplicates, wrong int
}

func (e *entry) rate() float64 { return median(e.rates) }

func (e *entry) title() string {
	title := map[string]string{product: "Postrider", otherBuild: "the other build", baseline.Relay: "durable relay", baseline.River: "plain River"}[e.sender]
	if e.variant != "" {
		title += ", " + e.variant
	}
	return title
}

// race runs the entries and reports their rates. With --against, the other
// build follows each of the product's entries with the same workload.
func (b *bench) race(ctx context.Context, entries ...*entry) error {
	var all []*entry
	for _, e := range entries {
		all = append(all, e)
		if e.sender == product && b.Against != "" {
			all = append(all, &entry{sender: otherBuild, variant: e.variant, workload: e.workload, settings: e.settings})
		}
	}
	if err := b.runInTurn(ctx, all); err != nil {
		return err
	}
	b.reportRace(all...)
	for i, e := range all {
		if e.sender == otherBuild {
			b.checkRatio(all[i-1], 1, e)
		}
	}
	return nil
}

// runInTurn goes round the entries again and again, so that a slow minute of
// the machine does not fall on one of them alone.
func (b *bench) runInTurn(ctx context.Context, entries []*entry) error {
	for range b.Runs {
		for _, e := range entries {
			if err := b.runOnce(ctx, e); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *bench) runOnce(ctx context.Context, e *entry) error {
	return b.withSender(ctx, e.sender, func(node *rig.Node) error { return b.measure(ctx, node, e) }, e.settings...)
}

// measure adds a run to the entry.
func (b *bench) measure(ctx context.Context, node *rig.Node, e *entry) error {
	return b.measureOn(ctx, []*rig.Node{node}, nil, e)
}

// measureOn publishes to the API nodes, and counts what the workers cost too.
func (b *bench) measureOn(ctx context.Context, apis, workers []*rig.Node, e *entry) error {
	t, err := e.workload.setUp(ctx, apis[0])
	if err != nil {
		return err
	}
	defer t.close()
	t.apis = apis
	spent, err := b.costOf(ctx, t.node, func() error {
		if err := t.run(ctx); err != nil {
			return err
		}
		return sleep(ctx, lateDuplicates)
	}, slices.Concat(apis[1:], workers)...)
	if err != nil {
		return err
	}
	result := t.ledger.tally()
	e.rates, e.costs = append(e.rates, result.perSecond()), append(e.costs, spent)
	e.latencies = append(e.latencies, result.latencies...)
	e.lost += result.lost
	e.duplicates += result.duplicates
	e.wrong += result.wrong + t.ledger.overtaken(t.keys)
	if e.sender != product && e.sender != otherBuild {
		return nil
	}
	return b.checkRecorded(ctx, result)
}

// checkRecorded keeps the product from gaining by putting its records off.
func (b *bench) checkRecorded(ctx context.Context, run tally) error {
	conn, err := pgx.Connect(ctx, b.postgres.URL(b.database))
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	var recorded int
	err = conn.QueryRow(ctx, `SELECT count(*) FROM postrider.attempts WHERE delivery_id >= $1`,
		ids.FirstAt(run.firstPublish.Add(-time.Second))).Scan(&recorded)
	if err == nil && recorded < run.arrived {
		return fmt.Errorf("%d attempts of %d were recorded %s after the last", recorded, run.arrived, lateDuplicates)
	}
	return err
}

// perDelivery is the median of the runs' costs, for each delivery.
func (e *entry) perDelivery(part func(cost) int64) int64 {
	var values []int64
	for _, c := range e.costs {
		values = append(values, part(c))
	}
	return median(values) / int64(e.workload.deliveries())
}

func (e *entry) diskPerDelivery() int64 { return e.perDelivery(func(c cost) int64 { return c.disk }) }

// postgresPerDelivery is in microseconds of CPU.
func (e *entry) postgresPerDelivery() int64 {
	return e.perDelivery(func(c cost) int64 { return c.postgres.Microseconds() })
}

func (b *bench) reportRace(entries ...*entry) {
	rows := []string{fmt.Sprintf("sender\tdeliveries/s (median of %d)\trange\town CPU\tPostgres CPU\tWAL\tdisk\tlost\tduplicate\twrong", b.Runs)}
	for _, e := range entries {
		rows = append(rows, fmt.Sprintf("%s\t%.0f\t%.0f-%.0f\t%d us\t%d us\t%d B\t%d B\t%d\t%d\t%d",
			e.title(), e.rate(), slices.Min(e.rates), slices.Max(e.rates),
			e.perDelivery(func(c cost) int64 { return c.own.Microseconds() }),
			e.postgresPerDelivery(),
			e.perDelivery(func(c cost) int64 { return c.wal }), e.diskPerDelivery(),
			e.lost, e.duplicates, e.wrong))
	}
	b.table(rows)
	b.checkIntact(entries...)
}

func (b *bench) checkIntact(entries ...*entry) {
	b.check(!slices.ContainsFunc(entries, func(e *entry) bool { return e.lost+e.duplicates+e.wrong > 0 }),
		"every event arrives once, unaltered and at its own endpoint")
}

// checkRatio wants one entry's rate to be at least so many times another's.
func (b *bench) checkRatio(ours *entry, least float64, other *entry) {
	ratio := ours.rate() / other.rate()
	b.check(ratio >= least, "%s: at least %g times %s: %.2f", ours.title(), least, other.title(), ratio)
}
