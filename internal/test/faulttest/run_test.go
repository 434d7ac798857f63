package faulttest

import (
	"context"
	"hash/crc32"
	"io"
	"log"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/postrider/internal/test/rig"
	"example.com/postrider/internal/test/testkit"
)

// stallLimit is how long the backlog may stand still before it counts as
// stranded. It is longer than a lease, and than a breaker's pause in these runs.
const stallLimit = 40 * time.Second

// run is one cluster under load, with its ledger.
type run struct {
	*cluster
	cast
	ctx     context.Context // ends early if the run cannot go on
	abort   context.CancelFunc
	faulty  bool
	started time.Time

	receiver       *httptest.Server
	secureReceiver *httptest.Server // demands a certificate from the authority
	authority      rig.Certificate
	tokens         rig.TokenServer
	tokenServer    *httptest.Server
	producer       *pgxpool.Pool // publishes by SQL
	subscribers    sync.Map      // name → *subscriber
	names          atomic.Int64
	wave           atomic.Int64 // counts the recalls
	loadEnded      atomic.Bool

	mu     sync.Mutex
	ledger ledger
}

// play puts a cluster under load for as long as the script runs, lets it
// settle, and checks the ledger. A nil script is a run without faults.
func play(c *cluster, events int, span time.Duration, script func(*run)) ledger {
	t := c.t
	r := &run{cluster: c, faulty: script != nil, started: time.Now()}
	r.ctx, r.abort = context.WithCancel(t.Context())
	defer r.abort()
	r.receiver = httptest.NewServer(http.HandlerFunc(r.receive))
	defer r.receiver.Close()
	r.authority, r.secureReceiver = rig.NewAuthority("fault test"), httptest.NewUnstartedServer(http.HandlerFunc(r.receive))
	r.secureReceiver.TLS = r.authority.MutualTLS()
	r.secureReceiver.Config.ErrorLog = log.New(io.Discard, "", 0) // a killed node breaks handshakes off
	r.secureReceiver.StartTLS()
	defer r.secureReceiver.Close()
	r.tokens.ExpiresIn, r.tokenServer = 60, httptest.NewServer(&r.tokens)
	defer r.tokenServer.Close()
	r.producer = testkit.Connect(t, c.databaseURL+"&target_session_attrs=read-write")

	r.createCast()
	finishLoad, stopConsumers := r.startLoad(events, span), r.startConsumers()
	if script != nil {
		script(r)
	}
	finishLoad()
	r.reactivate()
	r.settle()
	stopConsumers()
	l := r.closeLedger()
	if r.ctx.Err() != nil {
		t.FailNow()
	}

	r.report(l)
	r.checkStatistics(l)
	if found := check(l); len(found) > 0 {
		t.Errorf("with seed %d the ledger shows:\n%s", *seedFlag, found)
	}
	return l
}

func (r *run) now() time.Duration { return time.Since(r.started) }

// dice gives each use its own stream, so that timing cannot change what a seed means.
func (r *run) dice(use string, n int) *rand.Rand {
	return rand.New(rand.NewPCG(*seedFlag, uint64(crc32.ChecksumIEEE([]byte(use)))<<32|uint64(n)))
}

func (r *run) note(write func(*ledger)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	write(&r.ledger)
}

// must ends the run on an error, from any goroutine.
func (r *run) must(what string, err error) bool {
	if err != nil && r.ctx.Err() == nil {
		r.abort()
		r.t.Errorf("at %s: %s: %v", clock(r.now()), what, err)
	}
	return err == nil
}

// settle waits until nothing is pending or about to be, or the backlog stands still. It only
// reads: anything that woke a lane would hide a lost wake-up.
func (r *run) settle() {
	pool := testkit.Connect(r.t, r.postgres.URL("postgres"))
	last, moved := -1, time.Now()
	for time.Since(moved) < stallLimit && pause(r.ctx, 250*time.Millisecond) {
		var pending int
		err := pool.QueryRow(r.ctx, `
			SELECT (SELECT count(*) FROM postrider.deliveries WHERE status = 'pending') + (SELECT count(*) FROM postrider.outbox)
				+ (SELECT count(*) FROM postrider.deliveries WHERE status = 'dead' AND tenant = $1)`, r.holding.tenant).Scan(&pending)
		if !r.must("count the backlog", err) || pending == 0 {
			return
		}
		if pending != last {
			last, moved = pending, time.Now()
		}
	}
}

func (r *run) closeLedger() (closed ledger) {
	var undelivered []rig.Delivery
	for _, status := range []string{"pending", "dead", "skipped", "discarded"} {
		r.must("list deliveries", r.call(r.ctx, patience, func(ctx context.Context, client *rig.Client) error {
			listed, err := client.Deliveries(ctx, rig.DeliveryFilter{Status: status})
			undelivered = append(undelivered, listed...)
			return err
		}))
	}
	r.note(func(l *ledger) {
		closed = *l
		closed.undelivered = undelivered
		for _, s := range r.subscribers.Range {
			closed.endpoints = append(closed.endpoints, s.(*subscriber).endpoint)
		}
	})
	r.learnIDs(closed.acks)
	return closed
}

func (r *run) report(l ledger) {
	arrived, repeats := map[[2]string]bool{}, 0
	for _, seen := range l.arrivals {
		delivery := [2]string{seen.event, seen.endpoint}
		if arrived[delivery] {
			repeats++
		}
		if seen.answer == accepted {
			arrived[delivery] = true
		}
	}
	r.t.Logf("seed %d, %s: %d faults, %d events acknowledged, %d requests, %d deliveries arrived, %d repeats",
		*seedFlag, r.now().Round(time.Second), len(l.faults), len(l.acks), len(l.arrivals), len(arrived), repeats)
	logCounts(r.t, groupBy(l.faults, func(f fault) string { return string(f.kind) }))
	logCounts(r.t, groupBy(l.undelivered, func(d rig.Delivery) string { return string(d.Status) + " " + d.Reason }))
}

func logCounts[T any](t *testing.T, groups map[string][]T) {
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		t.Logf("%8d %s", len(groups[name]), name)
	}
}
