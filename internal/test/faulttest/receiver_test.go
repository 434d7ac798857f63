package faulttest

import (
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// longestHang is over an impatient endpoint's timeout and under a lease, so a
	// frozen node's requests have closed before another node takes its lanes.
	longestHang = 4 * time.Second
	flapPeriod  = 150 * time.Millisecond
)

// subscriber is an endpoint, with the way its receiver behaves.
type subscriber struct {
	endpoint                // once it is created, run.mu guards disabled and deleted
	work      time.Duration // how long each answer takes
	picky     bool          // rejects one event in sixteen
	pullToken string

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
	case s.picky && seen.body%16 == 0:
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

func (s *subscriber) returnToken(seen arrival) {
	if s.unanswered == nil || !seen.answer.final() {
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
