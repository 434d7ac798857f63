package pull

import (
	"context"
	"slices"

	"example.com/postrider/delivery/policy"
	"example.com/postrider/delivery/send"
	"example.com/postrider/internal/queue"
	"example.com/postrider/internal/values/cause"
	"example.com/postrider/internal/values/problem"
)

const maxReceipts = 1000

// Receipts is the body of an ack or a nack.
type Receipts struct {
	Receipts []string `json:"receipts"`
}

// Settled says what came of one. A receipt is stale if its lease has ended in another way, or was never this endpoint's.
type Settled struct {
	Accepted int      `json:"accepted"`
	Stale    []string `json:"stale"`
}

// Ack records deliveries as delivered, even if their leases have run out. It is safe to repeat.
func (s *Service) Ack(ctx context.Context, by *Subscriber, request Receipts) (Settled, error) {
	return s.answer(ctx, by, request, &send.Result{Answer: policy.Answer{Acknowledged: true}})
}

// Nack records a failed attempt for each open lease. It is safe to repeat.
func (s *Service) Nack(ctx context.Context, by *Subscriber, request Receipts) (Settled, error) {
	return s.answer(ctx, by, request, failure(cause.Nacked))
}

func failure(why cause.Cause) *send.Result {
	return &send.Result{Answer: policy.Answer{Failure: why, Unanswered: why == cause.LeaseExpired}, Error: why.Phrase()}
}

func (s *Service) answer(ctx context.Context, by *Subscriber, request Receipts, result *send.Result) (Settled, error) {
	switch count := len(request.Receipts); {
	case request.Receipts == nil:
		return Settled{}, problem.Missing("receipts", "list those that a pull gave")
	case count > maxReceipts:
		return Settled{}, problem.Invalid("receipts", "has %d entries, and the limit is %d", count, maxReceipts)
	}
	results := map[queue.Receipt]*send.Result{}
	for _, text := range request.Receipts {
		if receipt, valid := parseReceipt(text); valid {
			results[receipt] = result
		}
	}
	ended, err := s.end(ctx, by.endpoint.Target, results)
	settled := Settled{Stale: []string{}}
	for _, text := range slices.Compact(slices.Sorted(slices.Values(request.Receipts))) {
		receipt, valid := parseReceipt(text)
		if why, known := ended[receipt]; valid && known && why == result.Failure {
			settled.Accepted++
		} else {
			settled.Stale = append(settled.Stale, text)
		}
	}
	return settled, err
}
