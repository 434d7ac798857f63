package queue

import (
	"sync"
	"sync/atomic"

	"example.com/postrider/internal/values/ids"
)

// A nudge tells a running lane to look again. It only saves time: a lane that
// misses one is nudged by Review, and cannot sleep on a stale version.

// Inbox is where a running lane gets its offers and nudges.
type Inbox struct {
	// If too many offers wait, the lane gets a nudge instead, and must read for itself.
	Offers                 chan Offer
	Nudges                 chan struct{}
	endpoint               ids.Endpoint
	version, pauseRevision atomic.Int64
}

// Saw notes the version of the row, and the revision of the pauses, that the lane is up to date with.
func (in *Inbox) Saw(version, pauseRevision int64) {
	in.version.Store(version)
	in.pauseRevision.Store(pauseRevision)
}

func (in *Inbox) offer(offer Offer) {
	if offer.Endpoint != in.endpoint {
		return // the job has put that lane to sleep, and moved on
	}
	select {
	case in.Offers <- offer:
	default:
		in.nudge()
	}
}

func (in *Inbox) nudge() {
	select {
	case in.Nudges <- struct{}{}:
	default:
	}
}

// running holds the inboxes of the jobs on this node.
type running struct {
	inboxes sync.Map // job id → *Inbox
	count   atomic.Int64
}

func (r *running) find(job int64) *Inbox {
	inbox, _ := r.inboxes.Load(job)
	found, _ := inbox.(*Inbox)
	return found
}

// Register notes that a job serves a lane on this node, in place of any that
// it served before. Call it before Take, or Review would free the lane.
func (s *Store) Register(claim Claim) *Inbox {
	inbox := &Inbox{Offers: make(chan Offer, 4), Nudges: make(chan struct{}, 1), endpoint: claim.Endpoint}
	if _, known := s.running.inboxes.Swap(claim.Job, inbox); !known {
		s.running.count.Add(1)
	}
	return inbox
}

// Unregister forgets a job that has ended.
func (s *Store) Unregister(job int64) {
	if _, known := s.running.inboxes.LoadAndDelete(job); known {
		s.running.count.Add(-1)
	}
}

// Unserved yields lanes that were woken on this node and have no job. A lane
// comes here only if someone is already waiting to receive it.
func (s *Store) Unserved() <-chan Offer { return s.unserved }

// NudgeAll makes every lane on this node look again.
func (s *Store) NudgeAll() {
	for _, inbox := range s.running.inboxes.Range {
		inbox.(*Inbox).nudge()
	}
}

// Registered is how many lane jobs run on this node.
func (s *Store) Registered() int { return int(s.running.count.Load()) }
