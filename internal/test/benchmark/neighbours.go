package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"
)

const (
	maxNoisy      = 20
	maxPeak       = 512_000_000
	maxTimeToIdle = 5 * time.Second
)

// allowedBeside is the target for the quiet tenant's p99.
func allowedBeside(noisyTenants int, calm time.Duration) time.Duration {
	if noisyTenants > 1 {
		return 2 * time.Second
	}
	return 10*calm + 250*time.Millisecond
}

// p99s are the quiet tenant's, by one way of publishing.
type p99s struct{ calm, noisy time.Duration }

// trialResult is what came of one noise on one node.
type trialResult struct {
	trial
	disturbance
	http, sql         p99s
	slowestRead       time.Duration
	refusals, answers *answers
	lost, spent       int
	peak              int64
	survived, idle    bool
	timeToIdle        time.Duration
}

// neighbours measures a quiet tenant beside each noise, each time on a new node and database.
func (b *bench) neighbours(ctx context.Context) error {
	t := trial{calm: time.Duration(b.scaled(4000)) * time.Millisecond, noisy: time.Duration(b.scaled(8000)) * time.Millisecond, grace: 5 * time.Second}
	b.printf("\nNeighbours: a quiet tenant publishes 50 events a second by HTTP and 5 by SQL, open loop, for %s of calm and %s of noise\n", t.calm, t.noisy)
	b.printf("The node's resident memory is read every %s, and the node is killed once that passes 1 GiB.\n", guardEvery)
	var results []trialResult
	for _, t.noise = range noises {
		if !slices.Contains(b.Noises, t.name) {
			continue
		}
		for _, t.tenants = range b.Noisy {
			for _, t.size = range slices.Compact([]float64{1, float64(b.Times)}) {
				b.printf("  %s\n", t.title())
				r := trialResult{trial: t}
				if err := b.inNeighbourhood(ctx, t, r.measure); err != nil {
					return fmt.Errorf("%s: %w", t.title(), err)
				}
				results = append(results, r)
			}
		}
	}
	b.reportNeighbours(results)
	if b.Times > 1 {
		b.reportGrowth(results)
	}
	return nil
}

func (t trial) title() string {
	title := fmt.Sprintf("%s, %d noisy", t.name, max(t.tenants, t.minTenants))
	if t.size != 1 {
		title += fmt.Sprintf(", size x%g", t.size)
	}
	return title
}

func (r *trialResult) measure(ctx context.Context, h *neighbourhood) error {
	q := h.quiet
	calm, err := h.measureCalm(ctx)
	if err != nil {
		return fmt.Errorf("before the noise: %w", err)
	}
	r.disturbance = h.disturb(ctx)
	if r.unended = cmp.Or(r.unended, h.pause(ctx)); r.unended == nil {
		r.timeToIdle, r.idle = timeToIdle(ctx, h.node, 2*maxTimeToIdle)
	}
	late, cancel := context.WithTimeout(ctx, patience/3)
	defer cancel()
	_ = q.awaitServed(late) // what is still missing counts as lost
	r.survived = !isClosed(h.node.Exited())
	h.node.Kill() // which ends the calls that are still open
	q.calls.Wait()

	r.http = p99s{q.p99(false, calm), q.p99(false, r.stretches...)}
	r.sql = p99s{q.p99(true, calm), q.p99(true, r.stretches...)}
	for _, s := range r.stretches {
		r.slowestRead = max(r.slowestRead, slices.Max(s.reads))
	}
	r.refusals, r.answers, r.lost, r.peak = &q.refusals, &h.answers, q.lost(), h.guard.peak.Load()
	r.spent, err = q.spentAttempts(context.WithoutCancel(ctx))
	return err
}

func (b *bench) reportNeighbours(results []trialResult) {
	rows := []string{"noise\tHTTP p99: calm\tnoisy\tSQL p99: calm\tnoisy\tslowest read\t429\t5xx\tbroken\tlost\tpeak RSS\tidle after\tthe noisy were answered"}
	for _, r := range results {
		idle := "never"
		if !r.survived {
			idle = "died"
		} else if r.idle {
			idle = fmt.Sprintf("%.1f s", r.timeToIdle.Seconds())
		}
		rows = append(rows, fmt.Sprintf("%s\t%s\t%s\t%s\t%s\t%s\t%d\t%d\t%d\t%d\t%s\t%s\t%s", r.title(),
			millis(r.http.calm), millis(r.http.noisy), millis(r.sql.calm), millis(r.sql.noisy), millis(r.slowestRead),
			r.refusals.matching("^429"), r.refusals.matching("^5"), r.refusals.matching(noAnswer), r.lost, megabytes(r.peak), idle, r.answers))
	}
	b.table(rows)
	for _, r := range results {
		b.check(r.survived, "%s: the node survives under the cap", r.title())
		if r.size == 1 && r.survived {
			b.checkTrial(r)
		}
	}
}

func (b *bench) checkTrial(r trialResult) {
	title := r.title()
	b.check(r.refusals.total()+r.lost+r.spent == 0, "%s: the quiet tenant has no failed call (%s), lost event (%d) or wasted attempt (%d)",
		title, cmp.Or(r.refusals.String(), "0"), r.lost, r.spent)
	b.check(r.unserved == nil, "%s: it is served while the noise goes on%s", title, because(r.unserved))
	byHTTP, bySQL := allowedBeside(r.tenants, r.http.calm), allowedBeside(r.tenants, r.sql.calm)
	b.check(r.http.noisy <= byHTTP && r.sql.noisy <= bySQL, "%s: p99 is within %s by HTTP and %s by SQL", title, millis(byHTTP), millis(bySQL))
	b.check(r.peak > 0 && r.peak < maxPeak, "%s: the node peaks under %s", title, megabytes(maxPeak))
	b.check(r.idle && r.timeToIdle <= maxTimeToIdle, "%s: the node is idle within %s of the noise ending%s", title, maxTimeToIdle, because(r.unended))
}

func because(err error) string {
	if err == nil {
		return ""
	}
	return ", but " + err.Error()
}

// reportGrowth takes results in pairs: the plain size, and then the larger.
func (b *bench) reportGrowth(results []trialResult) {
	rows := []string{"noise\ta round (median): plain\tlarger\tratio\tpeak RSS: plain\tlarger\tratio\trefused"}
	const refused = ` 4(13|22|29)|_full`
	for pair := range slices.Chunk(results, 2) {
		plain, large := pair[0], pair[1]
		before, after := median(plain.roundTimes), median(large.roundTimes)
		rows = append(rows, fmt.Sprintf("%s\t%s\t%s\t%.1f\t%s\t%s\t%.1f\t%d of %d", large.title(),
			millis(before), millis(after), float64(after)/float64(before),
			megabytes(plain.peak), megabytes(large.peak), float64(large.peak)/float64(plain.peak),
			large.answers.matching(refused), large.answers.total()))
	}
	b.table(rows)
	for pair := range slices.Chunk(results, 2) {
		plain, large := pair[0], pair[1]
		// Without some slack, work that grows just as its input does would miss every other time.
		allowed := median(plain.roundTimes)*time.Duration(b.Times)*5/4 + 100*time.Millisecond
		inStep := median(large.roundTimes) <= allowed && large.peak <= plain.peak*int64(b.Times)
		ended := large.survived && large.unended == nil && large.answers.matching(noAnswer) == 0
		b.check(ended && (inStep || large.answers.matching(refused) > 0),
			"%s: it is answered, and is refused or grows no faster than its input (%s a round)%s", large.title(), millis(allowed), because(large.unended))
	}
}
