package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/test/rig"
)

// stuckKey is an ordering key whose events every receiver fails.
const stuckKey = "stuck"

// keys compares order by key with no order. An event that is overtaken within its key counts as wrong.
func (b *bench) keys(ctx context.Context) error {
	const keys, concurrency, delay = 1000, 50, 20 * time.Millisecond
	w := b.throughputWorkload()
	w.tenants, w.behaviour, w.endpoint.MaxConcurrency = 1, answerAfter(delay), concurrency
	unordered := &entry{sender: product, variant: "no order", workload: w}
	w.keys, w.endpoint.OrderByKey = keys, new(true)
	keyed := &entry{sender: product, variant: fmt.Sprintf("%d keys", keys), workload: w}
	b.printf("\nKeys: %d events to one endpoint that takes %s, at max_concurrency %d\n", w.events, delay, concurrency)
	if err := b.runInTurn(ctx, []*entry{unordered, keyed}); err != nil {
		return err
	}
	b.reportRace(unordered, keyed)
	b.checkRatio(keyed, 0.7, unordered)
	return nil
}

// holdUp is a reason for which an endpoint's events wait.
type holdUp struct {
	title  string
	fields string // of each event, as JSON
	pause  string // the body of a pause, if there is one
}

// held measures an endpoint's events beside a large backlog of its own that may not go.
func (b *bench) held(ctx context.Context) error {
	count, w := b.scaled(100_000), b.healthyWorkload()
	w.tenants, w.endpoint.OrderByKey = 1, new(true)
	b.printf("\nHeld back: publish to arrival of %d events at %d a second, at an endpoint that has %d others waiting\n", w.events, w.rate, count)

	rows := []string{"beside\tp50\tp99\tto clear the line"}
	var p99s []time.Duration
	intact := true
	holdUps := []holdUp{
		{title: "nothing (calm)"},
		{title: "one stuck key", fields: `"type":"invoice.paid","ordering_key":"` + stuckKey + `"`},
		{title: "a paused type", fields: `"type":"order.placed"`, pause: `{"type":"order.*"}`},
		{title: "a schedule", fields: fmt.Sprintf(`"type":"invoice.paid","deliver_at":%q`, time.Now().AddDate(0, 0, 1).Format(time.RFC3339))},
	}
	for _, h := range holdUps {
		if err := b.withSender(ctx, product, func(node *rig.Node) error {
			result, cleared, err := b.measureHeld(ctx, node, w, h, count)
			p99s, intact = append(p99s, percentile(result.latencies, 99)), intact && result.intact()
			rows = append(rows, fmt.Sprintf("%s\t%s\t%s\t%s", h.title, millis(median(result.latencies)), millis(p99s[len(p99s)-1]), millis(cleared)))
			return err
		}); err != nil {
			return err
		}
	}
	b.table(rows)
	b.check(intact, "every other event arrives, and none that is held back")
	for i, h := range holdUps[1:] {
		b.check(p99s[i+1] <= allowedP99(p99s[0]), "%s: p99 of %s is within 2 x calm + 20 ms = %s", h.title, millis(p99s[i+1]), millis(allowedP99(p99s[0])))
	}
	return nil
}

// measureHeld also returns how long after the backlog's last publish the lane had set it all aside.
func (b *bench) measureHeld(ctx context.Context, node *rig.Node, w workload, h holdUp, count int) (_ tally, cleared time.Duration, _ error) {
	warmUp := w
	warmUp.name, warmUp.events = "warm-up", healthyRate
	if _, err := warmUp.runOn(ctx, node); err != nil {
		return tally{}, 0, err
	}
	t, err := w.setUp(ctx, node)
	if err != nil {
		return tally{}, 0, err
	}
	defer t.close()
	if h.fields != "" {
		if cleared, err = b.buildHeld(ctx, node, w.tenant(0), h, count); err != nil {
			return tally{}, 0, err
		}
	}
	if err := t.run(ctx); err != nil {
		return tally{}, 0, err
	}
	if waiting, err := t.backlog(ctx); err != nil || h.fields != "" && waiting < count {
		return tally{}, 0, errors.Join(err, fmt.Errorf("%d of %d deliveries still wait behind %s", waiting, count, h.title))
	}
	return t.ledger.tally(), cleared, nil
}

func (b *bench) buildHeld(ctx context.Context, node *rig.Node, tenant string, h holdUp, count int) (cleared time.Duration, err error) {
	if h.pause != "" {
		_, _, err = node.Client.Call(ctx, http.MethodPost, "/v1/pauses", []byte(h.pause))
	}
	if err == nil {
		err = publishMany(ctx, node.Client, count, func(n int) string {
			return fmt.Sprintf(`{"tenant":%q,%s,"idempotency_key":"held-%d","payload":{}}`, tenant, h.fields, n)
		})
	}
	if err != nil {
		return 0, err
	}
	conn, err := pgx.Connect(ctx, b.postgres.URL(b.database))
	if err != nil {
		return 0, err
	}
	defer conn.Close(ctx)
	published := time.Now()
	poll(ctx, func() (done bool) {
		err = conn.QueryRow(ctx, `SELECT count(*) < 2 FROM (SELECT FROM postrider.deliveries WHERE `+queue.InLine+` ORDER BY endpoint_id, seq LIMIT 2) AS line`).Scan(&done)
		return done || err != nil || time.Since(published) > 2*patience
	})
	return time.Since(published), err
}

// publishMany publishes the events, which are JSON, in full batches.
func publishMany(ctx context.Context, api *rig.Client, count int, event func(n int) string) error {
	const batch = 1000
	for first := 0; first < count; first += batch {
		var events []string
		for n := first; n < min(first+batch, count); n++ {
			events = append(events, event(n))
		}
		_, answer, err := api.Call(ctx, http.MethodPost, "/v1/events/batch", []byte(`{"events":[`+strings.Join(events, ",")+`]}`))
		if err != nil {
			return err
		}
		if !bytes.HasPrefix(answer, []byte(`{"failed":0,`)) {
			return fmt.Errorf("events of a batch failed: %.500s", answer)
		}
	}
	return nil
}
