// Package policy decides what an answer means and what follows from it: the
// verdict, the backoff, the window and the breaker. Everything here is a pure
// function of its arguments, the time and the dice included.
package policy

import (
	"net/http"
	"slices"
	"time"

	"example.com/postrider/internal/values/cause"
)

// Kind is what a verdict means for the delivery.
type Kind string

// The kinds of verdict.
const (
	Delivered   Kind = "delivered"
	Retry       Kind = "retry"
	Dead        Kind = "dead"
	Interrupted Kind = "interrupted" // our doing, so it counts against nobody
)

// The reasons for which a verdict makes a delivery dead.
const (
	ReasonGone            = "gone"
	ReasonRejected        = "rejected"
	ReasonBlockedAddress  = "blocked_address"
	ReasonTransformFailed = "transform_failed"
	ReasonExhausted       = "exhausted"
)

// Answer is what came of one request: a status, or the cause of there being none.
type Answer struct {
	Status     int
	RetryAfter string // the header, as sent
	Failure    cause.Cause
	// Unanswered is set if a request went out and no answer to it came back.
	// That can be so beside a status, when a second request followed.
	Unanswered bool
	// Acknowledged is a success that has no status, as the subscriber pulled the webhook.
	Acknowledged bool
}

// Verdict is the reading of an answer.
type Verdict struct {
	Kind   Kind
	Reason string      // when Dead
	Cause  cause.Cause // unless Delivered
	// AlreadyHad marks a 409. It is suspect unless some attempt MaybeReceived.
	AlreadyHad bool
	// MaybeReceived is set when the receiver may have processed the webhook
	// without our hearing so.
	MaybeReceived bool
	Overload      bool          // shrinks the window
	Hold          time.Duration // the least wait, for the whole endpoint
	Wait          time.Duration // the least wait, for this delivery alone
}

// Judge reads an answer. retryStatuses are the endpoint's further codes to retry.
//
// Retry-After is kept whenever the delivery is retried. With 429 and 503 it
// speaks of the receiver, and holds the whole endpoint. With any other answer it
// may speak of this one event, which must not hold up the rest.
func Judge(answer Answer, retryStatuses []int, now time.Time) Verdict {
	wait, asked := parseRetryAfter(answer.RetryAfter, now)
	v := judgeStatus(answer, retryStatuses, asked)
	switch {
	case answer.Status == http.StatusTooManyRequests, answer.Status == http.StatusServiceUnavailable:
		v.Hold = wait
	case v.Kind == Retry:
		v.Wait = wait
	}
	return v
}

func judgeStatus(answer Answer, retryStatuses []int, askedToRetry bool) Verdict {
	status := answer.Status
	v := Verdict{Kind: Retry, Cause: cause.OfStatus(status), MaybeReceived: answer.Unanswered}
	switch {
	case answer.Acknowledged:
		return Verdict{Kind: Delivered}
	case status == 0:
		return judgeFailure(answer)
	case status >= 200 && status < 300:
		v.Kind, v.Cause = Delivered, ""
	case status == http.StatusTooManyRequests, status == http.StatusServiceUnavailable:
		v.Overload = true
	case status == http.StatusBadGateway, status == http.StatusGatewayTimeout:
		v.Overload, v.MaybeReceived = true, true // the application behind the gateway may have gone on
	case slices.Contains(retryStatuses, status):
	case status == http.StatusRequestTimeout, status == http.StatusMisdirectedRequest, status == http.StatusTooEarly:
	case status == http.StatusRequestEntityTooLarge && askedToRetry: // the limit is temporary, says RFC 9110
	case status == http.StatusConflict:
		v.Kind, v.Cause, v.AlreadyHad = Delivered, "", true
	case status == http.StatusGone:
		v.Kind, v.Reason = Dead, ReasonGone
	case status >= 400 && status < 500:
		v.Kind, v.Reason = Dead, ReasonRejected
	}
	return v
}

func judgeFailure(answer Answer) Verdict {
	v := Verdict{Kind: Retry, Cause: answer.Failure, MaybeReceived: answer.Unanswered}
	switch answer.Failure {
	case cause.BlockedAddress:
		v.Kind, v.Reason = Dead, ReasonBlockedAddress
	case cause.TransformFailed:
		v.Kind, v.Reason = Dead, ReasonTransformFailed
	case cause.Interrupted:
		v.Kind = Interrupted
	case cause.Timeout:
		v.Overload = true
	}
	return v
}
