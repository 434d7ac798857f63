package pull

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/ids"
)

// maxPulls is how many pulls one endpoint may have open on a node.
const maxPulls = 1000

// room is where an endpoint's pulls on this node wait. They look one at a time,
// and one that finds nothing spares the others their look.
type room struct {
	turn chan struct{} // is full while a pull looks
	idle idle          // belongs to whoever has the turn

	// These are guarded by the mutex of rooms.
	pulls                  int
	news                   chan struct{} // is closed and replaced at each piece of news
	version, pauseRevision int64         // the latest that have been told or seen
}

// idle says that there is nothing to pull until there is news, or until a time.
type idle struct {
	news     <-chan struct{}
	until    time.Time // by this node's clock
	endpoint endpoint
}

type rooms struct {
	mu sync.Mutex
	of map[ids.Endpoint]*room
}

// enter returns nil if the room is full.
func (all *rooms) enter(id ids.Endpoint) *room {
	all.mu.Lock()
	defer all.mu.Unlock()
	r := all.of[id]
	if r == nil {
		r = &room{turn: make(chan struct{}, 1), news: make(chan struct{})}
		all.of[id] = r
	}
	if r.pulls == maxPulls {
		return nil
	}
	r.pulls++
	return r
}

func (all *rooms) leave(id ids.Endpoint) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.of[id].pulls--; all.of[id].pulls == 0 {
		delete(all.of, id)
	}
}

// listen must come before the look, so that nothing falls between the two.
func (all *rooms) listen(r *room) <-chan struct{} {
	all.mu.Lock()
	defer all.mu.Unlock()
	return r.news
}

// saw keeps what a look has found from being news.
func (all *rooms) saw(r *room, view queue.View) {
	all.mu.Lock()
	defer all.mu.Unlock()
	r.version, r.pauseRevision = max(r.version, view.Version), max(r.pauseRevision, view.PauseRevision)
}

func (all *rooms) tell(news queue.PullNews) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if r := all.of[news.Endpoint]; r != nil && (news.Version > r.version || news.PauseRevision > r.pauseRevision) {
		close(r.news)
		r.news, r.version, r.pauseRevision = make(chan struct{}), max(r.version, news.Version), max(r.pauseRevision, news.PauseRevision)
	}
}

// Poll finds the news that no NOTIFY has brought, for all of the node's waiting pulls in one statement.
func (s *Service) Poll(ctx context.Context) error {
	s.rooms.mu.Lock()
	waitedFor := slices.Collect(maps.Keys(s.rooms.of))
	s.rooms.mu.Unlock()
	if len(waitedFor) == 0 {
		return nil
	}
	all, err := s.config.Queue.PollPulls(ctx, waitedFor)
	if err != nil {
		return fmt.Errorf("read the lanes of waiting pulls: %w", err)
	}
	for _, news := range all {
		s.rooms.tell(news)
	}
	return nil
}
