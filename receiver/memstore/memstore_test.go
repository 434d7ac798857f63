package memstore

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestOldKeysLeaveMemory(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := New()
		finish := func(key string, retention time.Duration) {
			claim, err := store.Claim(t.Context(), key, time.Minute)
			if err != nil || claim.Done(t.Context(), retention) != nil {
				t.Fatalf("cannot finish %s", key)
			}
		}
		finish("old", time.Minute)
		finish("kept", 2*purgeEvery)
		time.Sleep(purgeEvery)
		finish("new", time.Minute)
		if _, old := store.keys["old"]; old || len(store.keys) != 2 {
			t.Errorf("the store holds %v, want kept and new", store.keys)
		}
	})
}
