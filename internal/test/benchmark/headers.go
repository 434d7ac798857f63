package main

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
)

// usualHeaders are those of a web framework behind nginx. Go adds Date.
var usualHeaders = http.Header{
	"Server":                    {"nginx"},
	"Cache-Control":             {"no-cache"},
	"Vary":                      {"Origin"},
	"Strict-Transport-Security": {"max-age=31536000; includeSubDomains"},
	"X-Content-Type-Options":    {"nosniff"},
}

// withUsualHeaders also gives each answer an id of its own, so that no two are alike.
func withUsualHeaders(server *httptest.Server) {
	plain := server.Config.Handler
	server.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		maps.Copy(w.Header(), usualHeaders)
		w.Header().Set("X-Request-Id", fmt.Sprintf("%016x%016x", rand.Uint64(), rand.Uint64()))
		plain.ServeHTTP(w, request)
	})
}
