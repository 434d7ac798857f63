package main

import (
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// signingSecret is given to every endpoint.
const signingSecret = "whsec_YmVuY2htYXJrLXNpZ25pbmctc2VjcmV0LTMyLWJ5dGU="

// verifyEvery samples signatures: enough to show that a sender signs, without
// taking the cores that it is being measured on.
const verifyEvery = 101

// receiver stands for all the endpoints of one workload, at /0, /1 and so on.
type receiver struct {
	behaviour behaviour
	ledger    *ledger
	payloads  payloads
	verifier  *standardwebhooks.Webhook
	server    *httptest.Server
	buffers   sync.Pool

	requests atomic.Int64 // ever begun
	open     atomic.Int64 // not yet answered or abandoned
}

func startReceiver(b behaviour, l *ledger, p payloads, https bool, adjust func(*httptest.Server)) (*receiver, error) {
	verifier, err := standardwebhooks.NewWebhook(signingSecret)
	if err != nil {
		return nil, err
	}
	r := &receiver{behaviour: b, ledger: l, payloads: p, verifier: verifier}
	r.buffers.New = func() any { return new(make([]byte, p.size()+1)) }
	r.server = httptest.NewUnstartedServer(r)
	if adjust != nil {
		adjust(r.server)
	}
	if https {
		r.server.StartTLS()
	} else {
		r.server.Start()
	}
	return r, nil
}

// writeReceiverCA writes the certificate that every HTTPS receiver presents.
func writeReceiverCA(path string) error {
	server := httptest.NewTLSServer(nil)
	defer server.Close()
	return os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600)
}

func (r *receiver) url(endpoint int) string {
	return r.server.URL + "/" + strconv.Itoa(endpoint)
}

// close does not wait, as the test server's own Close would for requests that hang.
func (r *receiver) close() { _ = r.server.Config.Close() }

func (r *receiver) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	r.requests.Add(1)
	r.open.Add(1)
	defer r.open.Add(-1)

	if request.Header.Get("X-Ordering-Key") == stuckKey {
		w.WriteHeader(http.StatusInternalServerError)
		return
	}
	endpoint, err := strconv.Atoi(strings.TrimPrefix(request.URL.Path, "/"))
	event, ok := r.read(request)
	if request.Context().Err() != nil {
		return // the sender gave up part way, and will try again
	}
	if err != nil || !ok {
		r.ledger.reject()
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	status := r.behaviour(request.Context(), endpoint)
	if status == http.StatusNoContent {
		r.ledger.arrive(event, endpoint, time.Now())
	}
	w.WriteHeader(status)
}

// read takes the whole body even of a request that will hang: only then does
// net/http notice a sender that gives up.
func (r *receiver) read(request *http.Request) (event int, ok bool) {
	buffer := r.buffers.Get().(*[]byte)
	defer r.buffers.Put(buffer)
	// The buffer is one byte too long, so a right body ends in an early EOF.
	n, _ := io.ReadFull(request.Body, *buffer)
	body := (*buffer)[:n]
	event, ok = r.payloads.recognise(body)
	if ok && event%verifyEvery == 0 {
		ok = r.verifier.Verify(body, request.Header) == nil
	}
	return event, ok
}
