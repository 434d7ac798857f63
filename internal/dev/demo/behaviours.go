package demo

import (
	"hash/crc32"
	"io"
	"net/http"
	"strconv"

	"golang.org/x/time/rate"
)

const (
	healthyPath      = "/healthy"
	flakyPath        = "/flaky"
	rateLimitedPath  = "/rate-limited"
	brokenPath       = "/broken"
	unauthorizedPath = "/unauthorized"
	forgetfulPath    = "/forgetful"
)

func behaviours() *http.ServeMux {
	mux := http.NewServeMux()
	mux.HandleFunc("POST "+healthyPath, healthy)
	mux.HandleFunc("POST "+healthyPath+"/{name}", healthy)
	mux.HandleFunc("POST "+flakyPath, flaky)
	mux.HandleFunc("POST "+rateLimitedPath, rateLimited(rate.NewLimiter(1, 3)))
	mux.HandleFunc("POST "+brokenPath, broken)
	mux.HandleFunc("POST "+unauthorizedPath, unauthorized)
	mux.HandleFunc("POST "+forgetfulPath, forgetful)
	mux.HandleFunc("POST "+tokenPath, issueToken)
	mux.HandleFunc("POST "+guardedPath, guarded)
	return mux
}

func healthy(w http.ResponseWriter, r *http.Request) {
	answer(w, r, http.StatusOK, `{"received":true}`)
}

// flaky fails an event's first zero, one or two attempts.
func flaky(w http.ResponseWriter, r *http.Request) {
	failures := int(crc32.ChecksumIEEE([]byte(r.Header.Get("X-Event-Id"))) % 3)
	if attempt(r) <= failures {
		answer(w, r, http.StatusInternalServerError, `{"error":"deadlock detected, please try again"}`)
		return
	}
	healthy(w, r)
}

func rateLimited(limiter *rate.Limiter) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if !limiter.Allow() {
			w.Header().Set("Retry-After", "3")
			answer(w, r, http.StatusTooManyRequests, `{"error":"more than one request a second"}`)
			return
		}
		healthy(w, r)
	}
}

func broken(w http.ResponseWriter, r *http.Request) {
	answer(w, r, http.StatusInternalServerError, `{"error":"column \"currency\" does not exist"}`)
}

func unauthorized(w http.ResponseWriter, r *http.Request) {
	answer(w, r, http.StatusUnauthorized, `{"error":"the signature does not match our secret"}`)
}

// forgetful acts like a subscriber that stores the idempotency key before it
// does the work, and so calls an event that it lost a duplicate.
func forgetful(w http.ResponseWriter, r *http.Request) {
	if attempt(r) <= 1 {
		answer(w, r, http.StatusServiceUnavailable, `{"error":"the ledger is unavailable"}`)
		return
	}
	answer(w, r, http.StatusConflict, `{"error":"this idempotency key was already seen"}`)
}

// attempt comes from the sender, so the receivers need no memory of their own.
func attempt(r *http.Request) int {
	n, _ := strconv.Atoi(r.Header.Get("X-Delivery-Attempt"))
	return n
}

func answer(w http.ResponseWriter, r *http.Request, status int, body string) {
	_, _ = io.Copy(io.Discard, r.Body)
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, body)
}
