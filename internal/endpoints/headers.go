package endpoints

import (
	"maps"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

const (
	maxHeaders     = 30
	maxHeaderBytes = 16 << 10
)

// reservedHeaders frame the request or are Postrider's own.
var reservedHeaders = []string{
	"connection", "content-encoding", "content-length", "content-type", "expect", "host", "keep-alive",
	"proxy-authorization", "proxy-connection", "te", "trailer", "transfer-encoding", "upgrade",
	"webhook-id", "webhook-signature", "webhook-timestamp",
	"x-correlation-id", "x-delivery-attempt", "x-delivery-id", "x-event-id", "x-event-time", "x-event-type",
	"x-idempotency-key", "x-tenant-id",
}

func editHeaders(e edit) (err error) {
	now, before := &e.target.Private, e.before.Private
	given := maskHeaders(now.Headers) // leaving them out keeps them, as masks do
	e.change.Headers.Apply(&given, nil)
	moved := originOf(now.URL) != originOf(before.URL)
	if e.change.Headers.Given || moved {
		now.Headers, err = checkHeaders(given, before.Headers, moved)
		now.ReadableHeaders = e.readableHeaders(given)
	}
	return err
}

// checkHeaders returns the custom headers to store, with each masked value
// replaced by the one stored before. None follows the endpoint to another origin.
func checkHeaders(given, before map[string]string, moved bool) (map[string]string, error) {
	if len(given) == 0 {
		return nil, nil // as none are read back, so that an edit does not seem to change them
	}
	if len(given) > maxHeaders {
		return nil, problem.Invalid("headers", "has %d entries, and the limit is %d", len(given), maxHeaders).
			Breaking(problem.RuleTooManyHeaders).Naming(maxHeaders)
	}
	checked, size := map[string]string{}, 0
	for _, typed := range slices.Sorted(maps.Keys(given)) {
		name := strings.Trim(typed, " ")
		field := "headers." + input.Excerpt(name)
		if err := checkHeaderName(field, name); err != nil {
			return nil, err
		}
		if twin, ok := findHeader(checked, name); ok {
			return nil, problem.Invalid(field, "and %s are the same header, as case does not count: keep one", twin)
		}
		value, err := input.Line(field, given[typed], maxHeaderBytes)
		if err != nil {
			return nil, err
		}
		if isMask(value) {
			stored, ok := findHeader(before, name)
			if !ok {
				return nil, problem.Invalid(field, "is masked, and no value is stored: send the real one")
			}
			if moved {
				return nil, problem.Invalid("headers", "must be typed again or removed, as the URL now leads to another host, port or scheme: the stored value of %s was meant for the old one", name)
			}
			value = before[stored]
		}
		checked[name] = value
		size += len(name) + len(value)
	}
	if size > maxHeaderBytes {
		return nil, problem.Invalid("headers", "are %d bytes in all, and the limit is 16 KiB", size)
	}
	return checked, nil
}

func checkHeaderName(field, name string) error {
	if !httpguts.ValidHeaderFieldName(name) {
		return problem.Invalid(field, "is not a valid header name: use letters, digits and hyphens")
	}
	if slices.Contains(reservedHeaders, strings.ToLower(name)) {
		return problem.Invalid(field, "is reserved and cannot be set: remove it")
	}
	return nil
}

func findHeader(headers map[string]string, name string) (spelling string, found bool) {
	for spelling := range headers {
		if strings.EqualFold(spelling, name) {
			return spelling, true
		}
	}
	return "", false
}

func maskHeaders(headers map[string]string) map[string]string {
	masked := make(map[string]string, len(headers))
	for name := range headers {
		masked[name] = mask
	}
	return masked
}
