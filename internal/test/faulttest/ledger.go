// Package faulttest runs real Postrider processes under load, breaks them, and
// checks the guarantees against its own ledger. The ledger and the checks are
// here; the load and the faults are in the tests. See docs/guarantees.md.
package faulttest

import (
	"hash/maphash"
	"time"

	"example.com/postrider/internal/test/rig"
)

// ledger is what a run saw from outside. Times count from the run's start.
type ledger struct {
	endpoints []endpoint
	acks      []ack // those of an ordered endpoint in the order of publishing
	arrivals  []arrival
	faults    []fault
	pauses    []stop
	recalls   []recall
	// undelivered is what the API lists as pending, dead, skipped or discarded at the end.
	undelivered []rig.Delivery
}

type endpoint struct {
	id, name, tenant string
	limit            int // the most open requests that it ever allowed
	ordered, byKey   bool
	pulls            bool
	holds            bool    // a dead letter holds what follows it, and the run resends it
	rate             float64 // requests a second, or zero for no limit
	// impatient has so short a timeout that the sender may miss a good answer.
	impatient bool
	// The run did these to it, which excuses the deliveries that they end.
	disabled, deleted bool
}

// doneBy reports whether the answer lets the endpoint's next event go.
func (e endpoint) doneBy(a answer) bool { return a == accepted || a == rejected && !e.holds }

// ack is an event whose publishing was acknowledged.
type ack struct {
	event, tenant string
	deliveries    int
	body          digest
	at            time.Duration // of the acknowledgement

	eventType, orderingKey, tag string
	deliverAt, expiresAt        time.Duration // zero for none
	keptOut                     bool          // by its endpoint's filter or channels
}

// stop is the time in which a pause was certainly in force.
type stop struct {
	tenant, eventType string // the type is empty for all
	began, end        time.Duration
}

// recall took back every event with the tag that was acknowledged before it was asked for, and perhaps later ones.
type recall struct {
	tag             string
	asked, answered time.Duration
}

// arrival is one request at the receiver, or one webhook that a consumer pulled.
type arrival struct {
	event, endpoint string
	body, key       digest
	opened, closed  time.Duration // closed is before the answer was written
	answer          answer
	lacks           string // a proof of its sender that it should have had
	// A pull was asked for at one time, and its lease certainly lasted until another. If it was acknowledged, that was confirmed at a third.
	asked, leasedUntil, confirmed time.Duration
}

type answer int

const (
	accepted  answer = iota
	rejected         // with a 400, which makes a dead letter
	failed           // with a 5xx or a reset
	cancelled        // the sender hung up first, or the consumer crashed
)

type fault struct {
	kind       kind
	began, end time.Duration
}

type kind string

const (
	killWorker     kind = "kill -9 of a worker"
	killAPI        kind = "kill -9 of an API node"
	freeze         kind = "SIGSTOP past the lease"
	terminate      kind = "SIGTERM"
	crashPostgres  kind = "Postgres stopped with -m immediate"
	failOver       kind = "Postgres replaced by its standby"
	pauseSending   kind = "sending paused"
	recallEvents   kind = "events recalled"
	cutConnections kind = "database connections cut"
	editEndpoint   kind = "endpoint edited"
	deleteEndpoint kind = "endpoint deleted"
	hang           kind = "receiver hangs"
	reset          kind = "receiver resets"
	flap           kind = "receiver flaps"
)

// digest stands for a body or a key, so that a long run's ledger stays small.
type digest uint64

var digestSeed = maphash.MakeSeed()

func digestOf(content []byte) digest { return digest(maphash.Bytes(digestSeed, content)) }
