package main

import (
	"cmp"
	"context"
	"sync"
	"time"
)

// ledger is the benchmark's own record of what was published and what arrived.
// Event n belongs to tenant n mod tenants, and is owed to each of that tenant's
// fanOut endpoints, which are numbered from tenant × fanOut.
type ledger struct {
	tenants, fanOut int
	epoch           time.Time
	complete        chan struct{} // closed when nothing more is owed

	mu sync.Mutex
	// Times count from the epoch, and 0 means "not yet".
	publishedAt []time.Duration // by event
	arrivedAt   []time.Duration // by delivery
	arrived     int
	duplicates  int
	wrong       int
}

func newLedger(events, tenants, fanOut int) *ledger {
	return &ledger{
		tenants:     tenants,
		fanOut:      fanOut,
		epoch:       time.Now().Add(-time.Nanosecond),
		complete:    make(chan struct{}),
		publishedAt: make([]time.Duration, events),
		arrivedAt:   make([]time.Duration, events*fanOut),
	}
}

// publish is called before the request, since the arrival may beat the answer.
func (l *ledger) publish(event int, at time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.publishedAt[event] = at.Sub(l.epoch)
}

// arrive records a request that the receiver accepted.
func (l *ledger) arrive(event, endpoint int, at time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	published := event >= 0 && event < len(l.publishedAt) && l.publishedAt[event] != 0
	if !published || endpoint < 0 || endpoint/l.fanOut != event%l.tenants {
		l.wrong++
		return
	}
	delivery := event*l.fanOut + endpoint%l.fanOut
	if l.arrivedAt[delivery] != 0 {
		l.duplicates++
		return
	}
	l.arrivedAt[delivery] = at.Sub(l.epoch)
	if l.arrived++; l.arrived == len(l.arrivedAt) {
		close(l.complete)
	}
}

// reject records a request that was not what had been published.
func (l *ledger) reject() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.wrong++
}

func (l *ledger) arrivals() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.arrived
}

// latency is how long an event took to its first endpoint, or has taken so far.
func (l *ledger) latency(event int) (took time.Duration, arrived bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	at := l.arrivedAt[event*l.fanOut]
	return cmp.Or(at, time.Since(l.epoch)) - l.publishedAt[event], at != 0
}

// await returns when everything has arrived, or when a whole span of patience
// has brought nothing new. What is missing then counts as lost.
func (l *ledger) await(ctx context.Context, patience time.Duration) error {
	for before := -1; ; {
		arrived := l.arrivals()
		if arrived == before {
			return nil
		}
		before = arrived
		select {
		case <-l.complete:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(patience):
		}
	}
}

// overtaken counts the events that arrived after the next of their key, where keys are dealt to one endpoint in turn.
func (l *ledger) overtaken(keys int) (count int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for event := keys; keys > 0 && event < len(l.arrivedAt); event++ {
		if l.arrivedAt[event] < l.arrivedAt[event-keys] {
			count++
		}
	}
	return count
}

// tally is a ledger added up.
type tally struct {
	arrived, lost, duplicates int
	// wrong counts altered, badly signed, misdirected and unpublished arrivals.
	wrong int
	// latencies run from publish to first arrival.
	latencies                 []time.Duration
	firstPublish, lastArrival time.Time
}

func (l *ledger) tally() tally {
	l.mu.Lock()
	defer l.mu.Unlock()
	t := tally{arrived: l.arrived, lost: len(l.arrivedAt) - l.arrived, duplicates: l.duplicates, wrong: l.wrong}
	var first, last time.Duration
	for _, at := range l.publishedAt {
		if at != 0 && (first == 0 || at < first) {
			first = at
		}
	}
	for delivery, at := range l.arrivedAt {
		if at != 0 {
			t.latencies = append(t.latencies, at-l.publishedAt[delivery/l.fanOut])
			last = max(last, at)
		}
	}
	t.firstPublish, t.lastArrival = l.epoch.Add(first), l.epoch.Add(last)
	return t
}

// intact allows duplicates, because delivery is at least once.
func (t tally) intact() bool { return t.lost == 0 && t.wrong == 0 }

// perSecond is arrivals a second, from the first publish to the last arrival.
func (t tally) perSecond() float64 {
	if t.arrived == 0 {
		return 0
	}
	return float64(t.arrived) / t.lastArrival.Sub(t.firstPublish).Seconds()
}
