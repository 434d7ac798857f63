package batch_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"example.com/postrider/internal/pg/batch"
	"example.com/postrider/internal/pg/db"
)

// table stores rows, of which some are locked. A row's hundreds are its tenant.
type table struct {
	mu     sync.Mutex
	locked map[int]bool
	stored map[int]int
	// spoiled counts the batches in which a locked row cost another tenant a try.
	spoiled int
}

func tenantOf(row int) string { return strconv.Itoa(row / 100) }

func (s *table) flush(_ context.Context, rows []int) ([]int, error) {
	time.Sleep(time.Millisecond)
	s.mu.Lock()
	defer s.mu.Unlock()
	if at := slices.IndexFunc(rows, func(row int) bool { return s.locked[row] }); at >= 0 {
		if slices.ContainsFunc(rows, func(row int) bool { return tenantOf(row) != tenantOf(rows[at]) }) {
			s.spoiled++
		}
		return nil, &pgconn.PgError{Code: "55P03"}
	}
	for _, row := range rows {
		s.stored[row]++
	}
	return rows, nil
}

func (s *table) count() (stored, spoiled int) {
	time.Sleep(time.Minute)
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.stored), s.spoiled
}

func TestLockedRowsWaitAloneAndAreStoredOnce(t *testing.T) {
	for seed := range uint64(30) {
		synctest.Test(t, func(t *testing.T) {
			dice := rand.New(rand.NewPCG(seed, 0))
			s := &table{locked: map[int]bool{}, stored: map[int]int{}}
			b := batch.New(batch.Config[int, int]{Flush: s.flush, Tenant: tenantOf, MaxWeight: 1 + dice.IntN(40), Overlap: dice.IntN(10)})
			rows := dice.Perm(1000)[:200]
			first, later := rows[:100], rows[100:]
			for _, row := range first[:1+dice.IntN(5)] {
				s.locked[row] = true
			}
			var calls sync.WaitGroup
			store := func(rows []int) {
				for _, row := range rows {
					calls.Go(func() {
						if got, err := b.Do(t.Context(), row); got != row || err != nil {
							t.Errorf("seed %d: row %d was answered %d, %v", seed, row, got, err)
						}
					})
				}
			}

			store(first)
			stored, spoiled := s.count()
			expect(t, "rows stored while some are locked", stored, len(first)-len(s.locked))
			store(later)
			stored, spoiledSince := s.count()
			expect(t, "with the later rows", stored, len(rows)-len(s.locked))
			expect(t, "batches spoiled once the locked rows were known", spoiledSince-spoiled, 0)

			s.mu.Lock()
			clear(s.locked)
			s.mu.Unlock()
			calls.Wait()
			for _, row := range rows {
				expect(t, "times stored", s.stored[row], 1)
			}
		})
	}
}

func TestACallThatRunsOutOfTimeNamesTheLock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &table{locked: map[int]bool{1: true}}
		b := batch.New(batch.Config[int, int]{Flush: s.flush, MaxWeight: 1})
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := b.Do(ctx, 1); !db.Blocked(err) || !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("the error is %v, want the lock and the deadline", err)
		}
		time.Sleep(time.Second) // for the batcher to notice that nobody waits
	})
}
