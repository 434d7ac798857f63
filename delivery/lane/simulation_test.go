package lane

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/queue"
)

// The simulation runs lanes against a model of the queue, in virtual time. A
// seed decides what people do, what the receiver answers, how long everything
// takes and what fails. guarantees_test.go has what must hold throughout.

var (
	onlySeed = flag.Uint64("seed", 0, "replay this one run of the simulation, and print all that happens in it")
	runs     = flag.Uint64("runs", 2000, "how many runs the simulation makes")
)

func TestALaneKeepsTheGuarantees(t *testing.T) {
	t.Parallel()
	if *onlySeed != 0 {
		s := simulate(*onlySeed, bug{}, true)
		if t.Log("\n" + s.story.String()); s.broken != "" {
			t.Fatal(s.broken)
		}
		return
	}
	seen := map[string]int{}
	for seed := uint64(1); seed <= *runs; seed++ {
		s := simulate(seed, bug{}, false)
		if s.broken != "" {
			t.Fatalf("%s\nreplay: go test ./delivery/lane -run KeepsTheGuarantees -v -seed %d", s.broken, seed)
		}
		for what, count := range s.seen {
			seen[what] += count
		}
	}
	t.Log(seen)
	for _, what := range []string{
		"an offer is taken", "a probe", "a hand-over", "a sleep", "a sleep is refused", "a lost lease", "a crash",
		"a hold", "an ordered request", "a shortage", "a refusal of memory", "a retirement", "a catch-up",
		"an admission", "an expiry", "a recall is met", "a key is passed on", "a request by key", "a return to the line",
		"one is set aside for a pause", "one is set aside for a key", "one is set aside for a run", "a dead letter holds",
	} {
		if seen[what] == 0 {
			t.Errorf("no run came to this: %s", what)
		}
	}
}

func TestASeedReplaysTheSameRun(t *testing.T) {
	t.Parallel()
	for seed := uint64(1); seed <= 20; seed++ {
		if first, again := simulate(seed, bug{}, true), simulate(seed, bug{}, true); first.story.String() != again.story.String() {
			t.Fatalf("seed %d gave two stories", seed)
		}
	}
}

// bug is a fault planted in the lane, right after it has dealt with a report.
type bug struct {
	afterAnswer func(*Lane, *Outcome)
	afterRecord func(*Lane)
	afterFetch  func(*Lane)
}

func TestTheSimulationCatchesPlantedBugs(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		bug
		want string
	}{
		"a lane does not read again after it has stored a retry": {
			bug{afterRecord: func(l *Lane) { l.unread.known = true }}, "stranded",
		},
		"a delivery is no longer busy once it is answered": {
			bug{afterAnswer: func(l *Lane, o *Outcome) { delete(l.work.busy, o.Delivery) }}, "sent again",
		},
		"a lane does not wake for a schedule": {
			bug{afterFetch: func(l *Lane) { l.unread.tidyAt = never }}, "stranded",
		},
		"a lane forgets which keys are open": {
			bug{afterFetch: func(l *Lane) { l.work.openKeys = nil }}, "a key is open twice",
		},
		"a lane forgets its pauses": {
			bug{afterFetch: func(l *Lane) { l.row.Pauses = nil }}, "paused",
		},
		"a loaded delivery never goes stale": {
			bug{afterFetch: func(l *Lane) {
				for i := range l.work.ready {
					l.work.ready[i].expires = l.work.ready[i].expires.Add(time.Minute)
				}
			}}, "settings that were replaced",
		},
	} {
		caught := false
		for seed := uint64(1); seed <= 3000 && !caught; seed++ {
			if caught = strings.Contains(simulate(seed, c.bug, false).broken, c.want); caught {
				t.Logf("%s: caught by seed %d", name, seed)
			}
		}
		if !caught {
			t.Errorf("%s: no run found %q", name, c.want)
		}
	}
}

const (
	troubledFor = 20 * time.Second
	// healsWithin allows for a breaker's longest wait, and a backlog at the lowest rate.
	healsWithin = 10 * time.Minute
)

var epoch = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

type simulation struct {
	*rand.Rand
	bug    bug
	now    time.Time
	agenda []appointment // the next is last

	// How often things go wrong in this run, from 0 to 1.
	databaseFails, receiverFails, newsIsLost float64
	awayUntil                                time.Time // the database fails every job until then

	timed float64 // the share of events with each of deliver_at and expires_at

	// The receiver's habits.
	slowest   time.Duration
	oddStatus int

	model
	memory
	jobs []*job

	broken string // says which guarantee was broken first
	seen   map[string]int
	story  *strings.Builder // nil unless it is wanted
}

type appointment struct {
	at time.Time
	do func()
}

func simulate(seed uint64, planted bug, tell bool) *simulation {
	s := &simulation{Rand: rand.New(rand.NewPCG(seed, 0)), bug: planted, now: epoch, seen: map[string]int{}}
	if tell {
		s.story = &strings.Builder{}
	}
	s.databaseFails, s.receiverFails, s.newsIsLost = pick(s, 0, 0.05, 0.5), pick(s, 0, 0.1, 0.5, 1), pick(s, 0, 0.2, 0.9)
	s.slowest, s.oddStatus = pick(s, 10*time.Millisecond, 8*time.Second), pick(s, 400, 409, 503)
	s.timed, s.row.PauseRevision = pick(s, 0, 0, 0.3), 1
	s.createEndpoint()
	for range 5 + s.IntN(40) {
		s.after(s.upTo(pick(s, troubledFor, troubledFor/10)), s.someoneActs)
	}
	s.after(troubledFor, s.heal)
	s.after(s.upTo(time.Second), s.upkeep)
	for steps := 0; len(s.agenda) > 0 && s.broken == ""; steps++ {
		next := s.agenda[len(s.agenda)-1]
		s.agenda, s.now = s.agenda[:len(s.agenda)-1], next.at
		next.do()
		s.require(steps < 100_000, "a lane spins")
	}
	return s
}

// after keeps what is due at the same time in the order given.
func (s *simulation) after(wait time.Duration, do func()) {
	at, place := s.now.Add(max(0, wait)), len(s.agenda)
	for place > 0 && !s.agenda[place-1].at.After(at) {
		place--
	}
	s.agenda = slices.Insert(s.agenda, place, appointment{at, do})
}

func pick[T any](s *simulation, from ...T) T { return from[s.IntN(len(from))] }
func (s *simulation) chance(of float64) bool { return s.Float64() < of }
func (s *simulation) upTo(d time.Duration) time.Duration {
	return time.Duration(s.Int64N(int64(d))) + 1
}

func (s *simulation) fails(share float64) bool {
	return s.now.Before(s.awayUntil) || s.chance(s.databaseFails*share)
}

// roundTrip is how long a message takes to or from the database.
func (s *simulation) roundTrip() time.Duration {
	return s.upTo(pick(s, time.Millisecond, 5*time.Millisecond, 200*time.Millisecond))
}

func (s *simulation) tell(format string, args ...any) {
	if s.story != nil {
		fmt.Fprintf(s.story, "%12.6f  %s\n", s.now.Sub(epoch).Seconds(), fmt.Sprintf(format, args...))
	}
}

func (s *simulation) note(what string) {
	s.seen[what]++
	s.tell("%s", what)
}

func (s *simulation) require(holds bool, otherwise string) {
	if !holds && s.broken == "" {
		s.broken = fmt.Sprintf("after %s: %s", s.now.Sub(epoch), otherwise)
	}
}

func (s *simulation) someoneActs() {
	switch roll := s.IntN(112); {
	case roll >= 108:
		s.takeBack(s.chance(0.5))
	case roll >= 100:
		s.setPauses(pick(s, nil, nil, queue.Pauses{"*"}, queue.Pauses{"invoice.*"}, queue.Pauses{"order.placed"}))
	case roll < 60:
		s.publish(pick(s, 1, 1, 1, 1, 3, 12), false)
	case roll < 65:
		s.publish(1, true)
	case roll < 78:
		s.editAtRandom()
	case roll < 86:
		s.resend(pick(s, queue.Live, queue.Live, queue.Bulk))
	case roll < 90:
		s.discard()
	case roll < 94:
		s.editAtRandom()
		s.tell("the database goes away before the lane has read of that")
		s.awayUntil = s.now.Add(s.upTo(6 * time.Second))
	default:
		s.troubleTheNode()
	}
}

func (s *simulation) editAtRandom() {
	s.edit(func(e *endpoints.Endpoint) {
		switch s.IntN(6) {
		case 0, 1:
			e.State = pick(s, endpoints.Active, endpoints.Active, endpoints.Active, endpoints.Paused, endpoints.Paused, endpoints.Disabled)
		case 2:
			e.URL += "x"
		case 3:
			e.Ordered, e.HoldOnDead = s.chance(0.4), s.chance(0.3)
			e.OrderByKey = !e.Ordered && s.chance(0.5)
		case 4:
			e.MaxConcurrency, e.RateLimit = pick(s, 1, 3, 20), pick(s, nil, new(2.0), new(50.0))
		case 5:
			e.State = pick(s, endpoints.Active, endpoints.Active, endpoints.Active, endpoints.Deleted)
		}
	})
}

// heal ends the faults. It edits only a paused endpoint, as an edit would wake a lane that had been forgotten.
func (s *simulation) heal() {
	s.tell("all is well from here on")
	s.databaseFails, s.receiverFails, s.newsIsLost = 0, 0, 0
	if s.row.Pauses != nil {
		s.setPauses(nil)
	}
	if s.target.State == endpoints.Paused {
		s.edit(func(e *endpoints.Endpoint) { e.State = endpoints.Active })
	}
}

// upkeep is the sweep and the review, which go on until nothing is left to do.
func (s *simulation) upkeep() {
	switch owner := s.owner; {
	case owner == nil && (s.mustRecheck() || !s.wakeAt.IsZero() && s.wakeAt.Before(s.now.Add(time.Second))):
		s.startJob(queue.Offer{})
	case owner == nil:
	case owner.hasLapsed():
		s.row.InterruptedAt = s.now
		s.startJob(queue.Offer{})
	case owner.lane != nil && owner.lane.PauseRevision() < s.row.PauseRevision:
		owner.report(owner.lane.Nudged)
	case owner.lane != nil && owner.lane.Version() < s.row.Version:
		owner.offer(queue.Offer{Version: s.row.Version})
	}
	s.checkNothingIsStranded()
	if s.now.Sub(epoch) <= troubledFor+10*time.Second || s.owner != nil || !s.wakeAt.IsZero() {
		s.after(time.Second, s.upkeep)
	}
}
