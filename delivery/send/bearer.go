package send

import (
	"context"
	"maps"
	"net/http"
	"time"
)

// sendWithToken makes an attempt that carries a bearer token. After a 401 it tries once more with a fresh one.
func (s *Sender) sendWithToken(ctx context.Context, request Request, own *credentials) Result {
	first, late, failure := s.awaitToken(ctx, request, own)
	if first == nil {
		return failure
	}
	if late {
		return Result{Late: true}
	}
	delivery, sentAt := request.Header.Get(HeaderDelivery), time.Now()
	result := s.sendBearing(ctx, request, own, first)
	if secondTry := own.tokens.resume(delivery); result.Status != http.StatusUnauthorized || secondTry || !first.mayBeAtFault(sentAt) {
		return result.concealing(first)
	}

	refused := result
	own.tokens.refuse(ctx, first)
	second, late, failure := s.awaitToken(ctx, request, own)
	switch {
	case second == nil:
		result = failure
		result.Error += ", after the receiver answered 401 to the last one"
		result.Unanswered = refused.Unanswered
		return result
	case late || request.isLate():
		own.tokens.suspend(delivery)
		return Result{Late: true}
	}
	result = s.sendBearing(ctx, request, own, second)
	result.Unanswered = result.Unanswered || refused.Unanswered
	return result.concealing(first, second)
}

// awaitToken also reports whether the wait has cost the request its turn. Those that waited for one token
// would leave together, so under a rate limit only the one that fetched it goes on.
func (s *Sender) awaitToken(ctx context.Context, request Request, own *credentials) (_ *token, late bool, failure Result) {
	fetched := false
	t, waited, failure := own.tokens.get(ctx, func() (*token, Result) {
		fetched = true
		return s.fetchToken(ctx, request, own)
	})
	return t, waited && (request.isLate() || request.Paced && !fetched), failure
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
