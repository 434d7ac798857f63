package faulttest

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"

	"example.com/postrider/internal/test/rig"
	"example.com/postrider/internal/test/testkit"
)

const (
	usualType, otherType = "fault.test", "fault.other"
	controlledKeys       = 6
)

// timeAt is a time of the ledger on the clock. Zero stays zero.
func (r *run) timeAt(at time.Duration) time.Time {
	if at == 0 {
		return time.Time{}
	}
	return r.started.Add(at)
}

// feedControlled publishes one event after another, so that the ledger has their order.
func (r *run) feedControlled(ctx context.Context, s *subscriber, dice *rand.Rand) {
	for n := 0; pause(ctx, 40*time.Millisecond); n++ {
		a := ack{
			tenant: s.tenant, eventType: pick(dice, []string{usualType, otherType}),
			orderingKey: fmt.Sprint("key-", dice.IntN(controlledKeys)), tag: fmt.Sprintf("wave-%d-%d", r.wave.Load(), dice.IntN(2)),
		}
		if dice.IntN(10) == 0 {
			a.deliverAt = r.now() + between(dice, 0, 3*time.Second)
		}
		if dice.IntN(5) == 0 {
			a.expiresAt = max(r.now(), a.deliverAt) + between(dice, 2*time.Second, 6*time.Second)
		}
		r.publishAlone(r.draft(a, fmt.Sprint("controlled-", n), dice))
	}
}

func (r *run) ask(method, path string, body any) (answer []byte, err error) {
	content, err := json.Marshal(body)
	if err != nil {
		return nil, err
	}
	err = r.call(r.ctx, callTimeout, func(ctx context.Context, client *rig.Client) (err error) {
		_, answer, err = client.Call(ctx, method, path, content)
		return err
	})
	return answer, err
}

// pauseSending stops a subscriber's events of the type, or all of them if that is empty.
func (r *run) pauseSending(s *subscriber, eventType string, lasts time.Duration) {
	s.pausing.Lock()
	defer s.pausing.Unlock()
	r.inflict(pauseSending, func() error {
		if _, err := r.ask(http.MethodPost, "/v1/pauses", testkit.Object{"tenant": s.tenant, "type": eventType}); err != nil {
			return err
		}
		began := r.now()
		pause(r.ctx, lasts)
		r.note(func(l *ledger) { l.pauses = append(l.pauses, stop{s.tenant, eventType, began, r.now()}) })
		return r.resume(s)
	})
}

// resume ends all of the subscriber's pauses, as a request whose answer was lost may have made one too.
func (r *run) resume(s *subscriber) error {
	var pauses struct{ Data []struct{ ID string } }
	answer, err := r.ask(http.MethodGet, "/v1/pauses?tenant="+s.tenant, nil)
	if err == nil {
		err = json.Unmarshal(answer, &pauses)
	}
	for _, p := range pauses.Data {
		if _, err := r.ask(http.MethodDelete, "/v1/pauses/"+p.ID, nil); err != nil && statusOf(err) != http.StatusNotFound {
			return err
		}
	}
	return err
}

// recall takes back half of what the controlled subscribers were given since the last time.
func (r *run) recall() {
	taken := recall{tag: fmt.Sprintf("wave-%d-0", r.wave.Add(1)-1), asked: r.now()}
	r.inflict(recallEvents, func() error {
		_, err := r.ask(http.MethodPost, "/v1/recalls", testkit.Object{"tag": taken.tag})
		taken.answered = r.now()
		r.note(func(l *ledger) { l.recalls = append(l.recalls, taken) })
		return err
	})
}
