package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/postrider/internal/test/rig"
)

const eventRoute, batchRoute = "/v1/events", "/v1/events/batch"

// neighbour is one noisy tenant, with the means that its noises share.
type neighbour struct {
	tenant  string
	size    float64 // of its input, where 1 is the plain size
	addr    string
	api     *rig.Client
	db      *pgxpool.Pool
	answers *answers
	serial  atomic.Int64

	receiver           *httptest.Server
	behaviour          behaviour
	requests, answered atomic.Int64

	going   context.Context // ends when the noise is to stop
	inForce atomic.Bool
	heldAt  time.Time
	undone  float64 // the share of its last round, if that was cut short
}

// sized is the one dimension of an input that grows with its size.
func (n *neighbour) sized(plain int) int { return int(math.Ceil(float64(plain) * n.size)) }

// atMost is a dimension that only shrinks, so that ten times the size is not a hundred times the work.
func (n *neighbour) atMost(plain int) int { return min(plain, n.sized(plain)) }

// markInForce is for a noise that lasts. Its round is timed up to the first mark.
func (n *neighbour) markInForce() {
	if !n.inForce.Swap(true) {
		n.heldAt = time.Now()
	}
}

// hold keeps a noise in force until it is stopped.
func (n *neighbour) hold() error {
	n.markInForce()
	<-n.going.Done()
	return nil
}

func (n *neighbour) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	n.requests.Add(1)
	_, _ = io.Copy(io.Discard, request.Body)
	w.WriteHeader(n.behaviour(request.Context(), 0))
	n.answered.Add(1)
}

func (n *neighbour) url(endpoint int) string {
	return fmt.Sprintf("http://%s/%d", n.receiver.Listener.Addr(), endpoint)
}

func plainEndpoint(int) rig.EndpointFields { return rig.EndpointFields{} }

func (n *neighbour) addEndpoints(ctx context.Context, count int, fieldsOf func(endpoint int) rig.EndpointFields) error {
	for i := range count {
		fields := fieldsOf(i)
		fields.Tenant, fields.URL = n.tenant, n.url(i)
		if _, err := n.api.CreateEndpoint(ctx, fields); err != nil {
			return err
		}
	}
	return nil
}

func (n *neighbour) pauseEndpoints(ctx context.Context) error {
	endpoints, err := n.api.Endpoints(ctx, n.tenant)
	for _, e := range endpoints {
		if err := n.api.PatchEndpoint(ctx, e.ID, rig.EndpointFields{State: "paused"}); err != nil {
			return err
		}
	}
	return err
}

func (n *neighbour) note(call string, status int, content []byte, err error) {
	n.answers.add(call + " " + describeAnswer(status, content, err))
}

func (n *neighbour) notePage(call string, err error) { n.note(call, http.StatusOK, nil, err) }

// post notes the answer, and reports whether it was a 2xx.
func (n *neighbour) post(ctx context.Context, call, path string, body []byte) bool {
	status, content, err := n.api.Call(ctx, http.MethodPost, path, body)
	n.note(call, status, content, err)
	return err == nil
}

// eventType is the tenant's own, since a type's schema holds for every tenant.
func (n *neighbour) eventType() string { return n.tenant + ".made" }

// opening is a new event as far as its payload.
func (n *neighbour) opening() string {
	return fmt.Sprintf(`{"tenant":%q,"type":%q,"idempotency_key":"http-%d","payload":`, n.tenant, n.eventType(), n.serial.Add(1))
}

func (n *neighbour) event(payload string) []byte { return []byte(n.opening() + payload + "}") }

// text is a payload that compresses well.
func text(size int) string { return `"` + strings.Repeat("a", size-2) + `"` }

func (n *neighbour) tinyBatch(count int) []byte {
	events := make([][]byte, count)
	for i := range events {
		events[i] = n.event("{}")
	}
	return fmt.Appendf(nil, `{"events":[%s]}`, bytes.Join(events, []byte(",")))
}

// gzippedBatchOf returns a maker of batches of new events. A gzip stream may
// have many members, so the payload is compressed once, not on the measured cores.
func (n *neighbour) gzippedBatchOf(count int, payload string) func() []byte {
	var mu sync.Mutex
	writer := gzip.NewWriter(nil)
	member := func(content string) []byte {
		var packed bytes.Buffer
		writer.Reset(&packed)
		_, _ = io.WriteString(writer, content) // a buffer never fails
		_ = writer.Close()
		return packed.Bytes()
	}
	packed := member(payload)
	writer, _ = gzip.NewWriterLevel(nil, gzip.NoCompression)
	return func() (body []byte) {
		mu.Lock()
		defer mu.Unlock()
		before := `{"events":[`
		for range count {
			body = append(append(body, member(before+n.opening())...), packed...)
			before = "},"
		}
		return append(body, member("}]}")...)
	}
}

// fill gives the tenant a history of about so many events, before anything is measured.
func (n *neighbour) fill(ctx context.Context, count int, payload string) error {
	step := min(count, 100)
	batch := n.gzippedBatchOf(step, payload)
	for range count / step {
		_, content, err := n.api.Call(ctx, http.MethodPost, batchRoute, batch())
		if err != nil {
			return err
		}
		if !bytes.HasPrefix(content, []byte(`{"failed":0,`)) {
			return fmt.Errorf("events of a batch failed: %.500s", content)
		}
	}
	return nil
}

// publishBothWays is a round of one event by SQL and eight at once by HTTP.
func (n *neighbour) publishBothWays(payload string) round {
	return func(ctx context.Context) (err error) {
		var committing sync.WaitGroup
		committing.Go(func() { err = n.publishBySQL(ctx, 1, payload) })
		atOnce(8, func() { n.post(ctx, "event", eventRoute, n.event(payload)) })
		committing.Wait()
		return err
	}
}

// publishBySQL commits the events together, and waits until they have left the
// outbox. Once some have, and the noise is stopped, the rest are withdrawn.
func (n *neighbour) publishBySQL(ctx context.Context, count int, payload string) error {
	_, err := n.db.Exec(ctx, `SELECT postrider.publish($1, $2, $3, 'sql-' || gen_random_uuid()) FROM generate_series(1, $4::int)`,
		n.tenant, n.eventType(), payload, count)
	if err != nil {
		return err
	}
	n.answers.add("SQL committed")
	n.inForce.Store(true)
	for started := time.Now(); time.Since(started) < patience; time.Sleep(100 * time.Millisecond) {
		var left int
		if err := n.db.QueryRow(ctx, `SELECT count(*) FROM postrider.outbox WHERE tenant = $1`, n.tenant).Scan(&left); err != nil || left == 0 {
			return err
		}
		if left < count && n.going.Err() != nil {
			return n.withdraw(ctx, count)
		}
	}
	return errors.New("its rows stay in the outbox")
}

// withdraw empties the tenant's part of the outbox, and notes how much of the round that leaves undone.
func (n *neighbour) withdraw(ctx context.Context, published int) error {
	withdrawn, err := n.db.Exec(ctx, `DELETE FROM postrider.outbox WHERE tenant = $1`, n.tenant)
	n.undone = float64(withdrawn.RowsAffected()) / float64(published)
	return err
}

// burst is a round of so many calls at once, which is in force as soon as it begins.
func (n *neighbour) burst(count int, call func(context.Context)) round {
	return func(ctx context.Context) error {
		n.inForce.Store(true)
		atOnce(count, func() { call(ctx) })
		return nil
	}
}

func atOnce(count int, do func()) {
	var group sync.WaitGroup
	for range count {
		group.Go(do)
	}
	group.Wait()
}
