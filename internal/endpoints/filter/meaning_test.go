package filter

import (
	"encoding/json"
	"strings"
	"testing"

	"cel.dev/cel-go/cel"
	"pgregory.net/rapid"

	"example.com/postrider/internal/share/program/meter"
	"example.com/postrider/internal/share/program/programtest"
)

func plainCEL(t *testing.T) *cel.Env {
	t.Helper()
	plain, err := cel.NewEnv(cel.Variable("type", cel.StringType), cel.Variable("tags", cel.ListType(cel.StringType)),
		cel.Variable("payload", cel.DynType), cel.OptionalTypes())
	if err != nil {
		t.Fatal(err)
	}
	return plain
}

func decode(t *testing.T, payload string) (decoded any) {
	t.Helper()
	decoder := json.NewDecoder(strings.NewReader(payload))
	decoder.UseNumber()
	if err := decoder.Decode(&decoded); err != nil {
		t.Fatal(err)
	}
	return decoded
}

// Where plain cel-go has a result, ours is the same, but for the rules on numbers and keys.
func TestResultsAreThoseOfPlainCEL(t *testing.T) {
	const payload = `{"a":[1,2.5,"a",{"a":[]}],"b":"12","c":{"a":300}}`
	plain, decoded := plainCEL(t), decode(t, payload)
	event := NewEvent("a", []string{"a"}, []byte(payload))
	rapid.Check(t, func(t *rapid.T) {
		for range 10 {
			source := "payload.a.map(x, x == 1, " + drawExpression(t, 2) + ")"
			checked, issues := plain.Compile(source)
			if issues.Err() != nil {
				continue
			}
			runnable, err := plain.Program(checked)
			if err != nil {
				continue
			}
			want, _, err := runnable.Eval(map[string]any{"type": "a", "tags": []string{"a"}, "payload": decoded})
			if err != nil || differsByDesign(source) {
				continue
			}
			p, err := ofFilters.compile(source)
			if err != nil {
				t.Fatalf("%s %v", source, err)
			}
			m := event.meter()
			if got, err := p.run(event, m); err != nil || !newEvaluation(event, m).equal(got, want) {
				t.Fatalf("%s gave %v (%v), want %v", source, got, err, want)
			}
		}
	})
}

// differsByDesign is true of divisions, of maps with odd keys, of messages,
// and of loops over a map with several keys.
func differsByDesign(source string) bool {
	return strings.Contains(source, " / ") || strings.Contains(source, "{dyn") || strings.Contains(source, "{value:") ||
		strings.Contains(source, "(x, dyn") && (strings.Contains(source, "(payload)") || strings.Contains(source, `"b":`))
}

// Version 0.1.0 allowed 100,000 units of CEL's cost, "about one for each comparison".
func TestComparisonsThatCELsCostAllowedStillFit(t *testing.T) {
	const celCostLimit = 100_000
	plain := plainCEL(t)
	payload := `[` + programtest.Repeated(30, `{"n":7,"s":"abc"}`) + `]`
	for _, body := range []string{
		`a.n == b.n`, `a.n + b.n > 0`, `a.s <= b.s`, `a.s.startsWith(b.s)`, `a.s.contains(b.s)`, `a.s.matches("^a")`, `b.n in [1, 3, 7]`, `has(b.n) && !has(b.m)`,
	} {
		source := "payload.all(a, payload.all(b, " + body + "))"
		checked, _ := plain.Compile(source)
		runnable, err := plain.Program(checked, cel.CostLimit(celCostLimit))
		if err != nil {
			t.Fatal(err)
		}
		_, details, err := runnable.Eval(map[string]any{"payload": decode(t, payload)})
		if err != nil {
			t.Fatal(err)
		}
		p, err := ofFilters.compile(source)
		if err != nil {
			t.Fatal(err)
		}
		event := NewEvent("a", nil, []byte(payload))
		m := event.meter()
		if _, err := p.run(event, m); err != nil || m.Spent()*celCostLimit > int(*details.ActualCost())*meter.BaseSteps {
			t.Errorf("%s takes %d steps for a cost of %d (%v)", body, m.Spent(), *details.ActualCost(), err)
		}
	}
}
