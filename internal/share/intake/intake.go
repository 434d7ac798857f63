// Package intake admits requests before they cost the node anything, and at
// their true cost. A request weighs its body as it is inflated, the rows that it
// makes and the rows that it reads. What does not fit gets 429 at once.
//
// The functions act on the request in a context, and do nothing if there is none.
package intake

import (
	"context"
	"math/bits"
	"net/http"
	"strconv"
	"time"

	"example.com/postrider/internal/share/capacity"
	"example.com/postrider/internal/share/turns"
	"example.com/postrider/internal/values/bytesize"
	"example.com/postrider/internal/values/problem"
)

// small is how much a request may read before its tenant is known, without any claim.
const small = 32 << 10

// Intake holds a node's capacity for requests, and its connections.
type Intake struct {
	limit    bytesize.Size
	capacity *capacity.Capacity
	// leastWeight is such that no tenant's requests fill more than half of the connections.
	leastWeight int64
	connections connections
	waiting     *capacity.Capacity // requests that wait for news
}

// New returns an intake with a limit of bytes and one of connections.
func New(limit bytesize.Size, maxConnections int) *Intake {
	return &Intake{
		limit: limit, capacity: capacity.New(int64(limit)), leastWeight: 2 * int64(limit) / int64(maxConnections),
		connections: connections{limit: maxConnections}, waiting: capacity.New(int64(maxConnections / 4)),
	}
}

// request is what one request has cost so far. Only its handler touches it.
type request struct {
	*Intake
	connection *connection
	readOnly   bool // by its method, so a refusal cannot follow a change
	isPart     bool
	trusted    bool
	waits      bool
	tenant     string
	weight     int64
	claim      capacity.Claim
}

type requestKey struct{}

func requestOf(ctx context.Context) *request {
	r, _ := ctx.Value(requestKey{}).(*request)
	return r
}

// Guard puts the server's connections and requests under the intake.
func (in *Intake) Guard(server *http.Server) {
	server.ConnContext, server.ConnState = in.connections.add, in.connections.noteState
	handler := server.Handler
	server.Handler = http.HandlerFunc(func(w http.ResponseWriter, incoming *http.Request) {
		r := &request{Intake: in, connection: connectionOf(incoming.Context()), readOnly: incoming.Method == http.MethodGet}
		in.connections.touch(r.connection)
		defer r.end()
		handler.ServeHTTP(w, incoming.WithContext(context.WithValue(incoming.Context(), requestKey{}, r)))
	})
}

func (r *request) end() {
	if r.giveBack(); r.waits {
		r.waiting.Give(r.tenant, 1)
	}
	r.connections.touch(r.connection)
}

func (r *request) giveBack() {
	if r.claim.Amount > 0 {
		r.capacity.Give(r.claim.Tenant, r.claim.Amount)
	}
}

// charge makes the claim match the weight, whether or not there is room.
func (r *request) charge() {
	if wanted := r.wanted(); wanted != r.claim {
		r.capacity.Charge(wanted.Tenant, wanted.Amount)
		r.giveBack()
		r.claim = wanted
	}
}

// Trust says that the request has shown a valid key, though its tenant is not known yet.
func Trust(ctx context.Context) {
	if r := requestOf(ctx); r != nil && !r.trusted {
		r.trusted = true
		r.connections.protect(r.connection)
	}
}

// Admit puts all that the request weighs to the tenant's account, if that has
// room. Work under the context that it returns takes the tenant's turns.
func Admit(ctx context.Context, tenant string) (context.Context, error) {
	if r := requestOf(ctx); r != nil {
		Trust(ctx)
		r.tenant = tenant
	}
	return turns.For(ctx, tenant), Add(ctx, 0)
}

// Add makes the request heavier by so many bytes, if there is room.
func Add(ctx context.Context, bytes int) error {
	r := requestOf(ctx)
	if r == nil {
		return nil
	}
	r.weight += int64(bytes)
	wanted := r.wanted()
	if wanted == r.claim || r.capacity.Exchange(r.claim, wanted) {
		r.claim = wanted
		return nil
	}
	r.weight -= int64(bytes)
	return problem.New(http.StatusTooManyRequests, "intake_full",
		"requests are arriving faster than this node can serve them, and this one has no room within POSTRIDER_MAX_INTAKE of %v: "+
			"send it again shortly, and an event with the same key", r.limit).After(time.Second)
}

// AddAnswer is Add for what is read to be answered with. A request that may
// have changed something is only charged, as 429 would say that it had not.
func AddAnswer(ctx context.Context, bytes int) error {
	r := requestOf(ctx)
	if r == nil || r.readOnly {
		return Add(ctx, bytes)
	}
	r.weight += int64(bytes)
	r.charge()
	return nil
}

// Wait is for an admitted request that is about to wait for news. From now on it weighs only its bytes,
// and takes one of the places for waiting instead. So it keeps none of its tenant's other requests out.
func Wait(ctx context.Context) error {
	r := requestOf(ctx)
	if r == nil || r.waits {
		return nil
	}
	if r.waits = r.waiting.TryTake(capacity.Claim{Tenant: r.tenant, Amount: 1}); !r.waits {
		return problem.New(http.StatusTooManyRequests, "too_many_pulls",
			"this node has no place for another waiting pull of this tenant: pull again shortly, with fewer consumers").After(time.Second)
	}
	r.charge()
	return nil
}

// Mark returns a function that takes back all that is added from now on.
func Mark(ctx context.Context) (takeBack func()) {
	r := requestOf(ctx)
	if r == nil {
		return func() {}
	}
	weight := r.weight
	return func() {
		r.weight = weight
		r.charge()
	}
}

// Fits returns the error that Add would, and holds nothing.
func Fits(ctx context.Context, bytes int) error {
	defer Mark(ctx)()
	return Add(ctx, bytes)
}

// Part returns a context for a part of the request that another goroutine does
// for one tenant. What is added under it goes to that tenant's account, until end.
func Part(ctx context.Context, tenant string) (_ context.Context, end func()) {
	ctx = turns.For(ctx, tenant)
	whole := requestOf(ctx)
	if whole == nil {
		return ctx, func() {}
	}
	part := &request{Intake: whole.Intake, isPart: true, trusted: true, tenant: tenant}
	return context.WithValue(ctx, requestKey{}, part), part.giveBack
}

// Move puts what an admitted request weighs to another tenant's account, whether or not that has room.
func Move(ctx context.Context, tenant string) {
	if r := requestOf(ctx); r != nil {
		r.tenant = tenant
		r.charge()
	}
}

// wanted names the accounts of unknown tenants with a line break, which no tenant's name has.
func (r *request) wanted() capacity.Claim {
	// A request within the limits of its route must be able to get in, however low this limit is set.
	weight := min(r.weight, int64(r.limit)/2)
	switch {
	case r.isPart, r.waits: // which takes no connection, or has a place for its own
		return capacity.Claim{Tenant: r.tenant, Amount: weight}
	case r.tenant != "":
		return capacity.Claim{Tenant: r.tenant, Amount: max(weight, r.leastWeight)}
	case r.weight <= small:
		return capacity.Claim{}
	case r.trusted:
		// Bodies of about one size share an account, so that large ones cannot crowd out smaller ones.
		return capacity.Claim{Tenant: "\n" + strconv.Itoa(bits.Len64(uint64(r.weight))/2), Amount: weight}
	default:
		return capacity.Claim{Tenant: "\nstrangers", Amount: weight}
	}
}
