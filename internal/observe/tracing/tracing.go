// Package tracing carries a producer's trace through to each attempt, and
// exports spans when the standard OTEL_ variables name a collector.
package tracing

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"strings"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracegrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/sdk/resource"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
)

// Tracer exports spans. A nil one is off: it makes no span and passes a
// traceparent on unchanged.
type Tracer struct {
	provider *sdk.TracerProvider
	tracer   trace.Tracer
}

// FromEnvironment returns nil unless the variables ask for traces.
func FromEnvironment(ctx context.Context, version string, log *slog.Logger) (*Tracer, error) {
	setting := func(name string) string {
		return cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_TRACES_"+name), os.Getenv("OTEL_EXPORTER_OTLP_"+name))
	}
	switch exporter := choice(os.Getenv("OTEL_TRACES_EXPORTER")); {
	case choice(os.Getenv("OTEL_SDK_DISABLED")) == "true", exporter == "none", exporter == "" && setting("ENDPOINT") == "":
		return nil, nil
	case exporter != "" && exporter != "otlp":
		return nil, fmt.Errorf("OTEL_TRACES_EXPORTER is %q: use otlp or none", exporter)
	}

	var exporter sdk.SpanExporter
	var err error
	switch protocol := cmp.Or(choice(setting("PROTOCOL")), "http/protobuf"); protocol {
	case "http/protobuf":
		exporter, err = otlptracehttp.New(ctx)
	case "grpc":
		exporter, err = otlptracegrpc.New(ctx)
	default:
		return nil, fmt.Errorf("OTEL_EXPORTER_OTLP_PROTOCOL is %q: use http/protobuf or grpc", protocol)
	}
	if err != nil {
		return nil, fmt.Errorf("set up the trace exporter: %w", err)
	}
	service, err := resource.New(ctx,
		resource.WithAttributes(attribute.String("service.name", "postrider"), attribute.String("service.version", version)),
		resource.WithFromEnv())
	if err != nil {
		return nil, fmt.Errorf("read OTEL_RESOURCE_ATTRIBUTES: %w", err)
	}
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { log.Warn("cannot export traces", "error", err) }))
	return New(sdk.NewTracerProvider(sdk.WithBatcher(exporter), sdk.WithResource(service))), nil
}

// choice reads a setting that takes one of a few words, in any case as the specification asks.
func choice(value string) string { return strings.ToLower(strings.TrimSpace(value)) }

// New returns a tracer over a provider.
func New(provider *sdk.TracerProvider) *Tracer {
	return &Tracer{provider: provider, tracer: provider.Tracer("example.com/postrider")}
}

// Stop exports the spans that are left.
func (t *Tracer) Stop(ctx context.Context) error {
	if t == nil {
		return nil
	}
	return t.provider.Shutdown(ctx)
}

// Span is one step of a trace.
type Span struct {
	// Traceparent is what the next step takes as its parent, in the form that FromHeaders gives.
	Traceparent string
	span        trace.Span
}

// Publish starts the span of an event's way in.
func (t *Tracer) Publish(parent string) Span {
	return t.start(parent, "publish", trace.SpanKindProducer)
}

// Attempt starts the span of one request to a receiver.
func (t *Tracer) Attempt(parent string) Span { return t.start(parent, "attempt", trace.SpanKindClient) }

func (t *Tracer) start(parent, name string, kind trace.SpanKind) Span {
	if t == nil {
		return Span{Traceparent: parent}
	}
	ctx, span := t.tracer.Start(extract(parent), name, trace.WithSpanKind(kind))
	return Span{Traceparent: inject(ctx), span: span}
}

// Facts describe a span. They never hold a payload, a secret or a URL.
type Facts struct {
	Event, Delivery, Endpoint fmt.Stringer
	Tenant, Type              string
	Attempt, Status           int
	Failure                   string
}

// End ends the span. It asks for the facts only if the span is recorded.
func (s Span) End(describe func() Facts) {
	if s.span == nil || !s.span.IsRecording() {
		return
	}
	facts := describe()
	s.span.SetAttributes(attribute.String("postrider.tenant", facts.Tenant), attribute.String("postrider.event_type", facts.Type))
	for name, id := range map[string]fmt.Stringer{"event_id": facts.Event, "delivery_id": facts.Delivery, "endpoint_id": facts.Endpoint} {
		if id != nil {
			s.span.SetAttributes(attribute.Stringer("postrider."+name, id))
		}
	}
	for name, number := range map[string]int{"postrider.attempt": facts.Attempt, "http.response.status_code": facts.Status} {
		if number != 0 {
			s.span.SetAttributes(attribute.Int(name, number))
		}
	}
	if facts.Failure != "" {
		s.span.SetStatus(codes.Error, facts.Failure)
	}
	s.span.End()
}
