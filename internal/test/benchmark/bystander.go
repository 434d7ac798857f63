package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/postrider/internal/test/rig"
)

const (
	quietTenant, quietType = "quiet", "invoice.paid"
	// A cycle is ten events by HTTP, one by SQL and one read of the API, five times a second.
	cycleEvents = 11
	cycleLength = time.Second / 5
)

// bystander is the quiet tenant. It has connections of its own, and in the benchmark never repeats a call.
type bystander struct {
	api      *rig.Client
	db       *pgxpool.Pool
	receiver *httptest.Server
	endpoint string
	payloads payloads
	ledger   *ledger

	calls    sync.WaitGroup
	open     atomic.Int64 // calls
	refusals answers      // every call that did not succeed
	repeats  bool         // a call that got no answer, as producers are told to
	next     int          // event
	accepted []atomic.Bool

	failNext atomic.Bool
	failed   atomic.Int64 // the event that was answered 500, or -1
	tests    atomic.Int64 // that have arrived
}

// stretch is a span of the quiet tenant's events, and the reads that were made beside them.
type stretch struct {
	first, end int
	reads      []time.Duration
}

func cyclesIn(length time.Duration) int { return max(1, int(length/cycleLength)) }

func bySQL(event int) bool { return event%cycleEvents == cycleEvents-1 }

func newBystander(api *rig.Client, db *pgxpool.Pool, cycles int) *bystander {
	events := cycles * cycleEvents
	q := &bystander{
		api: api, db: db, payloads: newPayloads(usualPayloadSize),
		ledger: newLedger(events, 1, 1), accepted: make([]atomic.Bool, events),
	}
	q.failed.Store(-1)
	q.receiver = httptest.NewServer(q)
	return q
}

func (q *bystander) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	body, err := io.ReadAll(request.Body)
	event, published := q.payloads.recognise(body)
	switch {
	case err != nil:
		return
	case !published:
		q.tests.Add(1)
	case q.failNext.Swap(false):
		q.failed.Store(int64(event))
		w.WriteHeader(http.StatusInternalServerError)
		return
	default:
		q.ledger.arrive(event, 0, time.Now())
	}
	w.WriteHeader(http.StatusNoContent)
}

// work makes so many cycles of calls at fixed times, however the earlier ones fare.
// It does not wait for the answers, and a stretch is complete only when they have come.
func (q *bystander) work(ctx context.Context, cycles int) stretch {
	s := stretch{first: q.next, reads: make([]time.Duration, cycles)}
	start := time.Now()
	for i := range cycles * cycleEvents {
		if sleep(ctx, time.Until(start.Add(time.Duration(i)*cycleLength/cycleEvents))) != nil {
			break
		}
		event, due := q.next, time.Now()
		q.next++
		q.ledger.publish(event, due)
		q.call(ctx, func() error { return q.publish(ctx, event) })
		if i%cycleEvents == 0 {
			q.call(ctx, func() error {
				_, _, err := q.api.Call(ctx, http.MethodGet, "/v1/deliveries?limit=10&tenant="+quietTenant, nil)
				s.reads[i/cycleEvents] = time.Since(due)
				return err
			})
		}
	}
	s.end = q.next
	return s
}

func (q *bystander) call(ctx context.Context, do func() error) {
	q.open.Add(1)
	q.calls.Go(func() {
		defer q.open.Add(-1)
		err := do()
		for q.repeats && describeAnswer(0, nil, err) == noAnswer && sleep(ctx, cycleLength) == nil {
			err = do()
		}
		if err != nil {
			q.refusals.add(describeAnswer(0, nil, err))
		}
	})
}

func (q *bystander) publish(ctx context.Context, event int) (err error) {
	key, payload := "event-"+strconv.Itoa(event), q.payloads.appendTo(nil, event)
	if bySQL(event) {
		_, err = q.db.Exec(ctx, `SELECT postrider.publish($1, $2, $3, $4)`, quietTenant, quietType, string(payload), key)
	} else {
		_, err = q.api.Publish(ctx, rig.Event{Tenant: quietTenant, Type: quietType, IdempotencyKey: key, Payload: payload})
	}
	q.accepted[event].Store(err == nil)
	return err
}

// lost counts the events that were accepted and have not arrived.
func (q *bystander) lost() (count int) {
	for event := range q.accepted {
		if _, arrived := q.ledger.latency(event); !arrived && q.accepted[event].Load() {
			count++
		}
	}
	return count
}

// awaitServed waits until every call is answered, every event has arrived, and every outcome is stored.
func (q *bystander) awaitServed(ctx context.Context) error {
	if !poll(ctx, func() bool { return q.open.Load() == 0 && q.lost() == 0 }) {
		return errors.New("the quiet tenant's events had not all arrived")
	}
	stored := poll(ctx, func() (none bool) {
		err := q.db.QueryRow(ctx, `SELECT count(*) = 0 FROM postrider.deliveries WHERE tenant = $1 AND status <> 'delivered'`, quietTenant).Scan(&none)
		return err == nil && none
	})
	if !stored {
		return errors.New("the quiet tenant's outcomes were not all stored")
	}
	return nil
}

// spentAttempts counts the stored attempts that failed through no fault of the receiver.
func (q *bystander) spentAttempts(ctx context.Context) (count int, err error) {
	err = q.db.QueryRow(ctx, `
		SELECT count(*) FROM postrider.deliveries JOIN postrider.attempts ON delivery_id = deliveries.id
		WHERE tenant = $1 AND attempts.status_code IS NULL`, quietTenant).Scan(&count)
	return count, err
}

// p99 runs from publish to arrival. It leaves out the event that the receiver
// failed on purpose, and counts one that has not arrived as arriving now.
func (q *bystander) p99(sql bool, stretches ...stretch) time.Duration {
	var latencies []time.Duration
	for _, s := range stretches {
		for event := s.first; event < s.end; event++ {
			if took, _ := q.ledger.latency(event); bySQL(event) == sql && q.accepted[event].Load() && int64(event) != q.failed.Load() {
				latencies = append(latencies, took)
			}
		}
	}
	return percentile(latencies, 99)
}

// failOnceAndTest answers one request with 500, and then wants a test event. The retry is owed like any event.
func (q *bystander) failOnceAndTest(ctx context.Context) error {
	q.failNext.Store(true)
	if !poll(ctx, func() bool { return q.failed.Load() >= 0 }) {
		return errors.New("the quiet tenant got no request")
	}
	if _, _, err := q.api.Call(ctx, http.MethodPost, "/v1/endpoints/"+q.endpoint+"/test", nil); err != nil {
		return err
	}
	if !poll(ctx, func() bool { return q.tests.Load() > 0 }) {
		return errors.New("the quiet tenant's test event had not arrived")
	}
	return nil
}

// finishRun resends what has been delivered, and waits for that run to be done.
func (q *bystander) finishRun(ctx context.Context) error {
	var run struct{ ID, State string }
	read := func(method, path string, body []byte) error {
		_, content, err := q.api.Call(ctx, method, path, body)
		if err != nil {
			return err
		}
		return json.Unmarshal(content, &run)
	}
	if err := read(http.MethodPost, "/v1/resends", []byte(`{"tenant":"`+quietTenant+`","status":"delivered"}`)); err != nil {
		return err
	}
	if !poll(ctx, func() bool { return read(http.MethodGet, "/v1/resends/"+run.ID, nil) == nil && run.State == "done" }) {
		return errors.New("the quiet tenant's run had not finished")
	}
	return nil
}

// hangUp has the receiver close each connection after its answer, so that every delivery needs a new file.
func (q *bystander) hangUp(context.Context) error {
	q.receiver.Config.SetKeepAlivesEnabled(false)
	return nil
}
