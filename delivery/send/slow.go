package send

import (
	"fmt"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"example.com/postrider/delivery/policy"
	"example.com/postrider/internal/values/cause"
	"example.com/postrider/internal/values/ids"
)

const (
	// slowShape is under the least that an attempt has left after waiting for its turn. A quicker transform is late only by chance.
	slowShape = 600 * time.Millisecond
	// slowTries keeps a node that stalls once from blaming the transform.
	slowTries = 5
)

// slowShapes counts how often each attempt has missed its start because its transform was slow.
// A late start is no attempt, so without the count such a delivery would be read again for ever.
type slowShapes struct{ misses *lru.Cache[attemptKey, int] }

type attemptKey struct {
	delivery ids.Delivery
	number   int
}

func newSlowShapes() slowShapes {
	misses, _ := lru.New[attemptKey, int](4096) // It fails only for a size below one.
	return slowShapes{misses}
}

// judge gives the result of an attempt that missed its start, and whose body took that long to make.
func (s slowShapes) judge(w Webhook, took time.Duration) *Result {
	if took < slowShape {
		return &Result{Late: true}
	}
	key := attemptKey{w.Delivery, w.Attempt}
	if earlier, _ := s.misses.Get(key); earlier+1 < slowTries {
		s.misses.Add(key, earlier+1)
		return &Result{Late: true}
	}
	return &Result{
		Answer: policy.Answer{Failure: cause.TransformFailed},
		Error: fmt.Sprintf("the transform was too slow to send its result in time, in %d tries: the last took %s, and it should take under %s",
			slowTries, took.Round(time.Millisecond), slowShape),
	}
}
