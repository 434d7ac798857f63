package users

import (
	"context"
	"net/http"
	"sync"
	"time"

	"example.com/postrider/internal/values/problem"
)

// A line's limits. A sign-in waits for at most one hash from each other sender.
const (
	maxSenders       = 32
	maxSenderWaiting = 16
)

// gate lets one holder through at a time, in the order in which they came.
type gate chan struct{}

func newGate() gate { return make(gate, 1) }

// pass waits for its turn, and keeps the gate shut while work runs.
func (g gate) pass(ctx context.Context, work func() error) error {
	select {
	case g <- struct{}{}:
		defer func() { <-g }()
		return work()
	case <-ctx.Done():
		return ctx.Err()
	}
}

// line is where sign-ins wait for a node's one hash at a time. Senders take
// turns, and a line that is full refuses at once.
type line struct {
	// front lets only one of the line wait for the hashing, so that another line never waits behind all of this one.
	front   gate
	mu      sync.Mutex
	senders map[string]*sender
}

// sender is an address or an account that has sign-ins in a line.
type sender struct {
	turn    gate
	waiting int
}

func newLine() *line { return &line{front: newGate(), senders: map[string]*sender{}} }

// inTurn runs work when the sender's earlier sign-ins are done.
func (l *line) inTurn(ctx context.Context, who string, work func() error) error {
	from, admitted := l.join(who)
	if !admitted {
		return problem.New(http.StatusTooManyRequests, "too_many_sign_ins",
			"too many sign-ins are waiting just now, so the password was not checked: try again in a moment").After(2 * time.Second)
	}
	defer l.leave(who, from)
	return from.turn.pass(ctx, work)
}

func (l *line) join(who string) (from *sender, admitted bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if from = l.senders[who]; from == nil && len(l.senders) < maxSenders {
		from = &sender{turn: newGate()}
		l.senders[who] = from
	}
	if from == nil || from.waiting == maxSenderWaiting {
		return nil, false
	}
	from.waiting++
	return from, true
}

func (l *line) leave(who string, from *sender) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if from.waiting--; from.waiting == 0 {
		delete(l.senders, who)
	}
}
