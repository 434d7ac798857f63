package delivery

import (
	"log/slog"
	"sync"
	"time"

	"example.com/postrider/delivery/lane"
)

// A request that cannot start because this node has run out of files or memory
// says nothing about the endpoint. It is no attempt: the lane waits, and tries again.

// shortage is what the node last ran out of.
type shortage struct {
	mu     sync.Mutex
	what   string
	at     time.Time
	logged time.Time
}

func (s *shortage) note(log *slog.Logger, what string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.what, s.at = what, time.Now(); time.Since(s.logged) > 30*time.Second {
		log.Error("cannot send webhooks; they wait, and spend no retry", "cause", what)
		s.logged = s.at
	}
}

// current is empty once the lanes have had time to try again, and none has failed.
func (s *shortage) current() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Since(s.at) > 2*lane.ShortagePause {
		return ""
	}
	return s.what
}
