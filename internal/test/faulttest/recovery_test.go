package faulttest

import (
	"errors"
	"slices"
	"time"
)

const (
	sampleFaults = 3
	sampleSpan   = 18 * time.Second
)

// timeRecoveries prints how long delivery stops after a kill, and after a
// Postgres restart, each with no other fault under way.
func (r *run) timeRecoveries(samples int) {
	for range samples {
		r.awaitServed(r.now())
		r.terminate(allRoles) // hands every lane to the other worker
		r.awaitServed(r.now())

		killed := r.now()
		r.kill(workerOnly, time.Second) // by when all that it sent has come in
		served := r.awaitServed(r.now())
		r.t.Logf("kill -9 of a worker: its endpoints were all served again after %s", clock(served-killed))

		pause(r.ctx, time.Second)
		r.crashPostgres(2 * time.Second)
		restarted := r.now()
		served = r.awaitServed(restarted)
		r.t.Logf("Postgres restart: every endpoint was served again %s after it accepted connections", clock(served-restarted))
	}
}

// awaitServed returns the time by which each endpoint with constant traffic and
// a sound receiver has had a request after since.
func (r *run) awaitServed(since time.Duration) time.Duration {
	watched := slices.Concat(r.steady, r.narrow)
	waiting := func(s *subscriber) bool { return time.Duration(s.lastArrival.Load()) <= since }
	for slices.ContainsFunc(watched, waiting) && pause(r.ctx, 5*time.Millisecond) {
		if r.now() > since+patience {
			r.must("wait for delivery to resume", errors.New("some endpoints got no request"))
		}
	}
	return r.now()
}
