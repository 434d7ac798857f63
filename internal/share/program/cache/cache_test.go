package cache_test

import (
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"example.com/postrider/internal/share/program/cache"
)

func TestItDropsWhatWasUsedLongestAgo(t *testing.T) {
	var c cache.Cache[string, string]
	var compiled []string
	for key := range strings.FieldsSeq("a b a c a b") {
		got, _ := c.Get(key, 100, func(key string) (string, int, error) {
			compiled = append(compiled, key)
			return key, 40, nil
		})
		if got != key {
			t.Errorf("%s gave %s", key, got)
		}
	}
	if got := strings.Join(compiled, " "); got != "a b c b" {
		t.Errorf("it compiled %s", got)
	}
}

func TestCallersShareOneCompilingAndHoldUpNoOtherKey(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var (
			c        cache.Cache[string, string]
			compiles atomic.Int32
			callers  sync.WaitGroup
		)
		refusal, finish := errors.New("refused"), make(chan struct{})
		ask := func() {
			_, err := c.Get("slow", 100, func(string) (string, int, error) {
				compiles.Add(1)
				<-finish
				return "", 1, refusal
			})
			if !errors.Is(err, refusal) {
				t.Errorf("it gave %v", err)
			}
		}
		callers.Go(ask)
		synctest.Wait()
		for range 10 {
			callers.Go(ask)
		}
		if got, _ := c.Get("quick", 100, func(key string) (string, int, error) { return key, 1, nil }); got != "quick" {
			t.Errorf("another key gave %q", got)
		}
		close(finish)
		callers.Wait()
		if ask(); compiles.Load() != 1 {
			t.Errorf("it compiled %d times", compiles.Load())
		}
	})
}
