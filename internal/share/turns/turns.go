// Package turns lets tenants take turns with what they share, so that one who
// asks for much waits for their own work and nobody else does.
//
// A [Line] orders work whose weight is known beforehand, such as the rows of a
// commit. A [Gate] hands out places whose cost is the time that they are held,
// such as database connections and processors.
package turns

import (
	"context"
	"runtime"
)

// Processors is the gate for users' programs, such as filters and schemas. It
// leaves a processor to everything else, where there is more than one.
var Processors = NewGate(max(1, runtime.GOMAXPROCS(0)-1), 0)

type tenantKey struct{}

// For says whose turn the work under the context takes. Work that is for no one
// tenant goes by the name of whoever does it, such as a member of staff or a chore.
func For(ctx context.Context, tenant string) context.Context {
	return context.WithValue(ctx, tenantKey{}, tenant)
}

// Whose returns the name that was given to [For].
func Whose(ctx context.Context) string {
	tenant, _ := ctx.Value(tenantKey{}).(string)
	return tenant
}
