package main

import (
	"bytes"
	"context"
	"time"

	"example.com/postrider/internal/test/rig"
)

// smallTransform renames a field and adds one. Members come in the order of their names, so the event's number keeps its place.
const smallTransform = `{"n": payload.n, "text": payload.data, "type": type}`

// transformed returns what smallTransform makes of the payloads.
func (p payloads) transformed() payloads {
	tail := bytes.Replace(p.tail, []byte(`"data"`), []byte(`"text"`), 1)
	return payloads{tail: append(bytes.TrimSuffix(tail, []byte("}")), `,"type":"invoice.paid"}`...)}
}

func (b *bench) transform(ctx context.Context) error {
	w := b.throughputWorkload()
	none := &entry{sender: product, variant: "no transform", workload: w}
	w.endpoint.Transform = smallTransform
	small := &entry{sender: product, variant: "a small transform", workload: w}
	b.printf("\nTransform: %d events to %d endpoints, as they were published and through %s\n", w.events, w.tenants, smallTransform)
	if err := b.runInTurn(ctx, []*entry{none, small}); err != nil {
		return err
	}
	b.reportRace(none, small)
	b.checkRatio(small, 0.75, none)
	return nil
}

// costlyTransforms keeps many endpoints owed an event on which their transforms run until they reach the limit.
func costlyTransforms(ctx context.Context, n *neighbour) (round, error) {
	endpoints, events := n.atMost(20), n.sized(10)
	err := n.addEndpoints(ctx, endpoints, func(endpoint int) rig.EndpointFields {
		return rig.EndpointFields{Transform: n.loopsOverItems(endpoint).Filter}
	})
	return func(ctx context.Context) (err error) {
		for range events {
			n.post(ctx, "event", eventRoute, n.event(items(1000)))
		}
		n.inForce.Store(true)
		owed := events * endpoints
		for owed > 0 && err == nil && sleep(n.going, 50*time.Millisecond) == nil {
			err = n.db.QueryRow(ctx, `SELECT count(*) FROM postrider.deliveries WHERE tenant = $1 AND status = 'pending'`, n.tenant).Scan(&owed)
		}
		n.undone = float64(owed) / float64(events*endpoints)
		return err
	}, err
}
