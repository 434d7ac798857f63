package db

import (
	"context"
	"sync"

	"github.com/jackc/pgx/v5/multitracer"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/postrider/internal/share/turns"
)

// reservedConnections of a pool are kept for tenants that hold none.
const reservedConnections = 2

// newPoolWithTurns returns a pool whose connections go to tenants in turn. The
// tenant is the one that [turns.For] put in a query's context.
func newPoolWithTurns(config *pgxpool.Config, size int32) *pgxpool.Pool {
	config = config.Copy()
	tracer := multitracer.New()
	if config.ConnConfig.Tracer != nil {
		tracer = multitracer.New(config.ConnConfig.Tracer)
	}
	taker := &turnTaker{gate: turns.NewGate(int(size), reservedConnections)}
	tracer.PoolAcquireTracers, tracer.PoolReleaseTracers = []pgxpool.AcquireTracer{taker}, []pgxpool.ReleaseTracer{taker}
	config.ConnConfig.Tracer = tracer
	return newPool(config, size)
}

// turnTaker holds a turn for as long as a connection is in use. It is a tracer
// because that is the one hook that pgx runs before its own queue, and no query can miss it.
type turnTaker struct {
	gate *turns.Gate
	held sync.Map // *pgx.Conn → *turns.Turn
}

type turnKey struct{}

func (t *turnTaker) TraceAcquireStart(ctx context.Context, _ *pgxpool.Pool, _ pgxpool.TraceAcquireStartData) context.Context {
	turn, _ := t.gate.Take(ctx, turns.Whose(ctx)) // if ctx has ended, the pool says so next
	return context.WithValue(ctx, turnKey{}, turn)
}

func (t *turnTaker) TraceAcquireEnd(ctx context.Context, _ *pgxpool.Pool, acquired pgxpool.TraceAcquireEndData) {
	if turn := ctx.Value(turnKey{}).(*turns.Turn); acquired.Conn == nil {
		turn.End()
	} else {
		t.held.Store(acquired.Conn, turn)
	}
}

func (t *turnTaker) TraceRelease(_ *pgxpool.Pool, released pgxpool.TraceReleaseData) {
	if turn, found := t.held.LoadAndDelete(released.Conn); found {
		turn.(*turns.Turn).End()
	}
}
