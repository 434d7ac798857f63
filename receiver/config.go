package receiver

import (
	"cmp"
	"errors"
	"log/slog"
	"net/http"
	"time"
)

// Config describes a receiver. It needs a Store, and Secrets or PublicKeys;
// elsewhere, zero means the default.
type Config struct {
	// Secrets are in the "whsec_…" form. A v1 signature by any of them will do.
	Secrets []string
	// PublicKeys are in the "whpk_…" form. A v2a signature by any of them will do.
	// Leave Secrets empty, and nothing that this process holds can forge a webhook.
	PublicKeys []string
	// EndpointID is the sender's id of your endpoint, which v2a signs too. PublicKeys need it.
	EndpointID string
	// Store remembers the keys. Every process behind one URL needs the same one.
	Store Store

	// Key says which webhooks are the same. The default is the webhook-id.
	Key KeyFunc
	// Namespace keeps apart the keys of senders or handlers that share a store.
	Namespace string
	// DuplicateStatus answers a finished duplicate: 200, the default, or 409.
	DuplicateStatus int

	// MaxBody is the largest body, in bytes. The default is 1 MiB.
	MaxBody int64
	// Tolerance is how far the timestamp may be from this clock. The default is 5 minutes.
	Tolerance time.Duration
	// Wait is how long a duplicate waits for the first request to finish. Keep it
	// under the sender's timeout. The default is 10 seconds.
	Wait time.Duration
	// Timeout ends the handler's context. The default is 5 minutes.
	Timeout time.Duration
	// Lease is how long a dead process keeps its keys. It does not limit the
	// handler. The default is 30 seconds, and the least is 100 milliseconds.
	Lease time.Duration
	// Retention is how long a finished key is kept. Keep it longer than the
	// sender retries and resends. The default is 30 days.
	Retention time.Duration

	// OnResult is told what became of each request, such as [Duplicate], just
	// before the answer is sent. It is for metrics, and is called concurrently.
	OnResult func(*http.Request, Result)
	// Log gets panics and the store's errors. The default is slog.Default().
	Log *slog.Logger
}

func (c Config) withDefaults() Config {
	c.DuplicateStatus = cmp.Or(c.DuplicateStatus, http.StatusOK)
	c.MaxBody = cmp.Or(c.MaxBody, 1<<20)
	c.Tolerance = cmp.Or(c.Tolerance, 5*time.Minute)
	c.Wait = cmp.Or(c.Wait, 10*time.Second)
	c.Timeout = cmp.Or(c.Timeout, 5*time.Minute)
	c.Lease = cmp.Or(c.Lease, 30*time.Second)
	c.Retention = cmp.Or(c.Retention, 30*24*time.Hour)
	c.Log = cmp.Or(c.Log, slog.Default())
	if c.Key == nil {
		c.Key = byID
	}
	return c
}

func (c Config) check() error {
	switch {
	case len(c.Secrets) == 0 && len(c.PublicKeys) == 0:
		return errors.New("receiver: Config.Secrets is empty; give the endpoint's whsec_ secret, or its whpk_ key in Config.PublicKeys")
	case c.Store == nil:
		return errors.New("receiver: Config.Store is missing; give one from memstore, pgstore or redisstore")
	case c.DuplicateStatus != http.StatusOK && c.DuplicateStatus != http.StatusConflict:
		return errors.New("receiver: Config.DuplicateStatus must be 200 or 409")
	case c.Lease < 100*time.Millisecond:
		return errors.New("receiver: Config.Lease must be at least 100ms")
	case c.MaxBody < 0 || min(c.Tolerance, c.Wait, c.Timeout, c.Retention) < 0:
		return errors.New("receiver: Config.MaxBody, Tolerance, Wait, Timeout and Retention must not be negative")
	}
	return nil
}
