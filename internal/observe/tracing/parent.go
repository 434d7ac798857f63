package tracing

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"go.opentelemetry.io/otel/propagation"
)

// A span's parent travels, and is stored, as one text: the W3C traceparent, and
// then a space and the tracestate if there is one. Only this file looks inside.

const (
	parentHeader = "traceparent"
	stateHeader  = "tracestate"

	// W3C Trace Context asks that this much of a tracestate be passed on, and
	// that longer entries than these be the first to go.
	maxState      = 512
	maxStateEntry = 128
)

// FromHeaders returns the parent that a request names, or "" if it names none.
// A broken header is left out, as it must not cost a producer its event.
func FromHeaders(header http.Header) string {
	parent := header.Get(parentHeader)
	if parent == "" {
		return ""
	}
	return inject(extractFrom(parent, strings.Join(header.Values(stateHeader), ",")))
}

// SetHeaders passes a parent on in a request.
func SetHeaders(header http.Header, parent string) {
	traceparent, state, _ := strings.Cut(parent, " ")
	if traceparent != "" {
		header.Set(parentHeader, traceparent)
	}
	if state != "" {
		header.Set(stateHeader, state)
	}
}

func extract(parent string) context.Context {
	traceparent, state, _ := strings.Cut(parent, " ")
	return extractFrom(traceparent, state)
}

func extractFrom(traceparent, state string) context.Context {
	return propagation.TraceContext{}.Extract(context.Background(), propagation.MapCarrier{parentHeader: traceparent, stateHeader: state})
}

func inject(ctx context.Context) string {
	carrier := propagation.MapCarrier{}
	propagation.TraceContext{}.Inject(ctx, carrier)
	if state := shorten(carrier[stateHeader]); state != "" {
		return carrier[parentHeader] + " " + state
	}
	return carrier[parentHeader]
}

// shorten drops whole entries until a tracestate fits: the long ones, and then the last.
func shorten(state string) string {
	for len(state) > maxState {
		entries := strings.Split(state, ",")
		drop := len(entries) - 1
		for i, entry := range entries {
			if len(entry) > maxStateEntry {
				drop = i
			}
		}
		state = strings.Join(slices.Delete(entries, drop, drop+1), ",")
	}
	return state
}
