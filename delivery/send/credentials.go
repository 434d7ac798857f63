package send

import (
	"crypto/tls"
	"crypto/x509"
	"reflect"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/values/ids"
)

// maxCredentials is how many endpoints' tokens and TLS sessions a node keeps. One that
// has dropped out pays with a new token and a new connection.
const maxCredentials = 4096

// credentials is what one endpoint's OAuth2 and TLS settings come to. An edit replaces it whole.
type credentials struct {
	url      string
	oauth2   *endpoints.OAuth2
	tls      *endpoints.TLS
	identity *identity // nil without TLS settings
	tokens   tokens
}

func (c *credentials) areFor(request Request) bool {
	return c.url == request.URL && reflect.DeepEqual(c.oauth2, request.OAuth2) && reflect.DeepEqual(c.tls, request.TLS)
}

type credentialCache struct {
	mu      sync.Mutex
	entries *simplelru.LRU[ids.Endpoint, *credentials]
}

func newCredentialCache() *credentialCache {
	entries, _ := simplelru.NewLRU[ids.Endpoint, *credentials](maxCredentials, nil) // fails only for a size below 1
	return &credentialCache{entries: entries}
}

func (s *Sender) credentialsOf(request Request) *credentials {
	cache := s.credentials
	cache.mu.Lock()
	defer cache.mu.Unlock()
	own, ok := cache.entries.Get(request.Endpoint)
	if !ok || !own.areFor(request) {
		own = &credentials{url: request.URL, oauth2: request.OAuth2, tls: request.TLS}
		if request.TLS != nil {
			own.identity = newIdentity(*request.TLS, s.config.RootCAs)
		}
		cache.entries.Add(request.Endpoint, own)
	}
	return own
}

// identity is one endpoint's side of a TLS connection. It is part of the route, so its connections are its
// alone. So are its sessions: to resume one is to stand on the certificates that were shown when it began.
type identity struct {
	// These are read at first use, outside the cache's lock.
	certificate func() *tls.Certificate // empty if there is none
	roots       func() *x509.CertPool
	sessions    tls.ClientSessionCache
}

func newIdentity(settings endpoints.TLS, nodeRoots *x509.CertPool) *identity {
	return &identity{
		certificate: sync.OnceValue(func() *tls.Certificate {
			pair, _ := tls.X509KeyPair([]byte(settings.Certificate), []byte(settings.Key)) // It was checked when it was saved.
			return &pair
		}),
		roots:    sync.OnceValue(func() *x509.CertPool { return withAuthorities(nodeRoots, settings.CA) }),
		sessions: tls.NewLRUClientSessionCache(2), // the receiver's and the token server's
	}
}

// withAuthorities adds to a copy of the node's authorities, where nil is the system's.
func withAuthorities(roots *x509.CertPool, extra string) *x509.CertPool {
	if extra == "" {
		return roots
	}
	if roots != nil {
		roots = roots.Clone()
	} else if roots, _ = x509.SystemCertPool(); roots == nil {
		roots = x509.NewCertPool()
	}
	roots.AppendCertsFromPEM([]byte(extra))
	return roots
}
