// Package lane decides what one endpoint's worker does next. It is a state
// machine that does no I/O and reads no clock: [Lane.Step] says what to start,
// and the caller starts it and reports back what came of it.
//
// A delivery passes through a lane like this, and is busy from when it is
// loaded until its outcome is stored:
//
//	unread --fetch or offer--> ready --send--> open --answer--> finished --record--> done
//
// Whether a delivery may go at all is decided in one place, [Rules.EarliestStart].
package lane

import (
	"time"

	"example.com/postrider/delivery/policy"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/share/capacity"
	"example.com/postrider/internal/values/ids"
)

// Lane is the state of one job's turn with an endpoint. It is not for concurrent use.
type Lane struct {
	claim queue.Claim
	node  Resources
	phase Phase

	target *endpoints.Target
	row    queue.Row // as of the last edit
	flow   policy.Flow
	// flowChanged is set while the flow has learnt something that should survive a crash.
	flowChanged bool
	// disabling is set from an answer that disables the endpoint until an edit clears the
	// holds. Nothing is sent meanwhile, though the target may still say that it is active.
	disabling bool

	unread unread
	work   work
	tempo  tempo
}

// Resources are what a node's lanes share.
type Resources struct {
	Requests *capacity.Capacity // open ones, beyond each lane's first
	Memory   *capacity.Capacity // for busy deliveries
	// Strained reports whether work is queueing for the node's processors.
	Strained func() bool
}

// Conditions are how things stand on the node.
type Conditions struct {
	LeaseLost bool
	Stopping  bool
	// Serving is how many lanes the node serves now, and Places how many it may serve at once.
	Serving, Places int
}

// Actions are what the caller is to start. Each is reported back by the method named.
type Actions struct {
	Send   []*Attempt     // Answered
	Record *RecordRequest // Recorded
	Fetch  *FetchRequest  // Fetched
	// Release comes alone, and nothing else may be reported before Released.
	Release *queue.Release
	// StepAt is when to call Step again if nothing is reported before.
	StepAt time.Time
}

// New begins a turn. news is the offer that woke the lane, if there was one.
func New(claim queue.Claim, row queue.Row, target *endpoints.Target, news queue.Offer, node Resources, now time.Time) *Lane {
	l := &Lane{
		claim: claim, node: node, target: target, row: row, flow: policy.Flow(row.Flow),
		work:   work{busy: map[ids.Delivery]struct{}{}},
		unread: unread{tidyAt: never},
		tempo:  tempo{startedAt: now, lastActive: now},
	}
	l.flow.SeeRevision(row.Revision, now)
	// A lane that was empty until this wake-up has nothing else to read.
	if row.OnlyNews && row.Version == news.Version && row.InterruptedAt.IsZero() {
		l.unread = unread{known: true, version: news.Version - 1, tidyAt: never}
		l.Offered(news, now)
	}
	return l
}

// Step returns all that should start now. Call it after every report.
func (l *Lane) Step(now time.Time, node Conditions) (next Actions) {
	l.checkTurn(now, node)
	l.tempo.age(now)
	next.Send = l.startAttempts(now)
	next.Record = l.startRecording(now)
	next.Fetch = l.startFetching(now)
	if len(l.work.busy) == 0 && !l.unread.fetching {
		next.Release = l.leave(now, node)
	}
	next.StepAt = l.nextStep(now)
	return next
}

// nextStep is the first time at which something falls due, and a second away at most.
func (l *Lane) nextStep(now time.Time) time.Time {
	at := now.Add(time.Second)
	if l.mayFetch() {
		at = earliest(at, l.nextFetch())
	}
	if l.work.mayRecord() {
		at = earliest(at, l.work.recordAfter)
	}
	if len(l.work.ready) > 0 {
		at = earliest(at, l.work.ready[0].expires)
		if opens := l.rules().EarliestStart(l.work.ready[0].Waiting); opens.After(now) {
			at = earliest(at, opens)
		}
	}
	return at
}

// share is a claim on an amount of the node, in the name of the endpoint's tenant.
func (l *Lane) share(amount int64) capacity.Claim {
	claim := capacity.Claim{Tenant: l.target.Tenant, Amount: amount}
	if l.flow.Failing() {
		claim.Need = capacity.Failing
	}
	return claim
}

func (l *Lane) flowChange() queue.FlowChange {
	return queue.FlowChange{Claim: l.claim, Resets: l.row.Resets, Flow: queue.Flow(l.flow)}
}
