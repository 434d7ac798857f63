package lane

import (
	"time"

	"example.com/postrider/internal/queue"
)

// A turn is one job's time with a lane. These rules say when it ends.

const (
	// FullTurn is the longest that a lane goes on starting requests.
	FullTurn = 3 * time.Minute
	// crowdedTurn is the same for a node with no free place.
	crowdedTurn = time.Second
	// linger keeps an idle lane awake, as going to sleep and waking each cost a commit.
	linger = 3 * time.Second
)

// Phase is how far a turn has come. It only moves forward.
type Phase int

// The phases.
const (
	Serving Phase = iota
	// Draining finishes the open requests, and then hands the lane on.
	Draining
	// Ousted is Draining for a lane that may have another job already. The caller must cut its requests short.
	Ousted
	// Released has certainly given the lane up, so the job may serve another.
	Released
	// Abandoned has ended, and the row may still name the job. The sweep or the review frees it.
	Abandoned
)

// Phase returns the turn's phase.
func (l *Lane) Phase() Phase { return l.phase }

func (c Conditions) crowded() bool { return c.Serving >= c.Places }

func (l *Lane) checkTurn(now time.Time, node Conditions) {
	switch served := now.Sub(l.tempo.startedAt); {
	case node.LeaseLost:
		l.phase = max(l.phase, Ousted)
	case node.Stopping, served > FullTurn, served > crowdedTurn && node.crowded():
		l.phase = max(l.phase, Draining)
	}
}

// leave is called while nothing is under way. It gives the lane up, unless work is near.
func (l *Lane) leave(now time.Time, node Conditions) *queue.Release {
	next, closedUntil := l.nextFetch(), l.rules().earliestForFresh()
	switch soon := now.Add(linger); {
	case l.phase == Ousted:
		l.phase = Abandoned
		return nil
	case l.phase != Serving:
	case next.Before(soon): // something is about to fall due
		return nil
	case closedUntil.Before(soon) && l.mayLinger(now, node): // a new event may come, and could be sent
		return nil
	}
	release := &queue.Release{FlowChange: l.flowChange(), HandOver: !next.After(now), Version: l.unread.version}
	if l.target.Pull { // Its subscriber's calls keep the flow.
		release.Resets = queue.KeepFlow
	}
	if !next.Equal(never) {
		release.WakeAt = next
	}
	if len(l.row.Pauses) > 0 {
		release.PausedUnder = l.row.PauseRevision
	}
	if !retires(l.target) { // a publish that raced the edit must still wake the lane, to be retired
		release.ClosedUntil = closedUntil
	}
	return release
}

// mayLinger says whether an idle lane may stay awake. One that has had only a
// single event may do so only while three quarters of the node's places are free.
func (l *Lane) mayLinger(now time.Time, node Conditions) bool {
	return now.Sub(l.tempo.lastActive) < linger && !node.crowded() && (l.tempo.answers > 1 || node.Serving <= node.Places/4)
}

// Released reports what came of a release.
func (l *Lane) Released(release *queue.Release, released bool, err error, now time.Time) {
	switch {
	case released:
		l.phase = Released
	case release.HandOver, err != nil && l.phase == Draining:
		l.phase = Abandoned
	case err != nil:
		l.unread.readAgainAt(now.Add(ErrorPause))
	default: // someone has woken it since the last read
		l.unread.known, l.unread.notBefore = false, now
	}
}
