package send_test

import (
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"example.com/postrider/delivery/send"
	kit "example.com/postrider/internal/test/testkit"
)

// Not parallel, as it looks at the whole process's goroutines.
func TestConnectionsAreReused(t *testing.T) {
	const senders, each = 20, 500
	var connections, requests, failures atomic.Int32
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if n := requests.Add(1); n%10 == 0 {
			http.Error(w, strings.Repeat("x", int(n)), http.StatusInternalServerError) // shorter and longer than what is kept
		}
	}))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	server.Start()
	defer server.Close()
	before := goleak.IgnoreCurrent()

	sender := newSender(t)
	var sending sync.WaitGroup
	for range senders {
		sending.Go(func() {
			for range each {
				if result := sender.Send(t.Context(), to(server.URL)); result.Status != 200 {
					kit.Equal(t, "status", result.Status, 500)
					failures.Add(1)
				}
			}
		})
	}
	sending.Wait()
	kit.Equal(t, "requests", requests.Load(), senders*each)
	kit.Equal(t, "failures", failures.Load(), senders*each/10)
	if n := connections.Load(); n >= 100 {
		t.Errorf("%d connections were made", n)
	}

	sender.Close()
	defer goleak.VerifyNone(t, before) // to name them, if the wait fails
	kit.Eventually(t, "the goroutines to end", func() bool { return goleak.Find(before) == nil })
}

func TestAConnectionClosedWhileIdleCostsNoAttempt(t *testing.T) {
	t.Parallel()
	receiver, sender := kit.NewReceiver(t, kit.Statuses(200)), newSender(t)
	for i := range 50 {
		kit.Equal(t, fmt.Sprint("the error of request ", i), sender.Send(t.Context(), to(receiver.URL)).Error, "")
		receiver.CloseClientConnections()
	}
	kit.Equal(t, "requests", len(receiver.Arrivals()), 50)
}

func TestARequestSentTwiceMayHaveBeenReceived(t *testing.T) {
	t.Parallel()
	var requests atomic.Int32
	receiver, sender := kit.NewReceiver(t, func(w http.ResponseWriter, _ *http.Request) {
		if requests.Add(1) == 2 {
			panic(http.ErrAbortHandler)
		}
		w.WriteHeader(http.StatusConflict)
	}), newSender(t)
	kit.Equal(t, "unanswered on a new connection", sender.Send(t.Context(), to(receiver.URL)).Unanswered, false)
	kit.Equal(t, "unanswered when it broke", sender.Send(t.Context(), to(receiver.URL)).Unanswered, true)
}

func TestGoAwayLosesNothing(t *testing.T) {
	t.Parallel()
	var requests atomic.Int32
	receiver := kit.NewUnstartedReceiver(t, func(w http.ResponseWriter, request *http.Request) {
		if requests.Add(1)%10 == 0 {
			w.Header().Set("Connection", "close") // over HTTP/2 this sends GOAWAY
		}
		w.Header().Set("Protocol", request.Proto)
	})
	receiver.EnableHTTP2, receiver.TLS = true, &tls.Config{}
	onlyHTTP2(receiver.Server)
	receiver.StartTLS()
	sender := newSender(t, receiver.Server)

	var sending sync.WaitGroup
	for range 4 {
		sending.Go(func() {
			for range 20 {
				result := sender.Send(t.Context(), to(receiver.URL))
				kit.Equal(t, "error", result.Error, "")
				kit.Equal(t, "protocol", result.Header["Protocol"], "HTTP/2.0")
			}
		})
	}
	sending.Wait()
	kit.Equal(t, "requests", requests.Load(), 80)
}

// counting starts a server, and returns how many connections it has open.
func counting(t *testing.T, handler http.HandlerFunc) (url string, open *atomic.Int32) {
	open = new(atomic.Int32)
	server := httptest.NewUnstartedServer(handler)
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		open.Add(map[http.ConnState]int32{http.StateNew: 1, http.StateClosed: -1}[state])
	}
	server.Start()
	t.Cleanup(server.Close)
	return server.URL, open
}

func TestAnIdleConnectionEndsWithItsLifetime(t *testing.T) {
	t.Parallel()
	url, connections := counting(t, kit.Statuses(200))
	sender := open(t, send.Config{Guard: guardFor("127.0.0.1/32"), ConnectionLifetime: 200 * time.Millisecond})
	delivered(t, sender.Send(t.Context(), to(url)))
	kit.Eventually(t, "the connection to close", func() bool { return connections.Load() == 0 })
}

// Not parallel, as it opens some four thousand files.
func TestABurstCannotKeepOthersOutOfThePool(t *testing.T) {
	const kept = 2048
	gather, fill := burst(kept + 10)
	crowded, crowd := counting(t, func(_ http.ResponseWriter, r *http.Request) { gather(r) })
	quiet, _ := counting(t, func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.RemoteAddr) })
	sender := newSender(t)
	fill(t, sender, crowded)
	first := sender.Send(t.Context(), to(quiet))
	kit.Equal(t, "the next request's connection", string(sender.Send(t.Context(), to(quiet)).Body), string(first.Body))
	kit.Eventually(t, "the longest idle to close", func() bool { return crowd.Load() == kept-1 })
}
