package faulttest

import (
	"io"
	"net"
	"net/url"
	"sync/atomic"
	"testing"

	"example.com/postrider/internal/test/testkit"
)

// movingAddress stands for a DNS name or a load balancer. New connections go
// to the server that it points at, and open ones stay where they are.
type movingAddress struct {
	URL    string
	target atomic.Pointer[string]
}

func newMovingAddress(t *testing.T, databaseURL string) *movingAddress {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	address := &movingAddress{URL: withHost(t, databaseURL, listener.Addr().String())}
	address.pointAt(t, databaseURL)
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go address.forward(client)
		}
	}()
	return address
}

func (a *movingAddress) pointAt(t *testing.T, databaseURL string) {
	a.target.Store(new(hostOf(t, databaseURL)))
}

func (a *movingAddress) forward(client net.Conn) {
	defer client.Close()
	server, err := net.Dial("tcp", *a.target.Load())
	if err != nil {
		return
	}
	go func() {
		defer server.Close()
		_, _ = io.Copy(server, client)
	}()
	_, _ = io.Copy(client, server)
}

func hostOf(t *testing.T, databaseURL string) string {
	parsed, err := url.Parse(databaseURL)
	testkit.Must(t, err)
	return parsed.Host
}

func withHost(t *testing.T, databaseURL, host string) string {
	parsed, err := url.Parse(databaseURL)
	testkit.Must(t, err)
	parsed.Host = host
	return parsed.String()
}
