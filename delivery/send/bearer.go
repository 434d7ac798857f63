package send

import (
	"context"
	"maps"
	"net/http"
	"time"
)

// sendWithToken makes an attempt that carries a bearer token. After a 401 it tries once more with a fresh one.
func (s *Sender) sendWithToken(ctx context.Context, request Request, own *credentials) Result {
	fetch := func() (*token, Result) { return s.fetchToken(ctx, request, own) }
	first, waited, failure := own.tokens.get(ctx, fetch)
	if first == nil {
		return failure
	}
	if waited && request.isLate() {
		return Result{Late: true}
	}
	delivery, sentAt := request.Header.Get(HeaderDelivery), time.Now()
	result := s.sendBearing(ctx, request, own, first)
	if secondTry := own.tokens.resume(delivery); result.Status != http.StatusUnauthorized || secondTry || !first.mayBeAtFault(sentAt) {
		return result.concealing(first)
	}

	refused := result
	own.tokens.refuse(ctx, first)
	second, _, failure := own.tokens.get(ctx, fetch)
	switch {
	case second == nil:
		result = failure
		result.Error += ", after the receiver answered 401 to the last one"
		result.Unanswered = refused.Unanswered
		return result
	case request.isLate():
		own.tokens.suspend(delivery)
		return Result{Late: true}
	}
	result = s.sendBearing(ctx, request, own, second)
	result.Unanswered = result.Unanswered || refused.Unanswered
	return result.concealing(first, second)
}

func (r Request) isLate() bool { return !r.StartBy.IsZero() && time.Now().After(r.StartBy) }

func (s *Sender) sendBearing(ctx context.Context, request Request, own *credentials, t *token) Result {
	request.Header = maps.Clone(request.Header)
	request.Header["Authorization"] = []string{t.header}
	t.sent.Store(true)
	result := s.call(ctx, request, own.identity, webhookAnswer)
	if result.Status != 0 && result.Status != http.StatusUnauthorized {
		t.accepted.Store(true)
	}
	return result
}

func (r Result) concealing(tokens ...*token) Result {
	for _, t := range tokens {
		t.quotable.Conceal(&r.Error, r.Header, &r.Body)
	}
	return r
}
