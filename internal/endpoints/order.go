package endpoints

import (
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/problem"
)

// Order is how the endpoint's deliveries are ordered.
func (e *Endpoint) Order() queue.Order {
	return queue.Order{Ordered: e.Ordered, ByKey: e.OrderByKey, HoldOnDead: e.HoldOnDead}
}

func (e *Endpoint) checkOrder() error {
	if e.Ordered && e.OrderByKey {
		return problem.Invalid("order_by_key", "cannot be set together with ordered: choose order within each key, or one at a time for the whole endpoint")
	}
	return nil
}
