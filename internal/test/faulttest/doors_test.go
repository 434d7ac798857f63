package faulttest

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/test/rig"
	"example.com/postrider/internal/test/testkit"
)

// door is the way by which a subscriber's events are published.
type door int

const (
	byAPI door = iota // one at a time, or in batches
	bySQL
	bySvix
)

// draft is an event with the ledger's entry for it, before it is acknowledged.
type draft struct {
	ack
	request rig.Event
}

func (r *run) acknowledge(d draft, published rig.Published) {
	d.event, d.deliveries, d.body, d.at = published.ID, published.Deliveries, digestOf(d.request.Payload), r.now()
	if d.event == "" {
		d.event = d.request.IdempotencyKey // until learnIDs
	}
	r.note(func(l *ledger) { l.acks = append(l.acks, d.ack) })
}

// publishBatch sends the whole batch again until every event of it is acknowledged.
func (r *run) publishBatch(drafts []draft) {
	var events [][]byte
	for _, d := range drafts {
		event, err := rig.EncodeEvent(d.request)
		r.must("encode an event", err)
		events = append(events, event)
	}
	body := fmt.Appendf(nil, `{"events":[%s]}`, bytes.Join(events, []byte(",")))
	var answer struct {
		Results []struct {
			rig.Published
			Status int
		}
	}
	err := r.call(r.ctx, callTimeout, func(ctx context.Context, client *rig.Client) error {
		_, content, err := client.Call(ctx, http.MethodPost, "/v1/events/batch", body)
		if err != nil {
			return err
		}
		answer.Results = nil
		err = json.Unmarshal(content, &answer)
		for _, result := range answer.Results {
			if result.Status >= http.StatusMultipleChoices {
				return &rig.Problem{Status: result.Status, Detail: string(content)}
			}
		}
		return err
	})
	if r.must("publish a batch", err) {
		for i, d := range drafts {
			r.acknowledge(d, answer.Results[i].Published)
		}
	}
}

// publishBySQL repeats the call until it has committed.
func (r *run) publishBySQL(d draft) {
	e := d.request
	for deadline := time.Now().Add(patience); ; {
		_, err := r.producer.Exec(r.ctx, `SELECT postrider.publish($1, $2, $3, $4)`, e.Tenant, e.Type, string(e.Payload), e.IdempotencyKey)
		if err != nil && time.Now().Before(deadline) && pause(r.ctx, retryPause) {
			continue
		}
		if r.must("publish by SQL", err) {
			r.acknowledge(d, rig.Published{})
		}
		return
	}
}

func (r *run) publishBySvix(d draft) {
	d.request.Payload = bytes.ReplaceAll(d.request.Payload, []byte(" "), nil) // as Svix sends it
	body := fmt.Appendf(nil, `{"eventType":%q,"eventId":%q,"payload":%s}`, d.eventType, d.request.IdempotencyKey, d.request.Payload)
	err := r.call(r.ctx, callTimeout, func(ctx context.Context, client *rig.Client) error {
		_, _, err := client.Call(ctx, http.MethodPost, "/api/v1/app/"+d.tenant+"/msg", body)
		return err
	})
	// A 409 says that an earlier try got through.
	if statusOf(err) == http.StatusConflict || r.must("publish through /api/v1", err) {
		r.acknowledge(d, rig.Published{})
	}
}

// learnIDs finds the events whose acknowledgement need not name them. One that
// was never stored keeps its key for an id, and so counts as lost.
func (r *run) learnIDs(acks []ack) {
	var tenants []string
	for _, s := range r.varied {
		if s.door != byAPI {
			tenants = append(tenants, s.tenant)
		}
	}
	rows, _ := testkit.Connect(r.t, r.postgres.URL("postgres")).Query(r.t.Context(), // ForEachRow returns its error
		`SELECT idempotency_key, 'evt_' || replace(id::text, '-', ''), delivery_count FROM postrider.events WHERE tenant = ANY ($1)`, tenants)
	var key string
	var event rig.Published
	stored := map[string]rig.Published{}
	_, err := pgx.ForEachRow(rows, []any{&key, &event.ID, &event.Deliveries}, func() error { stored[key] = event; return nil })
	r.must("look events up", err)
	for i, a := range acks {
		if event, found := stored[a.event]; found {
			acks[i].event, acks[i].deliveries = event.ID, event.Deliveries
		}
	}
}
