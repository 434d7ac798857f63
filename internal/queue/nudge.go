package queue

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/postrider/internal/pg/db"
)

// nudgeChannel carries the ids of jobs whose lanes were woken on another node.
const nudgeChannel = "postrider_nudge"

const notifySQL = `SELECT pg_notify($1, message) FROM unnest($2::text[]) AS message`

// maxNudgeGap is the longest that a node gathers nudges. Each NOTIFY wakes every listening connection,
// and makes every worker read. The gap grows with the lanes nudged, so there is little until a thousand a second.
const maxNudgeGap = 30 * time.Millisecond

func (s *Store) sendNudges(ctx context.Context, batch [][]int64) ([]struct{}, error) {
	const jobsPerMessage = 350 // of 20 bytes at most, under NOTIFY's 8,000
	jobs := slices.Concat(batch...)
	slices.Sort(jobs)
	jobs = slices.Compact(jobs)
	var messages []string
	for chunk := range slices.Chunk(jobs, jobsPerMessage) {
		var message []byte
		for _, job := range chunk {
			message = append(strconv.AppendInt(message, job, 10), ' ')
		}
		messages = append(messages, string(message))
	}
	_, err := s.pools.Path.Exec(ctx, notifySQL, nudgeChannel, messages)
	time.Sleep(min(time.Duration(len(jobs)-1)*time.Millisecond, maxNudgeGap))
	return make([]struct{}, len(batch)), err
}

// Listen passes other nodes' nudges to this node's lanes and waiting pulls, until
// ctx ends or the connection fails.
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
	for _, channel := range []string{pullChannel, nudgeChannel} {
		if _, err := conn.Exec(ctx, "LISTEN "+channel); err != nil {
			return fmt.Errorf("listen: %w", err)
		}
	}
	for {
		message, err := db.WaitForNotification(ctx, conn)
		if err != nil {
			return fmt.Errorf("wait for a nudge: %w", err)
		}
		if message.Channel == pullChannel {
			s.hearPullNews(message.Payload)
			continue
		}
		for field := range strings.FieldsSeq(message.Payload) {
			job, _ := strconv.ParseInt(field, 10, 64)
			if inbox := s.running.find(job); inbox != nil {
				inbox.nudge()
			}
		}
	}
}
