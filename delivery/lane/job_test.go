package lane

import (
	"errors"
	"slices"
	"time"

	"example.com/postrider/delivery/policy"
	"example.com/postrider/delivery/send"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/share/capacity"
	"example.com/postrider/internal/values/cause"
)

// job does for a simulated lane what package delivery does for a real one.
type job struct {
	*simulation
	id        int64
	lane      *Lane // nil until the lane is taken
	resources Resources
	node      Conditions

	alarm   time.Time
	blocked bool     // by a take or a release
	unheard []func() // the reports that wait for that
	open    []*request
	crashed bool
	lapseAt time.Time // when others may take its lane, if it has lost its lease
}

type request struct {
	*Attempt
	startedAt time.Time
}

var errDatabase = errors.New("the database is away")

func (s *simulation) startJob(news queue.Offer) {
	j := &job{simulation: s, id: int64(len(s.jobs) + 1), blocked: true, node: Conditions{Serving: 1, Places: pick(s, 1, 2, 100, 100)}}
	j.resources = Resources{
		Requests: capacity.New(pick[int64](s, 0, 2, 2000)), Memory: capacity.New(pick[int64](s, 120_000, 50<<20)),
		Strained: func() bool { return s.chance(0.5) },
	}
	s.tell("job %d takes the lane", j.id)
	s.jobs, s.owner, s.wakeAt, s.closedUntil = append(s.jobs, j), j, time.Time{}, time.Time{}
	row, target := s.row, s.target
	row.OnlyNews = row.Version == s.emptyAt+1 && !s.mustRecheck()
	s.after(s.roundTrip(), func() {
		j.unblock(func() { j.lane = New(queue.Claim{Job: j.id}, row, target, news, j.resources, s.now) })
	})
}

func (j *job) isOver() bool   { return j.crashed || j.lane != nil && j.lane.Phase() >= Released }
func (j *job) isFaulty() bool { return !j.lapseAt.IsZero() }
func (j *job) hasLapsed() bool {
	return j.isFaulty() && j.now.After(j.lapseAt) || j.isOver() && !j.isFaulty()
}

func (s *simulation) troubleTheNode() {
	j := s.owner
	switch roll := s.IntN(3); {
	case j == nil || j.isFaulty():
		return
	case roll == 0:
		s.tell("job %d is told to stop", j.id)
		j.node.Stopping = true
		return
	case roll == 1:
		s.note("a crash")
		j.crashed, j.open = true, nil
	default:
		s.note("a lost lease")
		j.node.LeaseLost = true
		j.cutShort()
	}
	j.lapseAt = s.now.Add(2 * time.Second)
	s.allowForLostOutcomes()
}

func (j *job) cutShort() {
	for _, r := range slices.Clone(j.open) {
		j.end(r, send.Result{Answer: policy.Answer{Failure: cause.Interrupted, Unanswered: true}})
	}
}

// report tells the lane something, and starts what follows from it.
func (j *job) report(tell func()) {
	switch {
	case j.isOver():
	case j.blocked:
		j.unheard = append(j.unheard, tell)
	default:
		tell()
		j.step()
	}
}

func (j *job) unblock(tell func()) {
	reports := append([]func(){tell}, j.unheard...)
	j.blocked, j.unheard = false, nil
	for _, next := range reports {
		j.report(next)
	}
}

func (j *job) offer(news queue.Offer) {
	j.report(func() {
		before := len(j.lane.work.busy)
		if j.lane.Offered(news, j.now); len(j.lane.work.busy) > before {
			j.note("an offer is taken")
		}
	})
}

func (j *job) step() {
	var actions Actions
	if !j.isOver() {
		actions = j.lane.Step(j.now, j.node)
	}
	if j.isOver() {
		j.checkAllIsGivenBack(j)
		return
	}
	for _, attempt := range actions.Send {
		j.send(attempt)
	}
	if actions.Record != nil {
		j.store(actions.Record)
	}
	if actions.Fetch != nil {
		j.fetch(actions.Fetch)
	}
	if actions.Release != nil {
		j.leave(actions.Release)
	} else if at := actions.StepAt; j.alarm.IsZero() || at.Before(j.alarm) {
		j.alarm = at
		j.after(at.Sub(j.now), func() {
			if j.alarm.Equal(at) {
				j.alarm = time.Time{}
				j.report(func() {})
			}
		})
	}
}

// inDatabase does something there a moment later, unless the node has died by then.
func (j *job) inDatabase(do func()) {
	j.after(j.roundTrip(), func() {
		if !j.crashed {
			do()
		}
	})
}

func (j *job) send(a *Attempt) {
	j.tell("job %d sends %d", j.id, number(a.ID))
	j.checkStart(a)
	r := &request{Attempt: a, startedAt: j.now}
	j.open = append(j.open, r)
	j.after(j.upTo(pick(j.simulation, 2*time.Millisecond, 100*time.Millisecond, j.slowest)), func() {
		if slices.Contains(j.open, r) {
			j.end(r, j.receiverAnswers())
		}
	})
}

func (s *simulation) receiverAnswers() (result send.Result) {
	switch roll := s.IntN(100); {
	case !s.chance(s.receiverFails):
		result.Status = 200
	case roll < 85:
		result.Status = pick(s, 500, 500, 500, 500, 500, 502, 401, s.oddStatus)
	case roll < 88:
		result.Status, result.RetryAfter = 429, pick(s, "1", "8")
	case roll < 97:
		result.Failure, result.Unanswered = cause.Timeout, true
	case roll < 99:
		s.note("a shortage")
		result.Failure, result.Shortage, result.Unanswered = cause.Interrupted, "out of files", s.chance(0.2)
	default:
		result.Status = pick(s, 410, 500, 500)
	}
	return result
}

func (j *job) end(r *request, result send.Result) {
	j.tell("job %d hears %d%s for %d", j.id, result.Status, result.Failure, number(r.ID))
	j.open, result.Duration = slices.DeleteFunc(j.open, func(open *request) bool { return open == r }), j.now.Sub(r.startedAt)
	o := r.Judge(&result, r.startedAt, j.now, j.Float64())
	if !j.isFaulty() {
		j.noteAnswer(o)
	}
	j.report(func() {
		if j.lane.Answered(o, j.now); j.bug.afterAnswer != nil {
			j.bug.afterAnswer(j.lane, o)
		}
	})
}

func (j *job) store(request *RecordRequest) {
	j.inDatabase(func() {
		if j.fails(1) {
			j.after(ErrorPause, func() { j.store(request) })
			return
		}
		results := j.record(j, request)
		j.after(j.roundTrip(), func() {
			j.report(func() {
				if j.lane.Recorded(results); j.bug.afterRecord != nil {
					j.bug.afterRecord(j.lane)
				}
			})
		})
	})
}

func (j *job) fetch(r *FetchRequest) {
	j.inDatabase(func() {
		result, load := j.fetchNow(r), j.roundTrip()
		if j.chance(j.databaseFails / 10) {
			load = j.upTo(4 * time.Second)
		}
		j.after(load, func() {
			result.LoadedAt = j.now
			j.report(func() {
				if j.lane.Fetched(result, j.now); j.bug.afterFetch != nil {
					j.bug.afterFetch(j.lane)
				}
			})
		})
	})
}

func (j *job) fetchNow(r *FetchRequest) (result FetchResult) {
	if j.fails(1) {
		j.tell("job %d cannot read", j.id)
		return FetchResult{Err: errDatabase}
	}
	if !r.Row.InterruptedAt.IsZero() && j == j.owner {
		j.row.InterruptedAt = time.Time{}
	}
	if result.CaughtUp = r.CatchUp; r.CatchUp {
		j.catchUp()
	}
	switch result.View = j.read(r.Read); {
	case result.Job != r.Claim.Job:
		return FetchResult{Ousted: true}
	case r.Outdates(result.View):
		j.tell("job %d reads of an edit", j.id)
		return FetchResult{Edited: &Endpoint{Target: j.target, Row: j.row}}
	}
	result.Tidied = j.tidy(r, result.View)
	chosen, wantsProbe := r.Choose(result.View, j.now)
	if wantsProbe {
		chosen = r.ChooseProbe(j.findProbe(r.Read.Order), chosen[0], j.now)
	}
	reserved := r.Reserve(chosen, j.resources.Memory.TryTake)
	if result.ShortOfMemory = len(reserved) < len(chosen); result.ShortOfMemory {
		j.note("a refusal of memory")
	}
	if len(reserved) > 0 && j.fails(0.25) {
		r.Unreserve(reserved)
		return FetchResult{Err: errDatabase}
	}
	for _, d := range reserved {
		result.Loaded = append(result.Loaded, queue.Loaded{Waiting: d, Event: anEvent})
	}
	j.tell("job %d reads version %d, and loads %d of %d", j.id, result.Version, len(reserved), len(result.Front))
	return result
}

// leave may fail before its commit, or after it.
func (j *job) leave(wish *queue.Release) {
	j.blocked = true
	j.inDatabase(func() {
		var err error
		released := !j.fails(0.5) && j.release(j, wish)
		if j.fails(0.5) || !released && j == j.owner && (wish.HandOver || wish.Version == j.row.Version) {
			released, err = false, errDatabase
		}
		j.after(j.roundTrip(), func() { j.unblock(func() { j.lane.Released(wish, released, err, j.now) }) })
	})
}
