package client

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"time"
)

// The kinds of error, for [errors.Is].
var (
	// ErrInvalid means that the request must be mended: 400, 413 or 422.
	ErrInvalid = errors.New("the request is invalid")
	// ErrKeyReused means that the idempotency key belongs to an event with
	// another type or payload, which [Error.EventID] names. It is also ErrInvalid.
	ErrKeyReused = errors.New("the idempotency key belongs to another event")
	// ErrUnauthorized means that the API key is unknown or revoked: 401.
	ErrUnauthorized = errors.New("the API key is not accepted")
	// ErrForbidden means that the API key lacks the scope or the tenant: 403.
	ErrForbidden = errors.New("the API key may not do this")
	// ErrNotFound means that there is no such thing in the key's reach: 404.
	ErrNotFound = errors.New("not found")
	// ErrConflict means that the thing is in the wrong state: 409.
	ErrConflict = errors.New("wrong state")
	// ErrChanged means that the thing is no longer the version that IfMatch names: 412.
	ErrChanged = errors.New("changed since it was read")
	// ErrUnavailable means that the same call may work later: 429, 502, 503, 504
	// or a network error. The server may have acted all the same, so publish
	// again with the same key.
	ErrUnavailable = errors.New("the server is unavailable")
)

// Error is a refusal by the server, or by the client of what it cannot send.
type Error struct {
	Status  int    `json:"status"`
	Code    string `json:"code,omitempty"`  // stable, such as "invalid_value"; empty if a proxy answered
	Detail  string `json:"detail"`          // what is wrong, and how to mend it
	Field   string `json:"field,omitempty"` // the field at fault, if one is
	EventID string `json:"event_id,omitempty"`
	// RetryAfter is how long the server asked the caller to wait.
	RetryAfter time.Duration `json:"-"`
	// CorrelationID finds the request in the server's log.
	CorrelationID string `json:"-"`
}

func (e *Error) Error() string {
	if e.Code == "" {
		return fmt.Sprintf("%s (%d)", e.Detail, e.Status)
	}
	return fmt.Sprintf("%s (%d %s)", e.Detail, e.Status, e.Code)
}

// Is reports whether the error is of a kind, such as [ErrNotFound].
func (e *Error) Is(kind error) bool {
	switch e.Status {
	case http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity:
		return kind == ErrInvalid || kind == ErrKeyReused && e.Code == "idempotency_key_reused"
	case http.StatusUnauthorized:
		return kind == ErrUnauthorized
	case http.StatusForbidden:
		return kind == ErrForbidden
	case http.StatusNotFound:
		return kind == ErrNotFound
	case http.StatusConflict:
		return kind == ErrConflict
	case http.StatusPreconditionFailed:
		return kind == ErrChanged
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return kind == ErrUnavailable
	}
	return false
}

func invalid(field, fault string) *Error {
	return &Error{Status: http.StatusUnprocessableEntity, Code: "invalid_value", Field: field, Detail: field + " " + fault}
}

// NetworkError is a request that got no whole answer.
type NetworkError struct {
	Err error
	// MaybeReceived is false if no connection was made, so the server did nothing.
	MaybeReceived bool
}

func (e *NetworkError) Error() string { return "no answer from the server: " + e.Err.Error() }

func (e *NetworkError) Unwrap() error { return e.Err }

// Is reports true for [ErrUnavailable], unless the fault is one that waiting
// does not mend: an untrusted certificate, or https to a plain HTTP port.
func (e *NetworkError) Is(kind error) bool {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](e.Err)
	return kind == ErrUnavailable && !untrusted && !errors.Is(e.Err, http.ErrSchemeMismatch)
}
