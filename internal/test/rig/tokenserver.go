package rig

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
)

// The one client that a TokenServer knows. The secret has characters that a form must escape.
const ClientID, ClientSecret = "postrider", "client secret+/=&1"

// TokenServer issues tokens by OAuth2's client credentials grant.
type TokenServer struct {
	ExpiresIn int  // in seconds; 0 leaves it out
	InForm    bool // it looks for the client in the form, and not in the Authorization header
	Asked     atomic.Int64
	valid     sync.Map
}

func (s *TokenServer) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	s.Asked.Add(1)
	id, secret, _ := request.BasicAuth()
	secret, _ = url.QueryUnescape(secret)
	if s.InForm {
		id, secret = request.PostFormValue("client_id"), request.PostFormValue("client_secret")
	}
	w.Header().Set("Content-Type", "application/json")
	switch {
	case request.PostFormValue("grant_type") != "client_credentials":
		w.WriteHeader(http.StatusBadRequest)
		_, _ = fmt.Fprint(w, `{"error":"unsupported_grant_type"}`)
	case id != ClientID || secret != ClientSecret:
		w.WriteHeader(http.StatusUnauthorized)
		_, _ = fmt.Fprint(w, `{"error":"invalid_client"}`)
	default:
		token, life := "token-"+rand.Text(), ""
		s.valid.Store(token, true)
		if s.ExpiresIn != 0 {
			life = fmt.Sprintf(`,"expires_in":%d`, s.ExpiresIn)
		}
		_, _ = fmt.Fprintf(w, `{"access_token":%q,"token_type":"bearer"%s}`, token, life)
	}
}

// Revoke ends every token that has been issued.
func (s *TokenServer) Revoke() { s.valid.Clear() }

// Accepts reports whether the request has a valid token.
func (s *TokenServer) Accepts(request *http.Request) bool {
	token, bearer := strings.CutPrefix(request.Header.Get("Authorization"), "Bearer ")
	_, valid := s.valid.Load(token)
	return bearer && valid
}

// Guard answers 401 to a request without a valid token, and passes the others on.
func (s *TokenServer) Guard(next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		if s.Accepts(request) {
			next.ServeHTTP(w, request)
		} else {
			w.WriteHeader(http.StatusUnauthorized)
		}
	}
}
