package filter

import (
	"encoding/json"
	"strings"
	"testing"

	"cel.dev/cel-go/cel"
	"pgregory.net/rapid"
)

// Where plain cel-go has a result, ours is the same, but for the rules on numbers and keys.
func TestResultsAreThoseOfPlainCEL(t *testing.T) {
	plain, err := cel.NewEnv(cel.Variable("type", cel.StringType), cel.Variable("tags", cel.ListType(cel.StringType)),
		cel.Variable("payload", cel.DynType), cel.OptionalTypes())
	if err != nil {
		t.Fatal(err)
	}
	const payload = `{"a":[1,2.5,"a",{"a":[]}],"b":"12","c":{"a":300}}`
	decoder := json.NewDecoder(strings.NewReader(payload))
	decoder.UseNumber()
	var decoded any
	if err := decoder.Decode(&decoded); err != nil {
		t.Fatal(err)
	}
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
			p, err := compile(source)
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
