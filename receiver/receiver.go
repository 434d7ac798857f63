package receiver

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"example.com/postrider/signing"
)

// Receiver verifies and deduplicates webhooks. It is safe for concurrent use.
type Receiver struct {
	config   Config
	verifier verifier
	gate     gate
}

// New returns a receiver, or says what is wrong with the configuration.
func New(config Config) (*Receiver, error) {
	config = config.withDefaults()
	if err := config.check(); err != nil {
		return nil, err
	}
	verifier, err := newVerifier(config)
	if err != nil {
		return nil, err
	}
	return &Receiver{config: config, verifier: verifier}, nil
}

// Wrap returns a handler that passes each verified, new webhook to next.
// Handlers that one receiver wraps share their keys.
func (rc *Receiver) Wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		result, handlers := rc.receive(w, r, next)
		if result.Outcome == Unavailable || result.Outcome == Failed && result.Err != nil {
			rc.config.Log.ErrorContext(r.Context(), "webhook not processed", "key", result.Key, "error", result.Err)
		}
		if rc.config.OnResult != nil {
			rc.config.OnResult(r, result)
		}
		if handlers != nil {
			handlers.send(w)
		} else {
			sendOwn(w, result)
		}
	})
}

// receive also returns the handler's answer, if that is the one to send.
func (rc *Receiver) receive(w http.ResponseWriter, r *http.Request, next http.Handler) (Result, *answer) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, rc.config.MaxBody))
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return reject(http.StatusRequestEntityTooLarge, fmt.Errorf("the body is larger than %d bytes", tooLarge.Limit)), nil
	} else if err != nil {
		return reject(http.StatusRequestTimeout, errors.New("the body broke off")), nil // a 400 would not be retried
	}

	err = rc.verifier.verify(r.Header, body, time.Now())
	if errors.Is(err, signing.ErrNoID) {
		return reject(http.StatusBadRequest, err), nil
	} else if err != nil {
		return reject(http.StatusUnauthorized, err), nil
	}

	key, err := rc.config.Key(withBody(r, body), body)
	if err != nil {
		return reject(http.StatusBadRequest, fmt.Errorf("the webhook has no key: %w", err)), nil
	} else if key == "" {
		return reject(http.StatusBadRequest, errors.New("the webhook has no key")), nil
	}

	result, handlers := rc.once(storedKey(rc.config.Namespace, key), withBody(r, body), next)
	result.Key = key
	return result, handlers
}

func reject(status int, err error) Result { return Result{Outcome: Rejected, Status: status, Err: err} }

func withBody(r *http.Request, body []byte) *http.Request {
	copied := *r
	copied.Body = io.NopCloser(bytes.NewReader(body))
	return &copied
}
