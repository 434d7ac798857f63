package queue

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
)

// A nudge tells a running lane to look again. It only saves time: a lane that
// misses one is nudged by Review, and cannot sleep on a stale version.

const nudgeChannel = "postrider_nudge"

// Fresh is a delivery just committed, with what it takes to send it.
type Fresh struct {
	ID            ids.Delivery
	Event         ids.Event
	Type          string
	CorrelationID string
	Traceparent   string
	Payload       []byte
}

// Offer is news of one wake-up. When the publisher is in the same process it
// brings all that the wake-up added, which spares the lane a read.
type Offer struct {
	Endpoint   ids.Endpoint
	Version    int64 // of the row after the wake-up
	Deliveries []Fresh
}

func newOffer(lane Woken, deliveries []Fresh) Offer {
	const maxBytes = 128 << 10 // an offer that waits is outside the memory budget
	bytes := 0
	for _, d := range deliveries {
		bytes += len(d.Payload)
	}
	if bytes > maxBytes {
		deliveries = nil
	}
	return Offer{Endpoint: lane.Endpoint, Version: lane.Version, Deliveries: deliveries}
}

// Bell is how a running lane hears its nudges.
type Bell struct {
	// Offers may wait while the lane is reading. If too many do, or one is
	// large, the lane gets a bare ring instead and must read for itself.
	Offers   chan Offer
	Rings    chan struct{}
	endpoint ids.Endpoint
	version  atomic.Int64
}

// Saw notes the version of the row that the lane is up to date with.
func (b *Bell) Saw(version int64) { b.version.Store(version) }

func (b *Bell) offer(offer Offer) {
	if offer.Endpoint != b.endpoint {
		return // the job has put that lane to sleep, and moved on
	}
	select {
	case b.Offers <- offer:
	default:
		b.ring()
	}
}

func (b *Bell) ring() {
	select {
	case b.Rings <- struct{}{}:
	default:
	}
}

// running holds the bells of the jobs on this node.
type running struct {
	bells sync.Map // job id → *Bell
	count atomic.Int64
}

func (r *running) find(job int64) *Bell {
	bell, _ := r.bells.Load(job)
	found, _ := bell.(*Bell)
	return found
}

// Attend registers a job as serving a lane on this node, in place of any that
// it served before. Call it before Take, or Review would free the lane.
func (s *Store) Attend(claim Claim) *Bell {
	bell := &Bell{Offers: make(chan Offer, 4), Rings: make(chan struct{}, 1), endpoint: claim.Endpoint}
	if _, known := s.running.bells.Swap(claim.Job, bell); !known {
		s.running.count.Add(1)
	}
	return bell
}

// Dismiss forgets a job that has ended.
func (s *Store) Dismiss(job int64) {
	if _, known := s.running.bells.LoadAndDelete(job); known {
		s.running.count.Add(-1)
	}
}

// Vacancies yields lanes that were woken on this node and have no job. A lane
// comes here only if someone is already waiting to receive it.
func (s *Store) Vacancies() <-chan Offer { return s.vacancies }

// RingAll makes every lane on this node look up.
func (s *Store) RingAll() {
	for _, bell := range s.running.bells.Range {
		bell.(*Bell).ring()
	}
}

// Attended is how many lane jobs run on this node.
func (s *Store) Attended() int { return int(s.running.count.Load()) }

func (s *Store) notify(ctx context.Context, batch [][]int64) ([]struct{}, error) {
	const jobsPerMessage = 350 // of 20 bytes at most, under NOTIFY's 8,000
	jobs := slices.Concat(batch...)
	slices.Sort(jobs)
	var messages []string
	for chunk := range slices.Chunk(slices.Compact(jobs), jobsPerMessage) {
		var message []byte
		for _, job := range chunk {
			message = append(strconv.AppendInt(message, job, 10), ' ')
		}
		messages = append(messages, string(message))
	}
	_, err := s.pools.Path.Exec(ctx, `SELECT pg_notify($1, message) FROM unnest($2::text[]) AS message`, nudgeChannel, messages)
	return make([]struct{}, len(batch)), err
}

// Listen rings this node's bells for other nodes' nudges, until ctx ends or
// the connection fails.
func (s *Store) Listen(ctx context.Context) error {
	pooled, err := s.pools.Direct.Acquire(ctx)
	if err != nil {
		return fmt.Errorf("connect to listen: %w", err)
	}
	conn := pooled.Hijack()
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		_ = conn.Close(ctx)
	}()
	if _, err := conn.Exec(ctx, "LISTEN "+nudgeChannel); err != nil {
		return fmt.Errorf("listen: %w", err)
	}
	for {
		message, err := db.WaitForNotification(ctx, conn)
		if err != nil {
			return fmt.Errorf("wait for a nudge: %w", err)
		}
		for field := range strings.FieldsSeq(message.Payload) {
			job, _ := strconv.ParseInt(field, 10, 64)
			if bell := s.running.find(job); bell != nil {
				bell.ring()
			}
		}
	}
}
