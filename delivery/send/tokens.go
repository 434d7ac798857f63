package send

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/time/rate"

	"example.com/postrider/delivery/policy"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/values/cause"
)

const (
	// unstatedLife is how long a token is used if its server does not say.
	unstatedLife = 10 * time.Minute
	// renewEarly is how long before its end a token is replaced, or a quarter of its life if that is less.
	renewEarly = 30 * time.Second
	// freshFor is how long a token counts as just fetched.
	freshFor = 10 * time.Second
	// However a receiver answers, its 401s cause this many fetches at once, and then one in each gap.
	renewalBurst, renewalGap = 5, time.Second
	// maxSuspended is more deliveries than a lane has loaded.
	maxSuspended = 1024
)

type token struct {
	header             string // the value of Authorization
	quotable           endpoints.Quotable
	fetchedAt, renewAt time.Time
	afterRefusal       bool // it replaces one that was answered 401
	sent, accepted     atomic.Bool
}

func newToken(issued *oauth2.Token) *token {
	now, life := time.Now(), unstatedLife
	if !issued.Expiry.IsZero() {
		life = issued.Expiry.Sub(now)
	}
	header := "Bearer " + issued.AccessToken
	return &token{
		header: header, quotable: endpoints.QuotableOf("", map[string]string{"Authorization": header}),
		fetchedAt: now, renewAt: now.Add(life - min(life/4, renewEarly)),
	}
}

// usable gives every token one request, however short its life. Otherwise
// an attempt that came too late for it would fetch another, and so on for ever.
func (t *token) usable() bool {
	return t != nil && (time.Now().Before(t.renewAt) || !t.sent.Load() && time.Since(t.fetchedAt) < freshFor)
}

// tokens holds one endpoint's token, and lets one request at a time fetch the next.
type tokens struct {
	mu        sync.Mutex
	current   *token
	fetching  *fetching
	refused   bool // the last token was dropped for a 401
	renewals  *rate.Limiter
	suspended map[string]bool

	style oauth2.AuthStyle // what the token server last took; only the request that is fetching touches it
}

var interrupted = Result{Answer: policy.Answer{Failure: cause.Interrupted}, Error: cause.Interrupted.Phrase()}

type fetching struct {
	done    chan struct{}
	token   *token
	failure Result
}

// get returns a token, or else the attempt's result. The first request that needs one fetches
// it, and the others wait. So a token server that hangs holds only requests that its tenant was allowed.
func (ts *tokens) get(ctx context.Context, fetch func() (*token, Result)) (_ *token, waited bool, failure Result) {
	ts.mu.Lock()
	if current := ts.current; current.usable() {
		ts.mu.Unlock()
		return current, false, Result{}
	}
	f, ours := ts.fetching, ts.fetching == nil
	if ours {
		f = &fetching{done: make(chan struct{})}
		ts.fetching = f
	}
	ts.mu.Unlock()

	if ours {
		f.token, f.failure = fetch()
		ts.finish(f)
	}
	select {
	case <-f.done:
		return f.token, true, f.failure
	case <-ctx.Done():
		return nil, true, interrupted
	}
}

func (ts *tokens) finish(f *fetching) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	if f.token != nil {
		f.token.afterRefusal, ts.refused = ts.refused, false
	}
	ts.current, ts.fetching = f.token, nil
	close(f.done)
}

// mayBeAtFault reports whether another token is worth a try, after a 401 to a request that left at the given
// time. It is not if this one has only just replaced a refused one, and has done no better.
func (t *token) mayBeAtFault(sentAt time.Time) bool {
	return !t.afterRefusal || t.accepted.Load() || sentAt.Sub(t.fetchedAt) >= freshFor
}

// refuse drops a token that was answered 401, unless another request has. If 401s have caused
// too many fetches, it first waits for its turn, while the endpoint's other requests go on.
func (ts *tokens) refuse(ctx context.Context, t *token) {
	for !ts.drop(t) {
		select {
		case <-time.After(renewalGap / 10):
		case <-ctx.Done():
			return
		}
	}
}

func (ts *tokens) drop(t *token) (gone bool) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	if ts.renewals == nil {
		ts.renewals = rate.NewLimiter(rate.Every(renewalGap), renewalBurst)
	}
	if t == ts.current && ts.renewals.Allow() {
		ts.current, ts.refused = nil, true
	}
	return t != ts.current
}

// suspend notes a delivery that has had its 401, and was too late for the second request.
// Without that, a slow receiver's 401s would never count.
func (ts *tokens) suspend(delivery string) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	if ts.suspended == nil || len(ts.suspended) == maxSuspended {
		ts.suspended = map[string]bool{}
	}
	ts.suspended[delivery] = true
}

// resume reports whether the delivery was suspended, and forgets that.
func (ts *tokens) resume(delivery string) bool {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	was := ts.suspended[delivery]
	delete(ts.suspended, delivery)
	return was
}
