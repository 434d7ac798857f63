package policy_test

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"example.com/postrider/delivery/policy"
	"example.com/postrider/internal/values/cause"
)

func TestJudge(t *testing.T) {
	type (
		answer  = policy.Answer
		verdict = policy.Verdict
	)
	const delivered, retry, dead = policy.Delivered, policy.Retry, policy.Dead
	for _, row := range []struct {
		answer  answer
		retried []int
		want    verdict
	}{
		{answer{Status: 200, RetryAfter: "5"}, nil, verdict{Kind: delivered}},
		{answer{Status: 299}, nil, verdict{Kind: delivered}},
		{answer{Status: 409}, nil, verdict{Kind: delivered, AlreadyHad: true}},
		{answer{Status: 409, Unanswered: true}, nil, verdict{Kind: delivered, AlreadyHad: true, MaybeReceived: true}},
		{answer{Status: 409}, []int{409}, verdict{Kind: retry, Cause: "http_409"}},
		{answer{Status: 429, RetryAfter: "5"}, nil, verdict{Kind: retry, Cause: "http_429", Overload: true, Hold: 5 * time.Second}},
		{answer{Status: 503, RetryAfter: "5"}, []int{503}, verdict{Kind: retry, Cause: "http_503", Overload: true, Hold: 5 * time.Second}},
		{answer{Status: 500, RetryAfter: "5"}, nil, verdict{Kind: retry, Cause: "http_500", Wait: 5 * time.Second}},
		{answer{Status: 413, RetryAfter: "5"}, nil, verdict{Kind: retry, Cause: "http_413", Wait: 5 * time.Second}},
		{answer{Status: 413, RetryAfter: "0"}, nil, verdict{Kind: retry, Cause: "http_413"}},
		{answer{Status: 413, RetryAfter: "never"}, nil, verdict{Kind: dead, Reason: "rejected", Cause: "http_413"}},
		{answer{Status: 404, RetryAfter: "5"}, nil, verdict{Kind: dead, Reason: "rejected", Cause: "http_404"}},
		{answer{Status: 404, RetryAfter: "5"}, []int{404}, verdict{Kind: retry, Cause: "http_404", Wait: 5 * time.Second}},
		{answer{Status: 200, Unanswered: true}, nil, verdict{Kind: delivered, MaybeReceived: true}},
		{answer{Status: 502}, nil, verdict{Kind: retry, Cause: "http_502", Overload: true, MaybeReceived: true}},
		{answer{Status: 504}, nil, verdict{Kind: retry, Cause: "http_504", Overload: true, MaybeReceived: true}},
		{answer{Status: 101}, nil, verdict{Kind: retry, Cause: "http_101"}},
		{answer{Status: 301}, nil, verdict{Kind: retry, Cause: "http_301"}},
		{answer{Status: 408}, nil, verdict{Kind: retry, Cause: "http_408"}},
		{answer{Status: 425}, nil, verdict{Kind: retry, Cause: "http_425"}},
		{answer{Status: 410}, nil, verdict{Kind: dead, Reason: "gone", Cause: "http_410"}},
		{answer{Status: 410}, []int{410}, verdict{Kind: retry, Cause: "http_410"}},
		{answer{Status: 404}, []int{403}, verdict{Kind: dead, Reason: "rejected", Cause: "http_404"}},
		{answer{Failure: cause.Timeout}, nil, verdict{Kind: retry, Cause: cause.Timeout, Overload: true}},
		{answer{Failure: cause.Timeout, Unanswered: true}, nil, verdict{Kind: retry, Cause: cause.Timeout, Overload: true, MaybeReceived: true}},
		{answer{Failure: cause.NoSuchHost}, nil, verdict{Kind: retry, Cause: cause.NoSuchHost}},
		{answer{Failure: cause.CertificateExpired}, nil, verdict{Kind: retry, Cause: cause.CertificateExpired}},
		{answer{Failure: cause.BlockedAddress}, nil, verdict{Kind: dead, Reason: "blocked_address", Cause: cause.BlockedAddress}},
		{answer{Failure: cause.Interrupted, Unanswered: true}, nil, verdict{Kind: policy.Interrupted, Cause: cause.Interrupted, MaybeReceived: true}},
	} {
		if got := policy.Judge(row.answer, row.retried, noon); got != row.want {
			t.Errorf("Judge(%+v, %v) = %+v, want %+v", row.answer, row.retried, got, row.want)
		}
	}
}

func TestOnlyA4xxIsFinalAndOnlyA2xxOr409Delivers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		retried := rapid.SliceOf(rapid.IntRange(400, 430)).Draw(t, "retry_statuses")
		header := rapid.StringMatching(`[0-9]{0,8}`).Draw(t, "Retry-After")
		for status := 100; status <= 999; status++ {
			want := policy.Retry
			switch {
			case slices.Contains(retried, status), status == 408, status == 421, status == 425, status == 429, status == 413 && header != "":
			case status/100 == 2, status == 409:
				want = policy.Delivered
			case status/100 == 4:
				want = policy.Dead
			}
			v := policy.Judge(policy.Answer{Status: status, RetryAfter: header}, retried, noon)
			if v.Kind != want || (v.Reason != "") != (want == policy.Dead) || (v.Cause == "") != (want == policy.Delivered) ||
				v.Hold > 0 && status != 429 && status != 503 {
				t.Fatalf("%d was judged %+v, want %s", status, v, want)
			}
		}
	})
}
