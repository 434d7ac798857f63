package client_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"example.com/postrider/client"
	"example.com/postrider/internal/test/testkit"
)

const hangUp = 0

type reply struct {
	status int
	body   string
}

// scripted gives each reply in turn, and then keeps to the last.
func scripted(t *testing.T, replies ...reply) *testkit.Receiver {
	var served atomic.Int64
	return testkit.NewReceiver(t, func(w http.ResponseWriter, _ *http.Request) {
		next := replies[min(int(served.Add(1)), len(replies))-1]
		if next.status == hangUp {
			panic(http.ErrAbortHandler)
		}
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(next.status)
		fmt.Fprint(w, next.body)
	})
}

func TestWhatIsRetried(t *testing.T) {
	t.Parallel()
	for first, want := range map[int]struct{ safe, unsafe int }{
		hangUp: {2, 1}, 429: {2, 2}, 502: {2, 1}, 503: {2, 1}, 504: {2, 1}, 301: {1, 1}, 401: {1, 1}, 403: {1, 1}, 422: {1, 1}, 500: {1, 1},
	} {
		requests := func(call func(*client.Client) error) int {
			server := scripted(t, reply{first, "<html>"}, reply{202, `{"id":"x"}`})
			err := call(connect(t, server.URL, "key"))
			arrivals := server.Arrivals()
			testkit.Equal(t, fmt.Sprint("success after ", first), err == nil, len(arrivals) == 2)
			testkit.Equal(t, "the last body", string(arrivals[len(arrivals)-1].Body), string(arrivals[0].Body))
			return len(arrivals)
		}
		ctx := t.Context()
		testkit.Equal(t, fmt.Sprint("publishes after ", first), requests(func(c *client.Client) error { return second(c.Publish(ctx, event("k", "1"))) }), want.safe)
		testkit.Equal(t, fmt.Sprint("bulk resends after ", first), requests(func(c *client.Client) error {
			return second(c.ResendAll(ctx, client.DeliveryFilter{}, client.RunOptions{}))
		}), want.safe)
		for name, call := range map[string]func(*client.Client) error{
			"new endpoints": func(c *client.Client) error { return second(c.CreateEndpoint(ctx, client.EndpointSettings{})) },
			"new keys":      func(c *client.Client) error { return second(c.CreateKey(ctx, client.KeySettings{})) },
			"tests":         func(c *client.Client) error { return second(c.TestEndpoint(ctx, "ep")) },
			"resends":       func(c *client.Client) error { return second(c.Resend(ctx, "dlv", "")) },
		} {
			testkit.Equal(t, fmt.Sprint(name, " after ", first), requests(call), want.unsafe)
		}
	}
}

func second[T any](_ T, err error) error { return err }

func TestUnsafeCallIsRetriedWhileNoConnectionIsMade(t *testing.T) {
	t.Parallel()
	var dials atomic.Int64
	refusing := &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) {
		dials.Add(1)
		return nil, errors.New("refused")
	}}
	c := connect(t, "http://127.0.0.1:1", "key", client.WithHTTPClient(&http.Client{Transport: refusing}))
	is(t, second(c.CreateKey(t.Context(), client.KeySettings{})), client.ErrUnavailable)
	testkit.Equal(t, "dials", dials.Load(), 3)
}

func TestDeleteWhoseAnswerWasLostSucceeds(t *testing.T) {
	t.Parallel()
	c := connect(t, scripted(t, reply{hangUp, ""}, reply{404, ""}).URL, "key")
	testkit.Must(t, c.DeleteEndpoint(t.Context(), "ep"))
	is(t, c.DeleteEndpoint(t.Context(), "ep"), client.ErrNotFound)
}

func TestAnotherServers200IsNoReceipt(t *testing.T) {
	t.Parallel()
	for _, body := range []string{"", "<html>", "{}"} {
		c := connect(t, scripted(t, reply{200, body}).URL, "key")
		if second(c.Publish(t.Context(), event("k", "1"))) == nil || second(c.PublishBatch(t.Context(), []client.Event{event("k", "1")})) == nil {
			t.Errorf("%q passed for a receipt", body)
		}
	}
}

func TestRetryAfter(t *testing.T) {
	t.Parallel()
	const givesUp = -time.Second
	for header, want := range map[string]time.Duration{
		"7": 7 * time.Second, "0": 0, "-1": 0, "soon": 0, "Mon, 02 Jan 2006 15:04:05 GMT": 0,
		"Fri, 01 Jan 2100 00:00:00 GMT": givesUp, strings.Repeat("9", 30): givesUp,
	} {
		server := testkit.NewReceiver(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", header)
			w.WriteHeader(http.StatusTooManyRequests)
		})
		ctx, cancel := context.WithCancel(t.Context())
		wait := givesUp
		retry := client.Retry{InitialDelay: 500 * time.Millisecond, Notify: func(_ error, d time.Duration) { wait = d; cancel() }}
		_, err := connect(t, server.URL, "key", client.WithRetry(retry)).Publish(ctx, event("k", "1"))
		cancel()
		is(t, err, client.ErrUnavailable)
		testkit.Equal(t, "whole seconds waited for "+header, wait.Truncate(time.Second), want)
		testkit.Equal(t, "cancelled while waiting", errors.Is(err, context.Canceled), want != givesUp)
	}
}

func TestWaitsGrowWithJitter(t *testing.T) {
	t.Parallel()
	const most = 4 * time.Millisecond
	delay, capped := time.Millisecond, map[time.Duration]bool{}
	retry := client.Retry{InitialDelay: delay, MaxDelay: most, Notify: func(_ error, wait time.Duration) {
		if wait < delay/2 || wait > delay {
			t.Errorf("a wait of %v, want half to all of %v", wait, delay)
		}
		if delay == most {
			capped[wait] = true
		}
		delay = min(2*delay, most)
	}}
	server := scripted(t, reply{503, ""})
	is(t, second(connect(t, server.URL, "key", client.WithRetry(retry)).Publish(t.Context(), event("k", "1"))), client.ErrUnavailable)
	testkit.Equal(t, "requests", len(server.Arrivals()), 10)
	testkit.Equal(t, "the waits differ", len(capped) > 1, true)
}

// sentKeys returns the keys of each batch request, run together.
func sentKeys(t *testing.T, server *testkit.Receiver) (requests []string) {
	for _, arrival := range server.Arrivals() {
		var body struct{ Events []client.Event }
		testkit.Must(t, json.Unmarshal(arrival.Body, &body))
		keys := ""
		for _, e := range body.Events {
			keys += e.IdempotencyKey
		}
		requests = append(requests, keys)
	}
	return requests
}

func TestBatchRetriesOnlyWhatWasBusy(t *testing.T) {
	t.Parallel()
	const busy, down = `{"status":429,"error":{"detail":"busy"},"retry_after":0.02}`, `{"status":503,"error":{"detail":"down"}}`
	server := scripted(t,
		reply{200, `{"results":[{"status":202,"id":"A"},` + down + `,{"status":422,"error":{"detail":"bad"}},` + busy + `]}`},
		reply{503, ""},
		reply{200, `{"results":[{"status":200,"id":"B","duplicate":true},` + busy + `]}`},
	)
	results, err := connect(t, server.URL, "key").PublishBatch(t.Context(), []client.Event{event("a", "1"), event("b", "1"), event("c", "1"), event("d", "1")})
	testkit.Must(t, err)
	testkit.Equal(t, "requests", sentKeys(t, server), []string{"abcd", "bd", "bd"})
	testkit.Equal(t, "the stored", results[:2], []client.Result{{Receipt: client.Receipt{ID: "A"}}, {Receipt: client.Receipt{ID: "B", Duplicate: true}}})
	is(t, results[2].Err, client.ErrInvalid)
	is(t, results[3].Err, client.ErrUnavailable)
	if arrivals := server.Arrivals(); arrivals[1].At.Sub(arrivals[0].At) < 20*time.Millisecond {
		t.Error("it came back before retry_after")
	}
}

func TestBatchRefusedWholeIsHalved(t *testing.T) {
	t.Parallel()
	stored := reply{200, `{"results":[{"status":202,"id":"A"}]}`}
	server := scripted(t, reply{413, ""}, stored, reply{413, ""}, reply{413, ""}, stored)
	results, err := connect(t, server.URL, "key").PublishBatch(t.Context(), []client.Event{event("a", "1"), event("b", "1"), event("c", "1")})
	testkit.Must(t, errors.Join(err, results[0].Err, results[2].Err))
	testkit.Equal(t, "requests", sentKeys(t, server), []string{"abc", "a", "bc", "b", "c"})
	is(t, results[1].Err, client.ErrInvalid)
}
