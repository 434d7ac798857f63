package faulttest

import (
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"example.com/postrider/internal/test/rig"
	"example.com/postrider/signing"
)

const (
	// longestHang is over an impatient endpoint's timeout and under a lease, so a
	// frozen node's requests have closed before another node takes its lanes.
	longestHang = 4 * time.Second
	flapPeriod  = 150 * time.Millisecond
)

// sharedSecret signs for every endpoint.
var sharedSecret = signing.NewSecret()

// subscriber is an endpoint, with the way its receiver behaves.
type subscriber struct {
	endpoint                // once it is created, run.mu guards disabled and deleted
	work      time.Duration // how long each answer takes
	picky     bool          // rejects one event in sixteen
	pullToken string

	settings  rig.EndpointFields // beside those that every endpoint gets
	publicKey signing.PublicKey  // for v2a
	unshape   func(body []byte) (payload []byte)
	door      door
	refused   sync.Map // the events that an endpoint which holds has rejected, each once

	hanging, resetting, flapping atomic.Int32 // faults under way
	pausing                      sync.Mutex   // one pause at a time
	lastArrival                  atomic.Int64

	// unanswered, if set, holds a token for each event with no final answer yet.
	unanswered chan struct{}
	answered   sync.Map
}

// receive serves /NAME/ANYTHING.
func (r *run) receive(w http.ResponseWriter, request *http.Request) {
	name, _, _ := strings.Cut(request.URL.Path[1:], "/")
	found, known := r.subscribers.Load(name)
	body, err := io.ReadAll(request.Body)
	if err != nil || !known { // half a request is no arrival
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	s := found.(*subscriber)
	seen := arrival{
		event: request.Header.Get("Webhook-Id"), endpoint: s.name, opened: r.now(),
		body: digestOf(body), key: digestOf([]byte(request.Header.Get("X-Idempotency-Key"))),
		lacks: r.missingProof(s, request, body),
	}
	if s.unshape != nil {
		seen.body = digestOf(s.unshape(body))
	}
	s.lastArrival.Store(int64(seen.opened))

	work, status := s.work, http.StatusNoContent
	switch {
	case s.hanging.Load() > 0:
		work, status, seen.answer = longestHang, http.StatusGatewayTimeout, failed
	case s.resetting.Load() > 0:
		status, seen.answer = 0, failed
	case s.flapping.Load() > 0 && seen.opened/flapPeriod%2 == 0:
		status, seen.answer = http.StatusServiceUnavailable, failed
	case s.picky && seen.body%16 == 0 && s.rejects(seen.event):
		status, seen.answer = http.StatusBadRequest, rejected
	}
	if !pause(request.Context(), work) {
		status, seen.answer = 0, cancelled
	}
	seen.closed = r.now()
	r.note(func(l *ledger) { l.arrivals = append(l.arrivals, seen) })
	s.returnToken(seen)

	if status == 0 {
		resetConnection(w)
		return
	}
	w.WriteHeader(status)
}

func (s *subscriber) rejects(event string) bool {
	if !s.holds {
		return true
	}
	_, before := s.refused.LoadOrStore(event, nil)
	return !before
}

func (s *subscriber) returnToken(seen arrival) {
	if s.unanswered == nil || !s.doneBy(seen.answer) {
		return
	}
	if _, repeat := s.answered.LoadOrStore(seen.event, nil); !repeat {
		select {
		case <-s.unanswered:
		default: // an event that nobody published, which the checker reports
		}
	}
}

func resetConnection(w http.ResponseWriter) {
	if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
		_ = conn.(*net.TCPConn).SetLinger(0)
		_ = conn.Close()
	}
}
