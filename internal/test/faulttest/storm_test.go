package faulttest

import (
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"time"
)

// faultInterval is the least mean time between the starts of random faults.
const faultInterval = 1200 * time.Millisecond

// weights leave the workers up for long enough to have something to lose.
var weights = map[kind]int{
	killWorker: 3, killAPI: 2, freeze: 2, terminate: 3, crashPostgres: 2, cutConnections: 3,
	editEndpoint: 3, deleteEndpoint: 2, hang: 2, reset: 2, flap: 2, pauseSending: 2, recallEvents: 2,
}

// storm starts faults at random, without waiting for the last to end.
func (r *run) storm(faults int, interval time.Duration) {
	if faults == 0 || !r.must("start a node", r.places[spare].start(r.ctx)) {
		return
	}
	var kinds []kind
	for _, k := range slices.Sorted(maps.Keys(weights)) {
		kinds = append(kinds, slices.Repeat([]kind{k}, weights[k])...)
	}
	var running sync.WaitGroup
	defer running.Wait()
	for i := range faults {
		dice := r.dice("fault", i)
		if !pause(r.ctx, between(dice, 0, 2*interval)) {
			return
		}
		running.Go(func() { r.strike(pick(dice, kinds), dice) })
	}
}

func (r *run) strike(k kind, dice *rand.Rand) {
	worker, lasts := pick(dice, []int{allRoles, workerOnly, spare}), between(dice, 0, 3*time.Second)
	switch k {
	case killWorker:
		r.kill(worker, lasts)
	case killAPI:
		r.kill(apiOnly, lasts)
	case freeze:
		r.freeze(worker)
	case terminate:
		r.terminate(dice.IntN(len(r.places)))
	case crashPostgres:
		if dice.IntN(8) == 0 {
			lasts = freezeTime // every lease lapses
		}
		r.crashPostgres(lasts)
	case cutConnections:
		r.cutConnections(pick(dice, []string{"node%", pick(dice, r.places).name}))
	case editEndpoint:
		if dice.IntN(5) == 0 {
			r.edit(r.orderedAndTroubled(), edits[0], lasts)
		} else {
			r.edit(pick(dice, r.edited), pick(dice, edits), lasts)
		}
	case deleteEndpoint:
		r.delete(&r.doomed[dice.IntN(len(r.doomed))])
	case pauseSending:
		r.pauseSending(pick(dice, r.controlled), pick(dice, []string{"", usualType}), bindsWithin+lasts)
	case recallEvents:
		r.recall()
	case hang, reset, flap:
		r.misbehave(pick(dice, append([]*subscriber{r.orderedAndTroubled(), r.controlled[1]}, r.troubled...)), k, time.Second+lasts)
	}
}
