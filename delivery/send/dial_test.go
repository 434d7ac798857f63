package send

import (
	"context"
	"net"
	"net/netip"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"example.com/postrider/internal/share/turns"
)

func TestSpareSocketsAreBoundedAndShared(t *testing.T) {
	sender := New(Config{SpareDials: 8})
	addresses := slices.Repeat([]netip.Addr{netip.MustParseAddr("127.0.0.1")}, 8)
	synctest.Test(t, func(t *testing.T) {
		// sockets starts requests whose addresses are all silent, and counts what they open.
		sockets := func(ctx context.Context, tenant string, requests int) int32 {
			var open atomic.Int32
			for range requests {
				go func() {
					_, _ = sender.dialFirst(turns.For(ctx, tenant), addresses, "1", func(ctx context.Context, _ string) (net.Conn, error) {
						open.Add(1)
						<-ctx.Done()
						return nil, ctx.Err()
					})
				}()
			}
			time.Sleep(time.Minute)
			return open.Load()
		}
		for range 2 { // the second round has what the first gave back
			ctx, cancel := context.WithCancel(t.Context())
			if greedy, modest := sockets(ctx, "greedy", 10), sockets(ctx, "modest", 1); greedy != 10+8 || modest != 1+2 {
				t.Errorf("the tenants opened %d and %d sockets, want 18 and 3", greedy, modest)
			}
			cancel()
			synctest.Wait()
		}
	})
}
