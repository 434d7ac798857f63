// Package intake admits requests before they cost the node anything, and at
// their true cost. A request weighs its body as it is inflated, the rows that it
// makes and the payloads that it reads. What does not fit gets 429 at once.
//
// The functions act on the request in a context, and do nothing if there is none.
package intake

import (
	"context"
	"io"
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
}

// New returns an intake with a limit of bytes and one of connections.
func New(limit bytesize.Size, maxConnections int) *Intake {
	return &Intake{
		limit: limit, capacity: capacity.New(int64(limit)), leastWeight: 2 * int64(limit) / int64(maxConnections),
		connections: connections{limit: maxConnections},
	}
}

// request is what one request has cost so far. Only its handler touches it.
type request struct {
	*Intake
	connection *connection
	trusted    bool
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
		r := &request{Intake: in, connection: connectionOf(incoming.Context())}
		in.connections.touch(r.connection)
		defer r.end()
		handler.ServeHTTP(w, incoming.WithContext(context.WithValue(incoming.Context(), requestKey{}, r)))
	})
}

func (r *request) end() {
	if r.claim.Amount > 0 {
		r.capacity.Give(r.claim.Tenant, r.claim.Amount)
	}
	r.connections.touch(r.connection)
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
	return problem.New(http.StatusTooManyRequests, "intake_full",
		"requests are arriving faster than this node can serve them, and this one has no room within POSTRIDER_MAX_INTAKE of %v: "+
			"send it again shortly, and an event with the same key", r.limit).After(time.Second)
}

// wanted names the accounts of unknown tenants with a line break, which no tenant's name has.
func (r *request) wanted() capacity.Claim {
	// A request within the limits of its route must be able to get in, however low this limit is set.
	weight := min(r.weight, int64(r.limit)/2)
	switch {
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

// Reader adds what is read from a body to the request's weight, beyond the
// bytes that have been added for it already. It fails when there is no more room.
func Reader(ctx context.Context, body io.Reader, added int) io.Reader {
	return &reader{ctx: ctx, body: body, left: added}
}

type reader struct {
	ctx  context.Context
	body io.Reader
	left int
}

func (r *reader) Read(into []byte) (int, error) {
	n, err := r.body.Read(into)
	if r.left -= n; r.left < 0 {
		if refusal := Add(r.ctx, -r.left); refusal != nil {
			return 0, refusal
		}
		r.left = 0
	}
	return n, err
}
