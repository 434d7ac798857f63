package queue

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/postrider/internal/pg/db"
	"example.com/postrider/internal/values/ids"
)

// pullChannel carries news for the pulls that wait on other nodes.
const pullChannel = "postrider_pull"

// PullNews says that a pull endpoint's lane has reached a version, so that a waiting pull may find something.
type PullNews struct {
	Endpoint      ids.Endpoint
	Version       int64
	PauseRevision int64 // or 0 if it is not known
}

// OnPullNews says who is told. Call it before the store is used.
func (s *Store) OnPullNews(tell func(PullNews)) { s.tellPulls = tell }

// WakePulls announces that a lane has changed its own backlog.
func (s *Store) WakePulls(ctx context.Context, endpoint ids.Endpoint) error {
	var woken []wokenLane
	if err := untilUnlocked(ctx, func() error {
		return s.pools.CommitOnPath(db.Impatient(ctx, db.LockPatience), func(statements *pgx.Batch) {
			woken = nil
			wake(statements, []ids.Endpoint{endpoint}, time.Time{}, &woken)
		})
	}); err != nil {
		return fmt.Errorf("wake waiting pulls: %w", err)
	}
	s.notify(woken, nil)
	return nil
}

// PollPulls reads the news of many endpoints, for whoever has missed a NOTIFY or a change of the pauses.
func (s *Store) PollPulls(ctx context.Context, endpoints []ids.Endpoint) ([]PullNews, error) {
	return db.Collect(ctx, s.pools.Path, pgx.RowToStructByPos[PullNews],
		`SELECT endpoint_id, version, `+pauseRevision+` FROM postrider.lanes WHERE endpoint_id = ANY (@endpoints)`, args{"endpoints": endpoints})
}

func (s *Store) notifyPulls(woken []wokenLane) {
	var words []string
	for _, lane := range woken {
		if lane.TellsPulls {
			s.tellPulls(PullNews{Endpoint: lane.Endpoint, Version: lane.Version})
			words = append(words, fmt.Sprintf("%s:%d", lane.Endpoint, lane.Version))
		}
	}
	if len(words) > 0 && s.pools.Listens {
		go func() { _, _ = s.pullNews.Do(context.Background(), words) }()
	}
}

func (s *Store) sendPullNews(ctx context.Context, batch [][]string) ([]struct{}, error) {
	const wordsPerMessage = 120 // of 60 bytes at most, under NOTIFY's 8,000
	var messages []string
	for chunk := range slices.Chunk(slices.Concat(batch...), wordsPerMessage) {
		messages = append(messages, strings.Join(chunk, " "))
	}
	_, err := s.pools.Path.Exec(ctx, notifySQL, pullChannel, messages)
	return make([]struct{}, len(batch)), err
}

func (s *Store) hearPullNews(message string) {
	for word := range strings.FieldsSeq(message) {
		var news PullNews
		id, version, _ := strings.Cut(word, ":")
		if news.Endpoint.UnmarshalText([]byte(id)) == nil {
			news.Version, _ = strconv.ParseInt(version, 10, 64)
			s.tellPulls(news)
		}
	}
}
