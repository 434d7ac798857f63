package lane

import (
	"slices"
	"time"

	"example.com/postrider/delivery/policy"
	"example.com/postrider/internal/queue"
)

const (
	// ErrorPause is how long a lane waits after a failure of the database.
	ErrorPause = 250 * time.Millisecond
	// shortPause is how long a lane with work under way asks for no memory after a refusal.
	shortPause = 250 * time.Millisecond
	// maxOffers bounds the offers that wait for a fetch to end.
	maxOffers = 4
)

// unread is what the lane knows of the deliveries that it has left in the database.
type unread struct {
	// known says that version, tidyAt and first are still true. While it is false, the
	// lane takes no offer and cannot sleep, and it reads as soon as it may.
	known   bool
	version int64                           // of the lane's row
	tidyAt  time.Time                       // when a delivery falls due by its schedule, or expires
	first   [queue.Priorities]queue.Waiting // of each priority, or zero if there is none

	fetching   bool
	offers     []queue.Offer // that came during the fetch, which may or may not find their deliveries
	notBefore  time.Time     // no fetch starts before this, after a failure
	shortUntil time.Time     // nor before this while any delivery is busy, after a refusal of memory
	lockedFor  time.Duration // the last wait for rows that were locked
}

// forget is for whenever the database may hold something that the lane does not know of.
func (u *unread) forget() { u.known = false }

// readAgainAt also forgets, and puts the next read off until then at least.
func (u *unread) readAgainAt(at time.Time) { u.known, u.notBefore = false, latest(u.notBefore, at) }

// Version is that of the row which the lane is up to date with.
func (l *Lane) Version() int64 { return l.unread.version }

// PauseRevision is that of the pauses which the lane knows.
func (l *Lane) PauseRevision() int64 { return l.row.PauseRevision }

// Nudged reports that someone has woken the lane.
func (l *Lane) Nudged() { l.unread.forget() }

// Offered reports a wake-up with its deliveries. The lane takes them if a read
// would have chosen just these, and otherwise leaves them to a read.
func (l *Lane) Offered(offer queue.Offer, now time.Time) {
	switch u := &l.unread; {
	case u.fetching && len(u.offers) < maxOffers:
		u.offers = append(u.offers, offer)
	case offer.Version <= u.version: // a read has found them
	case u.fetching || !l.isNextInLine(offer, now) || !l.take(offer, now):
		u.forget()
	}
}

func (l *Lane) isNextInLine(offer queue.Offer, now time.Time) bool {
	missedNothing := l.unread.known && offer.Version == l.unread.version+1 && offer.PauseRevision == l.row.PauseRevision
	if !missedNothing || len(offer.Deliveries) == 0 || l.target.Ordered || l.room(queue.Live) < len(offer.Deliveries) {
		return false
	}
	rules := l.rules()
	isDue := func(d queue.Waiting) bool { return !d.ID.IsZero() && !d.DueAt.After(now) }
	isShutOut := func(d queue.Loaded) bool { return !rules.allow(d.Waiting, now) || l.goesByKey(d.Waiting) } // only a read knows its place
	goFirst := l.unread.first[:queue.Bulk]                                                                   // a new event may pass only bulk resends
	return !slices.ContainsFunc(goFirst, isDue) && !slices.ContainsFunc(offer.Deliveries, isShutOut)
}

// take reports whether there was memory for all of the offer.
func (l *Lane) take(offer queue.Offer, now time.Time) bool {
	l.unread.version = offer.Version
	for _, d := range offer.Deliveries {
		if !l.node.Memory.TryTake(l.share(Weight(d.Waiting))) {
			return false
		}
		l.work.makeReady(d, offer.At, now)
	}
	return true
}

func (l *Lane) mayFetch() bool { return l.phase == Serving && !l.unread.fetching }

// nextFetch is when the database may next have something for the lane.
func (l *Lane) nextFetch() time.Time {
	if !l.unread.known || l.flow.CatchingUp {
		return l.unread.notBefore
	}
	at := l.unread.tidyAt
	for priority, first := range l.unread.first {
		if !first.ID.IsZero() && l.wantsMore(queue.Priority(priority)) {
			at = earliest(at, l.rules().EarliestStart(first))
		}
	}
	if len(l.work.busy) > 0 {
		at = latest(at, l.unread.shortUntil)
	}
	return at
}

// wantsMore waits until half of what was read ahead is gone, which makes for few, large reads.
func (l *Lane) wantsMore(priority queue.Priority) bool {
	room := l.room(priority)
	return room > 0 && (priority.IsUrgent() || room >= min(len(l.work.ready), l.tempo.readAhead()/2))
}

func (l *Lane) startFetching(now time.Time) *FetchRequest {
	if !l.mayFetch() || l.nextFetch().After(now) {
		return nil
	}
	// known is set now and not when the read ends. A nudge that comes meanwhile may be
	// too late for this read, and then clears it again.
	l.unread.fetching, l.unread.known = true, true
	return l.newFetchRequest()
}

// Fetched reports what came of a FetchRequest.
func (l *Lane) Fetched(result FetchResult, now time.Time) {
	l.unread.fetching = false
	switch {
	case result.Err != nil:
		l.unread.readAgainAt(now.Add(ErrorPause))
	case result.Ousted:
		l.phase = Ousted
	case result.Edited != nil:
		l.applyEdit(*result.Edited, now)
	default:
		l.applyRead(result, now)
	}
	offers := l.unread.offers
	l.unread.offers = nil
	for _, offer := range offers {
		l.Offered(offer, now)
	}
}

func (l *Lane) applyEdit(edited Endpoint, now time.Time) {
	l.putBackAll()
	l.unread.forget()
	if edited.Row.Resets != l.row.Resets {
		l.flow, l.disabling = policy.Flow(edited.Row.Flow), false
	}
	l.target, l.row = edited.Target, edited.Row
	l.flow.SeeRevision(l.row.Revision, now)
	// The edit may be a resend of a delivery whose outcome is being stored. Reads
	// leave that one out while it is busy, so the lane must read again afterwards.
	l.work.readAfterRecord = l.work.recording != nil
}

func (l *Lane) applyRead(result FetchResult, now time.Time) {
	u := &l.unread
	u.version, u.first, u.shortUntil = result.Version, firstLeftBehind(result.Front, result.Loaded), time.Time{}
	u.tidyAt = nextTidy(result.View)
	u.noteTidied(result.Tidied, now)
	if slices.ContainsFunc(result.Front, l.rules().isPaused) {
		l.flow.SeePause()
	}
	if result.ShortOfMemory {
		u.shortUntil = now.Add(shortPause)
	}
	l.row.InterruptedAt = time.Time{}
	if result.CaughtUp {
		l.flow.CatchingUp, l.flowChanged = false, true
	}
	for _, d := range result.Loaded {
		l.work.makeReady(d, result.At, result.LoadedAt)
	}
}

func firstLeftBehind(front []queue.Waiting, loaded []queue.Loaded) (first [queue.Priorities]queue.Waiting) {
	for _, d := range front {
		if len(loaded) > 0 && loaded[0].ID == d.ID { // they are in the order of the front
			loaded = loaded[1:]
		} else if first[d.Priority].ID.IsZero() {
			first[d.Priority] = d
		}
	}
	return first
}
