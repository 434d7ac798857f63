package faulttest

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/test/rig"
)

// Each fault returns once its damage is undone.

// freezeTime leaves another node time to take the lanes over after the 10 s lease.
const freezeTime = 13 * time.Second

// inflict enters a fault in the ledger for as long as do takes.
func (r *run) inflict(k kind, do func() error) {
	began := r.now()
	r.must(string(k), do())
	r.note(func(l *ledger) { l.faults = append(l.faults, fault{k, began, r.now()}) })
}

// takeOut has the node to itself, and keeps new calls away from it meanwhile.
// Calls under way meet the fault.
func (r *run) takeOut(at int, do func(*place)) {
	p := r.places[at]
	p.busy.Lock()
	defer p.busy.Unlock()
	if r.ctx.Err() == nil {
		r.wantAlive(p)
		p.serving.Store(nil)
		do(p)
	}
}

func (r *run) kill(at int, down time.Duration) {
	k := killWorker
	if at == apiOnly {
		k = killAPI
	}
	r.takeOut(at, func(p *place) {
		r.inflict(k, func() error { p.node.Kill(); return nil })
		pause(r.ctx, down)
		r.must("start a node", p.start(r.ctx))
	})
}

func (r *run) terminate(at int) {
	r.takeOut(at, func(p *place) {
		ctx, cancel := context.WithTimeout(r.ctx, patience)
		defer cancel()
		r.inflict(terminate, func() error { return p.node.Stop(ctx) })
		r.must("start a node", p.start(r.ctx))
	})
}

func (r *run) freeze(at int) {
	r.takeOut(at, func(p *place) {
		r.inflict(freeze, func() error {
			err := p.node.Signal(syscall.SIGSTOP)
			pause(r.ctx, freezeTime)
			return err
		})
		r.must("wake a node", p.node.Signal(syscall.SIGCONT))
		p.serving.Store(p.node.Client)
	})
}

func (r *run) crashPostgres(down time.Duration) {
	r.postgresMu.Lock()
	defer r.postgresMu.Unlock()
	r.inflict(crashPostgres, func() error {
		if err := r.postgres.Crash(); err != nil {
			return err
		}
		pause(r.ctx, down)
		return r.postgres.Restart(r.ctx)
	})
}

// failOver can be done once. The nodes' URL lists both servers.
func (r *run) failOver() {
	r.postgresMu.Lock()
	defer r.postgresMu.Unlock()
	r.inflict(failOver, func() error {
		if err := r.postgres.Crash(); err != nil {
			return err
		}
		r.postgres = r.standby
		return r.execute(`SELECT pg_promote()`)
	})
}

func (r *run) execute(sql string, args ...any) error {
	conn, err := pgx.Connect(r.ctx, r.postgres.URL("postgres"))
	if err != nil {
		return err
	}
	defer conn.Close(r.ctx)
	_, err = conn.Exec(r.ctx, sql, args...)
	return err
}

// cutConnections ends the sessions of the nodes whose names are LIKE the pattern.
func (r *run) cutConnections(pattern string) {
	r.postgresMu.Lock()
	defer r.postgresMu.Unlock()
	r.inflict(cutConnections, func() error {
		return r.execute(`SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name LIKE $1`, pattern)
	})
}

// edits are changes to an endpoint. Each is undone after a while.
var edits = []rig.EndpointFields{{State: "paused"}, {State: "disabled"}, {MaxConcurrency: 1}, {Ordered: new(true)}}

// edit also moves the endpoint to a new URL.
func (r *run) edit(s *subscriber, change rig.EndpointFields, lasts time.Duration) {
	r.note(func(*ledger) { s.disabled = s.disabled || change.State == "disabled" })
	change.URL = fmt.Sprintf("%s/%s/%d", r.receiver.URL, s.name, r.names.Add(1))
	r.inflict(editEndpoint, func() error {
		if err := r.patch(s, change); err != nil {
			return err
		}
		pause(r.ctx, lasts)
		return r.restore(s)
	})
}

func (r *run) restore(s *subscriber) error {
	return r.patch(s, rig.EndpointFields{State: "active", MaxConcurrency: s.limit, Ordered: new(s.ordered)})
}

func (r *run) patch(s *subscriber, change rig.EndpointFields) error {
	return r.call(r.ctx, callTimeout, func(ctx context.Context, client *rig.Client) error {
		return client.PatchEndpoint(ctx, s.id, change)
	})
}

// reactivate undoes a pause that a frozen node applied on waking, long after
// the caller had given up on it.
func (r *run) reactivate() {
	for _, s := range r.controlled {
		r.must("end the pauses", r.resume(s))
	}
	for _, s := range append([]*subscriber{r.orderedAndTroubled()}, r.edited...) {
		r.must("reactivate an endpoint", r.call(r.ctx, callTimeout, func(ctx context.Context, client *rig.Client) error {
			found, err := client.Endpoint(ctx, s.id)
			if err != nil || found.State == "active" {
				return err
			}
			return r.restore(s)
		}))
	}
}

func (c *cast) orderedAndTroubled() *subscriber { return c.narrow[0] }

// delete replaces the endpoint only afterwards, so that publishes race the deletion.
func (r *run) delete(doomed *atomic.Pointer[subscriber]) {
	s := doomed.Load()
	r.note(func(*ledger) { s.deleted = true })
	r.inflict(deleteEndpoint, func() error {
		err := r.call(r.ctx, callTimeout, func(ctx context.Context, client *rig.Client) error {
			return client.DeleteEndpoint(ctx, s.id)
		})
		if statusOf(err) == http.StatusNotFound { // an earlier try got through
			return nil
		}
		return err
	})
	doomed.Store(r.createDoomed())
}

func (r *run) misbehave(s *subscriber, k kind, lasts time.Duration) {
	count := map[kind]*atomic.Int32{hang: &s.hanging, reset: &s.resetting, flap: &s.flapping}[k]
	r.inflict(k, func() error {
		count.Add(1)
		defer count.Add(-1)
		pause(r.ctx, lasts)
		return nil
	})
}
