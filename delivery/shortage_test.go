package delivery_test

import (
	"context"
	"net"
	"os"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"example.com/postrider/internal/node"
	kit "example.com/postrider/internal/test/testkit"
)

func TestANodeWithoutFilesBlamesNoEndpoint(t *testing.T) {
	t.Parallel()
	var mended atomic.Bool
	working := kit.Resolver(kit.Hosts{"hooks.test": {"127.0.0.1"}})
	app := kit.Start(t, func(c *node.Config) {
		c.Sending.Resolver = &net.Resolver{PreferGo: true, Dial: func(ctx context.Context, network, address string) (net.Conn, error) {
			if !mended.Load() {
				return nil, &net.OpError{Op: "dial", Net: network, Err: os.NewSyscallError("socket", syscall.EMFILE)}
			}
			return working.Dial(ctx, network, address)
		}}
	})
	receiver := kit.NewReceiver(t, kit.Statuses(200))
	s := subscribeAt(app, strings.Replace(receiver.URL, "127.0.0.1", "hooks.test", 1), kit.Object{"retry": kit.Object{"max_attempts": 1}})
	events := s.publishMany(30)

	var ready kit.Answer
	kit.Eventually(t, "the node to be unready", func() bool {
		ready = app.Do("GET", "/readyz", nil)
		return ready.Status == 503
	})
	contains(t, "the answer", string(ready.Body), "run out of open files")
	contains(t, "the log", app.Log(), "run out of open files")
	kit.Equal(t, "failing since", s.health()["failing_since"], nil)

	mended.Store(true)
	for _, event := range events {
		kit.Equal(t, "attempts", app.Await(event, "delivered").Int("attempt_count"), 1)
	}
	kit.Eventually(t, "the node to be ready", func() bool { return app.Do("GET", "/readyz", nil).Status == 200 })
}
