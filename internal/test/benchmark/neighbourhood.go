package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http/httptest"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/postrider/internal/test/rig"
)

// betweenRounds keeps a noise that is refused at once from being a flood of calls.
const betweenRounds = 250 * time.Millisecond

// longestBuildUp is how long past its stretch a noise may take to come into force.
const longestBuildUp = 2 * patience

// trial says which noise is made, and how.
type trial struct {
	noise
	tenants int
	size    float64
	// calm and noisy are the lengths of the two stretches. Once it is in force,
	// the noise goes on for up to grace more, until the quiet tenant has been served.
	calm, noisy, grace time.Duration
}

// neighbourhood is a new node with the quiet tenant and the noisy ones, prepared and still silent.
type neighbourhood struct {
	trial
	node       *rig.Node
	guard      *memoryGuard
	quiet      *bystander
	neighbours []*neighbour
	rounds     []round
	answers    answers // to the noisy tenants
}

// inNeighbourhood gives use a context that ends if the node does.
func (b *bench) inNeighbourhood(ctx context.Context, t trial, use func(context.Context, *neighbourhood) error) (err error) {
	options, err := b.onNewDatabase(ctx, product)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, b.drop(ctx, b.database)) }()
	options.Settings, options.MaxFiles = append(options.Settings, t.settings...), t.maxFiles
	node, err := rig.Start(ctx, options)
	if err != nil {
		return err
	}
	defer node.Kill()
	alive, died := context.WithCancel(ctx)
	defer died()
	h := &neighbourhood{trial: t, node: node, guard: guardMemory(node, died)}

	var pools [2]*pgxpool.Pool
	for i := range pools {
		config, err := pgxpool.ParseConfig(options.DatabaseURL)
		if err != nil {
			return err
		}
		config.MaxConns = maxNoisy // each may hold a transaction open
		if pools[i], err = pgxpool.NewWithConfig(ctx, config); err != nil {
			return err
		}
		defer pools[i].Close()
	}
	defer h.close()
	if err := h.prepare(alive, pools[0], pools[1]); err != nil {
		return fmt.Errorf("prepare: %w\nThe end of the node's log:\n%s", err, node.LogTail())
	}
	return use(alive, h)
}

func (h *neighbourhood) newClient() *rig.Client {
	return rig.NewClient("http://"+h.node.Addr, rig.AdminKey)
}

func (h *neighbourhood) prepare(ctx context.Context, quietDB, noisyDB *pgxpool.Pool) error {
	// The warm-up is as long as a quarter of the calm, and one cycle follows the build-up.
	h.quiet = newBystander(h.newClient(), quietDB, cyclesIn(h.calm/4)+cyclesIn(h.calm)+cyclesIn(h.noisy)+cyclesIn(longestBuildUp)+1)
	endpoint, err := h.quiet.api.CreateEndpoint(ctx, rig.EndpointFields{Tenant: quietTenant, URL: h.quiet.receiver.URL})
	if err != nil {
		return err
	}
	h.quiet.endpoint = endpoint.ID
	for i := range max(h.tenants, h.minTenants) {
		n := &neighbour{
			tenant: fmt.Sprintf("noisy%d", i), size: h.size, addr: h.node.Addr,
			api: h.newClient(), db: noisyDB, answers: &h.answers, behaviour: answerAtOnce,
		}
		// The receiver has its address at once, and serves when the noise has chosen its behaviour.
		n.receiver = httptest.NewUnstartedServer(n)
		h.neighbours = append(h.neighbours, n)
		round, err := h.noise.prepare(ctx, n)
		n.receiver.Start()
		if err != nil {
			return err
		}
		h.rounds = append(h.rounds, round)
	}
	return nil
}

func (h *neighbourhood) close() {
	_ = h.quiet.receiver.Config.Close()
	h.quiet.api.Close()
	for _, n := range h.neighbours {
		_ = n.receiver.Config.Close()
		n.api.Close()
	}
}

// measureCalm warms up first, so that opening connections is not the calm p99, which would loosen the target.
func (h *neighbourhood) measureCalm(ctx context.Context) (stretch, error) {
	h.quiet.work(ctx, cyclesIn(h.calm/4))
	calm := h.quiet.work(ctx, cyclesIn(h.calm))
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return calm, h.quiet.awaitServed(ctx)
}

// disturbance is what came of a noisy stretch.
type disturbance struct {
	stretches []stretch
	// roundTimes run until a round was answered, or held its noise in
	// force. One that was cut short counts as if it had kept its pace.
	roundTimes []time.Duration
	// unserved is what the quiet tenant still waited for when the noise was
	// stopped, and unended is why the noise could not be made or ended.
	unserved, unended error
}

// disturb makes the noise beside the quiet tenant. It returns when the noise's
// calls are answered or given up, and its rows have left the outbox or been withdrawn.
func (h *neighbourhood) disturb(ctx context.Context) (d disturbance) {
	going, stop := context.WithCancel(ctx)
	defer stop()
	var mu sync.Mutex
	var noisy sync.WaitGroup
	for i, n := range h.neighbours {
		n.going = going
		noisy.Go(func() {
			times, err := n.repeat(ctx, h.rounds[i])
			mu.Lock()
			defer mu.Unlock()
			d.roundTimes, d.unended = append(d.roundTimes, times...), cmp.Or(d.unended, err)
		})
	}

	inForce := func() bool {
		return !slices.ContainsFunc(h.neighbours, func(n *neighbour) bool { return !n.inForce.Load() })
	}
	probed := make(chan error, 1)
	go func() {
		switch {
		case !poll(going, inForce):
			probed <- errors.New("the noise was not yet in force")
		case h.probe != nil:
			probed <- h.probe(h.quiet, going)
		default:
			probed <- nil
		}
	}()
	d.stretches = append(d.stretches, h.quiet.work(ctx, cyclesIn(h.noisy)))
	// However short the stretch, the quiet tenant works on until a cycle has met the noise in force.
	for left := cyclesIn(longestBuildUp); left > 0 && !inForce() && ctx.Err() == nil; left-- {
		next := time.Now().Add(cycleLength)
		d.stretches = append(d.stretches, h.quiet.work(ctx, 1))
		_ = sleep(ctx, time.Until(next))
	}
	defer time.AfterFunc(h.grace, stop).Stop()
	d.stretches = append(d.stretches, h.quiet.work(ctx, 1))
	d.unserved = cmp.Or(<-probed, h.quiet.awaitServed(going))
	stop()
	noisy.Wait()
	return d
}

// repeat makes rounds until the noise is stopped.
func (n *neighbour) repeat(ctx context.Context, makeRound round) (times []time.Duration, err error) {
	for again := true; again && err == nil; again = sleep(n.going, betweenRounds) == nil {
		start := time.Now()
		err = makeRound(ctx)
		if took := cmp.Or(n.heldAt, time.Now()).Sub(start); n.undone < 1 {
			times = append(times, time.Duration(float64(took)/(1-n.undone)))
		}
	}
	return times, err
}

// pause ends the noise, since work that was accepted is not noise.
func (h *neighbourhood) pause(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 2*patience)
	defer cancel()
	for _, n := range h.neighbours {
		if err := n.pauseEndpoints(ctx); err != nil {
			return fmt.Errorf("pause its endpoints: %w", err)
		}
	}
	return nil
}
