package tracing_test

import (
	"log/slog"
	"strings"
	"testing"

	sdk "go.opentelemetry.io/otel/sdk/trace"

	"example.com/postrider/internal/node"
	"example.com/postrider/internal/observe/tracing"
	kit "example.com/postrider/internal/test/testkit"
)

func TestMain(m *testing.M) { kit.Main(m) }

func TestATracestateReachesEachAttempt(t *testing.T) {
	const parent = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"
	entry := func(key string, size int) string { return key + "=" + strings.Repeat("x", size-len(key)-1) }
	four := strings.Join([]string{entry("a", 128), entry("b", 127), entry("c", 127), entry("d", 127)}, ",")
	for mode, tracer := range map[string]*tracing.Tracer{"off": nil, "on": tracing.New(sdk.NewTracerProvider())} {
		app := kit.Start(t, func(c *node.Config) { c.Tracer = tracer })
		for name, row := range map[string]struct{ parent, state, want string }{
			"plain":      {parent, "rojo=00f0, congo=t61 rc", "rojo=00f0,congo=t61 rc"},
			"none":       {parent, "", ""},
			"broken":     {parent, "no equals sign", ""},
			"no-parent":  {"", "rojo=1", ""},
			"long-entry": {parent, entry("a", 200), entry("a", 200)},
			"at-limit":   {parent, four, four},
			"too-many":   {parent, four + ",e=1", four},
			"too-long":   {parent, entry("z", 129) + "," + four, four},
		} {
			receiver := kit.NewReceiver(t, kit.Statuses(500, 200))
			app.Endpoint(name, receiver.URL, kit.Object{"retry": kit.Object{"initial_delay": "10ms"}})
			app.Expect(202, "POST", "/v1/events", kit.Object{"tenant": name, "type": "a", "payload": 1},
				"Idempotency-Key", "k", "Traceparent", row.parent, "Tracestate", row.state)
			for _, arrival := range receiver.Await(2) {
				kit.Equal(t, mode+", "+name+": tracestate", arrival.Header.Get("Tracestate"), row.want)
				if row.parent != "" {
					kit.Equal(t, mode+", "+name+": the length of traceparent", len(arrival.Header.Get("Traceparent")), len(parent))
				}
			}
		}
	}
}

func TestSettingsAreReadInAnyCase(t *testing.T) {
	for _, row := range []struct {
		exporter, protocol, disabled string
		on                           bool
	}{
		{"OTLP", "", "", true},
		{"Otlp", "HTTP/Protobuf", "False", true},
		{"", "GRPC", "", true},
		{"NONE", "", "", false},
		{"otlp", "", "TRUE", false},
	} {
		t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", "http://"+kit.RefusingAddress(t))
		t.Setenv("OTEL_TRACES_EXPORTER", row.exporter)
		t.Setenv("OTEL_EXPORTER_OTLP_PROTOCOL", row.protocol)
		t.Setenv("OTEL_SDK_DISABLED", row.disabled)
		tracer, err := tracing.FromEnvironment(t.Context(), "test", slog.New(slog.DiscardHandler))
		if err != nil || (tracer != nil) != row.on {
			t.Errorf("%+v: on = %t, error %v", row, tracer != nil, err)
		}
		kit.Must(t, tracer.Stop(t.Context()))
	}
}
