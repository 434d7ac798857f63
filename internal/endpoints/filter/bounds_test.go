package filter

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/postrider/internal/share/program/meter"
	"example.com/postrider/internal/share/program/programtest"
)

const (
	// maxCompileBytes is what compiling any one filter may allocate.
	maxCompileBytes = 50 << 20
	// slack is for what a run allocates once, such as its error.
	slack = 64 << 10
)

// runBounded fails if a run allocates more than it paid for, or if a second one differs.
func runBounded(t rapid.TB, p *program, source, payload string) error {
	t.Helper()
	event := NewEvent("invoice.paid", []string{"eu", "b2b"}, []byte(payload))
	if _, err := event.payload(); err != nil {
		t.Fatal(err)
	}
	first, second := event.meter(), event.meter()
	_, want := p.run(event, first)
	var err error
	allocated := programtest.Allocated(func() { _, err = p.run(event, second) })
	switch {
	case err != nil && strings.Contains(err.Error(), "internal error"):
		t.Fatalf("%s: %v", source, err)
	case first.Spent() != second.Spent() || fmt.Sprint(err) != fmt.Sprint(want):
		t.Fatalf("%s took %d steps (%v), and then %d (%v)", source, first.Spent(), want, second.Spent(), err)
	case allocated > slack+meter.BytesPerStep*second.Spent() && !programtest.RaceDetector():
		t.Fatalf("%s allocated %d bytes in %d steps", source, allocated, second.Spent())
	}
	return err
}

func compileBounded(t rapid.TB, source string) (p *program, err error) {
	t.Helper()
	if allocated := programtest.Allocated(func() { p, err = ofFilters.compile(source) }); allocated > maxCompileBytes && !programtest.RaceDetector() {
		t.Fatalf("compiling %.200s allocated %d bytes", source, allocated)
	}
	return p, err
}

func TestNoGeneratedFilterEscapes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		source, payload := drawFilter(t), programtest.Payload(t)
		if len(source) > MaxLength {
			t.Skip("too long")
		}
		if p, err := compileBounded(t, source); err == nil {
			_ = runBounded(t, p, source, payload)
		}
	})
}

// costly are filters that would run for minutes or for ever on costlyPayload.
func costly() []string {
	grow := func(start, step string) string { return start + strings.Repeat(".map(x,"+step+")", 40) }
	sources := []string{
		grow("[payload.list]", "x+x") + ".exists(x, 2 in x)",
		grow("[payload.text]", "x+x") + ".size() > 0",
		grow("[bytes(payload.text)]", "x+x") + ".size() > 0",
		grow("[payload.list]", "[x,x]") + ".exists(x, x == x)",
		grow("[payload.list]", "{1:x,2:x}") + ".exists(x, x in [x])",
		grow("[payload.list]", "[x,x]") + ".exists(x, optional.of(x).hasValue(x))",
		grow("[payload.list]", "[x,x]") + ".exists(x, payload.list.exists(a, payload.list.exists(b, [?x] == [] || optional.unwrap([x]) == [])))",
	}
	for _, body := range []string{
		`false`, `b`, `a.none`, `a.none || a.none || b[0]`, `a + b < 0`, `a + "" == ""`, `2 in payload.list`, `payload != payload`, `"z" in tags`,
		`payload.text.contains("ab")`, `payload.text.matches("b")`, `"b".matches(payload.text)`, `size(payload.text) < 0`, `payload.text < payload.text`,
		`int(payload.text) < 0`, `int("a short text that is no number") < 0`, `timestamp("2026-01-01T00:00:00.123456789+01:00") < timestamp(0)`,
		`timestamp(dyn("2026-13-01T00:00:00Z")) < timestamp(0)`, `duration("1h1m1.5s") < duration("0s")`, `type.endsWith("x")`, `has(a.b) || a.contains(b)`,
		`timestamp(payload.text) < timestamp(0)`, `duration(payload.text) < duration("0s")`, `string(bytes(payload.text)) == ""`,
		`double("2.2250738585072011e-308") < 0`, `payload.tiny < 0`, `payload.halfway < 0`, `1e308 % 5e-324 < 0`, `string(1.0 / 3) == ""`, `payload[payload.text]`,
		`{payload.text: 1}.size() < 0`, `{1:1,2:2,3:3}.exists(k, false)`, `timestamp(0).getHours("Europe/Berlin") < 0`, `timestamp(0).getHours("Atlantis") < 0`,
		`timestamp("9999-01-01T00:00:00Z").getHours("Europe/Berlin") < 0`, `timestamp(0).getHours("+01:00") < 0`, `[a,b].map(x, x).size() < 0`,
		`google.protobuf.Duration{seconds: a} < duration("0s")`, `type(a) == map`, `payload.?a.?b.orValue(false)`, `a.matches(a)`, `"".matches("(" + type)`,
		strings.Repeat("[1].exists(x,", 60) + "a < 0" + strings.Repeat(")", 60),
	} {
		sources = append(sources, "payload.list.exists(a, payload.list.exists(b, "+body+"))")
	}
	return sources
}

func costlyPayload(bytes int) string {
	return `{"tiny":4.9e-324,"halfway":0.500000000000000166533453693773481063544750213623046875,` +
		`"list":[` + programtest.Repeated(bytes*3/8, "1") + `],"text":"` + strings.Repeat("a", bytes/4) + `"}`
}

func TestCostlyFiltersEndAtTheLimit(t *testing.T) {
	for _, source := range programtest.Sample(costly()) {
		p, err := compileBounded(t, source)
		if err != nil {
			t.Fatalf("%s %v", source, err)
		}
		if err := runBounded(t, p, source, costlyPayload(4000)); err == nil || !strings.Contains(err.Error(), "the limit of") {
			t.Errorf("%s gave %v", source, err)
		}
	}
}

// hardToCompile are as long as a filter may be.
func hardToCompile() []string {
	fill := func(start, part, end string) string {
		return start + strings.Repeat(part, (MaxLength-len(start)-len(end))/len(part)) + end
	}
	nest := func(depth int, open, core, shut string) string {
		return strings.Repeat(open, depth) + core + strings.Repeat(shut, depth)
	}
	return []string{
		"[1]" + strings.Repeat(".map(x,{x:x})", 200) + "==[]", "[1]" + strings.Repeat(".map(x,[[[[x]]]])", 200) + "==[]",
		"optional.of(1)" + strings.Repeat(".optMap(x,{x:x})", 200) + ".hasValue()",
		fill("", nest(240, "[", "", "]")+"==[]||", "true"), fill("", nest(240, "{1:", "1", "}")+"=={}||", "true"),
		fill("", nest(30, "[", "", "]")+"==[]||", "true"), fill("", nest(10, "[", "", "]")+"==[]||", "true"),
		nest(240, "optional.of(", "1", ")") + "==1", nest(240, "type(", "1", ")") + "==int", nest(240, "(", "true", ")"), nest(240, "[1].all(x,", "true", ")"),
		fill("[", "[],", "[]]==[]"), fill("[", "{},", "{}]==[]"), fill("", "[]+[]==[]||", "true"), fill("", "{}[1]<{}[1]||", "true"), fill("", "1<1.||", "true"),
		fill("", "1.0<1u||", "true"), fill("", "payload<payload||", "true"), fill("payload", ".a", ""), "payload" + strings.Repeat(".a", 240),
		fill("", "a"+strings.Repeat(".a", 200)+"||", "a"), fill("", "1+", "1>0"), strings.Repeat("1/", 240) + "1>0", fill("", "-", "1>0"), fill("", "(", ""),
		fill("", "payload"+strings.Repeat(".a", 200)+"||", "true"), fill("", ".payload"+strings.Repeat(".a", 200)+"||", "true"),
		fill("tags.all(x,", "dyn(x)"+strings.Repeat(".a", 200)+"||", "true)"), fill("payload.all(x,", "x"+strings.Repeat(".a", 200)+"||", "true)"),
		nest(240, "[1].map(x,", "1", ")") + "==[]", nest(120, "payload.?a.optMap(x,", "1", ")") + ".hasValue()", "[]" + strings.Repeat("[0]", 240),
		fill("", "[]"+strings.Repeat("[0]", 200)+"||", "true"), fill("", "{}"+strings.Repeat("[?{}]", 200)+"==1||", "true"), fill("", "[]"+strings.Repeat(".first().value()", 100)+"||", "true"),
		fill("", "optional.none()"+strings.Repeat(".value()[?0]", 100)+"||", "true"), fill("", ".optional.of("+nest(100, ".optional.of(", "1", ")")+")==1||", "true"),
		fill("", nest(100, ".type(", "1", ")")+"==1||", "true"), nest(120, "payload.?a.optFlatMap(x,", "x", ")") + ".hasValue()",
		fill("", "a?a:", "a"), fill("", "a.b{", ""), fill("", "1 ) [", ""), fill("", "x||", "x"), fill("", `duration("1s")<duration("1s")||`, "true"),
		fill(`type.matches("`, "a{1000}", `")`), fill("", `type.matches("(ab){1000}")||`, "true"), fill(`type.matches(r"(?i)`, `[B-\x{1e942}]`, `")`),
		fill(`type.matches(r"`, `\pL`, `")`),
	}
}

func TestCompilingIsBounded(t *testing.T) {
	for _, source := range programtest.Sample(hardToCompile()) {
		_, _ = compileBounded(t, source)
	}
}

func TestALoopThatNoEventCouldFinishIsRefused(t *testing.T) {
	endless := "[[1]]" + strings.Repeat(".map(x,x+x)", 40) + ".exists(x, 2 in x)"
	for _, source := range []string{endless, "has(payload.a) && " + endless, `type == "a" ? ` + endless + " : true"} {
		if err := Check(source); err == nil || !strings.Contains(err.Error(), "limit of 1000020 steps") {
			t.Errorf("%.40s gave %v", source, err)
		}
	}
}

func TestWorkMayGrowWithThePayload(t *testing.T) {
	const source = `payload.all(line, line.quantity * line.price < 100 && line.sku.matches("^[A-Z]-[0-9]+$"))`
	line := `{"sku":"A-1234","quantity":2,"price":19.99}`
	event := NewEvent("a", nil, []byte("["+programtest.Repeated(16<<20/(len(line)+1), line)+"]"))
	if passes, err := new(Judge).Passes(t.Context(), source, event); !passes {
		t.Errorf("on 16 MiB it gave false, %v", err)
	}
}

func TestAProgramHoldsNoMoreThanItWeighs(t *testing.T) {
	for _, source := range []string{
		`payload.a == 1`, `type.matches("(ab){1000}")`, `type.matches(r"\pL\pL")`, `1 in [` + programtest.Repeated(300, "1.5") + `]`,
		strings.Repeat("tags.all(t,t<t)||", 20) + "true", `nonesuch`,
	} {
		programtest.CheckWeight(t, source, 20, compileAndWeigh)
	}
}
