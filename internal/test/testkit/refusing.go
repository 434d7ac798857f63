package testkit

import (
	"net"
	"testing"
)

// RefusingAddress returns a loopback address where nothing listens. A closed
// listener's port could go to another test, so this is the near end of a
// connection that stays open until the test ends.
func RefusingAddress(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	conn, err := net.Dial("tcp", listener.Addr().String())
	Must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return conn.LocalAddr().String()
}
