// Package problem holds the errors that are the caller's to mend. Each has an
// HTTP status, a stable code, and a sentence that names the field and the mend.
// Any other error is Postrider's own failure.
package problem

import (
	"fmt"
	"net/http"
	"time"

	"example.com/postrider/internal/values/ids"
)

// Error is a refusal that can be shown to whoever asked.
type Error struct {
	Status     int
	Code       string
	Detail     string
	Field      string        // the field, header or parameter at fault, if one is
	EventID    ids.Event     // for idempotency_key_reused: the event that holds the key
	Path       string        // for schema_violation: a JSON Pointer into the payload
	RetryAfter time.Duration // for 429 and 503

	// The rest lets pages say it in their own words. The API leaves it out.
	Fault string // what Detail says after the field's name
	Rule  string // which of the rules under one code and field was broken, if pages need to know
	Value string // the value or limit that a page's sentence names
}

// The rules that pages word for themselves.
const (
	RuleTypeIsList     = "type_is_list"
	RuleTooManyHeaders = "too_many_headers"
	RuleSpanReversed   = "span_reversed"
	RuleHTTPSOnly      = "https_only"
	RuleSearchOfTenant = "search_of_tenant"
)

func (e *Error) Error() string { return e.Detail }

// New returns a problem that is about no single field.
func New(status int, code, format string, args ...any) *Error {
	return &Error{Status: status, Code: code, Detail: fmt.Sprintf(format, args...)}
}

// Missing says that a required field was left out, and what to put there.
func Missing(field, mend string) *Error {
	return about(field, http.StatusBadRequest, "missing_field", "is required: %s", mend)
}

// Invalid says what is wrong with a field. The text follows the field's name.
func Invalid(field, format string, args ...any) *Error {
	return about(field, http.StatusUnprocessableEntity, "invalid_value", format, args...)
}

// Unknown says that there is no such field. The text follows the field's name.
func Unknown(field, format string, args ...any) *Error {
	return about(field, http.StatusUnprocessableEntity, "unknown_field", format, args...)
}

// TooLarge says that a field is past its limit. The text follows its name.
func TooLarge(field, format string, args ...any) *Error {
	return about(field, http.StatusRequestEntityTooLarge, "too_large", format, args...)
}

// NotFound also answers for what exists but belongs to another tenant.
func NotFound[K ids.Kind](id ids.ID[K]) *Error {
	return New(http.StatusNotFound, "not_found", "there is no %s %s", id.Noun(), id)
}

// Conflict says that the thing is in the wrong state for what was asked.
func Conflict(code, format string, args ...any) *Error {
	return New(http.StatusConflict, code, format, args...)
}

// Forbidden says that the caller is known, and may not do this.
func Forbidden(format string, args ...any) *Error {
	return New(http.StatusForbidden, "forbidden", format, args...)
}

// After sets how long the caller should wait before asking again.
func (e *Error) After(wait time.Duration) *Error {
	e.RetryAfter = wait
	return e
}

// Breaking says which rule was broken.
func (e *Error) Breaking(rule string) *Error {
	e.Rule = rule
	return e
}

// Naming sets the value or limit that a page's sentence names.
func (e *Error) Naming(value any) *Error {
	e.Value = fmt.Sprint(value)
	return e
}

func about(field string, status int, code, format string, args ...any) *Error {
	fault := fmt.Sprintf(format, args...)
	return &Error{Status: status, Code: code, Field: field, Fault: fault, Detail: field + " " + fault}
}
