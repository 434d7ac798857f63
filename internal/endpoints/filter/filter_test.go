package filter_test

import (
	"context"
	"fmt"
	"go/build"
	"slices"
	"strings"
	"testing"

	"example.com/postrider/internal/endpoints/filter"
)

func TestPasses(t *testing.T) {
	payload := []byte(`{"id":9007199254740993,"huge":18446744073709551615,"amount":19.5,"count":3,"round":2.0,"none":null,
		"lines":[{"n":1},{"n":2}],"customer":{"plan":"pro"},"many":[` + strings.Repeat("1,", 999) + `1]}`)
	var judge filter.Judge
	for source, want := range map[string]string{
		`type == "invoice.paid"`:                           "true",
		`type.startsWith("order.")`:                        "false",
		`"eu" in tags`:                                     "true",
		`payload.id == 9007199254740993`:                   "true",
		`payload.id == 9007199254740992`:                   "false",
		`payload.id in [9007199254740992]`:                 "false",
		`payload.huge == 18446744073709551615u`:            "true",
		`payload.huge == 18446744073709551614u`:            "false",
		`payload.amount > 19 && payload.count < 3.5`:       "true",
		`payload.round == 2 && payload.count % 2 == 1`:     "true",
		`payload.lines.exists(line, line.n == 2)`:          "true",
		`payload.customer == {"plan": "pro"}`:              "true",
		`payload.none == null && !has(payload.other)`:      "true",
		`payload.?other.orValue(0) > 0`:                    "false",
		`payload.other > 0`:                                "no such key",
		`payload.customer.plan`:                            "not true or false",
		`payload.many.all(n, n == 1)`:                      "true",
		`payload.many.all(a, payload.many.all(b, a == b))`: "limit of 1021630 steps",
	} {
		if err := filter.Check(source); err != nil {
			t.Errorf("%s is refused: %v", source, err)
			continue
		}
		passes, err := judge.Passes(t.Context(), source, filter.NewEvent("invoice.paid", []string{"eu"}, payload))
		got := fmt.Sprint(passes)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s gave %s, want %s", source, got, want)
		}
	}
}

// verdict returns "true", "false", or the error of saving or running the filter.
func verdict(t *testing.T, source, payload string) string {
	t.Helper()
	if err := filter.Check(source); err != nil {
		return "refused: " + err.Error()
	}
	passes, err := new(filter.Judge).Passes(t.Context(), source, filter.NewEvent("invoice.paid", []string{"eu"}, []byte(payload)))
	if err != nil {
		return "failed: " + err.Error()
	}
	return fmt.Sprint(passes)
}

func expectTrue(t *testing.T, payload string, sources ...string) {
	t.Helper()
	for _, source := range sources {
		if got := verdict(t, source, payload); got != "true" {
			t.Errorf("%s on %.60s gave %s", source, payload, got)
		}
	}
}

func TestEqualNumbersBehaveAlike(t *testing.T) {
	for _, n := range []string{"200", "200.0", "2e2", "2.000E+2", "20000e-2", "0.2e3"} {
		expectTrue(t, `{"n":`+n+`,"list":[0,`+n+`],"part":120,"half":0.5}`,
			`payload.n * 1.2 > 100`, `payload.n * 1.5 == 300`, `payload.n + 0.5 == 200.5`, `payload.n - 201u == -1`, `-payload.n == -200.0`,
			`payload.n / 3 == 66`, `payload.n / 16.0 == 12.5`, `payload.part / payload.n == 0.6`, `payload.n * payload.half == 100`,
			`payload.n % 7 == 4`, `payload.n % 7.0 == 4u`, `payload.n % 1.5 == 0.5`, `size(payload.list) * 1.5 == 3`,
			`payload.list[payload.n - 199] == 200`, `payload.list[payload.n / 200.0] == 200`, `payload.list[?1.0].hasValue(200u)`,
			`{200: true}[payload.n]`, `{200.0: true}[payload.n]`, `payload.n in {200u: 1}`, `payload.n in [1, 2.5, 200u]`, `200.0 in payload.list`,
			`payload.list == [0.0, 200u]`, `string(payload.n) == "200"`, `string(payload.n * 1e4) == "2000000"`, `type(payload.n) == int`,
			`int(payload.n) == 200 && uint(payload.n) == 200 && double(payload.n) == 200`, `timestamp(payload.n).getMinutes() == 3`,
		)
	}
	expectTrue(t, `{"n":199.5}`, `payload.n * 1.2 > 100`, `payload.n * 2 == 399`, `payload.n / 2 == 99.75`, `payload.n % 2 == 1.5`, `int(payload.n) == 199`)
	for _, zero := range []string{"0", "0.0", "-0", "-0e5"} {
		if got := verdict(t, `1.5 / payload > 1`, zero); got != "failed: division by zero" {
			t.Errorf("dividing by %s gave %s", zero, got)
		}
	}
}

func TestIntegersOf64BitsAreExact(t *testing.T) {
	for _, id := range []string{"9007199254740993", "9007199254740993.0", "9.007199254740993e15"} {
		expectTrue(t, `{"id":`+id+`,"most":18446744073709551615,"least":-9223372036854775808}`,
			`payload.id == 9007199254740993`, `payload.id != 9007199254740992.0`, `payload.id > 9007199254740992.0`,
			`payload.id % 2 == 1`, `payload.id + 2.0 == 9007199254740995`, `payload.id / 1.0 == payload.id`,
			`payload.most - 1 == 18446744073709551614u`, `payload.most % 10 == 5`, `payload.most < 18446744073709551616.0`,
			`payload.most * 2 > payload.most`, `payload.least < -9223372036854775807`, `-payload.least == 9223372036854775808u`)
	}
}

func TestWhatEarlierVersionsAcceptedStillPasses(t *testing.T) {
	expectTrue(t, `{"cents":1999,"at":"2026-07-01T22:30:00Z","name":"M\u00fcller","a":{"b":[1,2,3]},"e":[],"twice":1,"twice":2,"re":"^M.l+er$"}`,
		`payload.cents / 100 == 19`, `payload.cents / 10 % 10 == 9`, `-7 / 2 == -3 && -7 % 2 == -1`, `double(payload.cents) / 100.0 == 19.99`,
		`payload.name == "Müller" && size(payload.name) == 6 && payload.name.size() == 6`, `payload.twice == 2`, `payload["a"]["b"][2] == 3`,
		`payload.name.matches(payload.re) && matches(payload.name, "(?i)MÜ")`, `payload.name + "!" > "M" && bytes(payload.name) != b""`,
		`payload.name.contains("ll") && payload.name.endsWith("er")`, `"b" in payload.a && !(1 in payload.a)`,
		`payload.a.b.map(n, n * 2) == [2, 4, 6]`, `payload.a.b.filter(n, n > 1).size() == 2`, `payload.a.b.exists_one(n, n == 2)`,
		`payload.a.b.map(n, n > 2, [n]) == [[3]]`, `payload.a.b + [4] == [1, 2, 3, 4]`, `payload.a == {"b": [1, 2, 3]}`, `tags.all(t, t.size() == 2)`,
		`payload.?a.?b.optMap(b, b.size()).orValue(0) == 3`, `payload.?a.optFlatMap(a, a.?c).or(optional.of(1)).value() == 1`,
		`[?payload.?none, ?payload.?cents] == [1999]`, `{?"k": payload.?none} == {}`, `optional.none() == payload.?none`,
		`optional.unwrap([payload.?cents, optional.none()]) == [1999]`, `[payload.?cents].unwrapOpt().size() == 1`,
		`payload.a.b.first().value() == 1 && payload.a.b.last().hasValue()`, `!optional.ofNonZeroValue(payload.e).hasValue()`,
		`type(payload.a) == map && type(payload.e) == list && type(1.0) == double && type(payload.name) == string`,
		`timestamp(payload.at) - duration("1h") < timestamp("2026-07-01T22:00:00Z")`, `duration("90m").getHours() == 1`,
		`timestamp(payload.at) + duration("1h") > timestamp(payload.at)`, `timestamp(payload.at).getHours("-02:00") == 20`,
		`google.protobuf.Duration{seconds: 60} == duration("1m")`, `google.protobuf.DoubleValue{value: 1.5} > 1.0`,
		`(payload.cents > 5 ? payload.a : payload).b[0] == 1`, `dyn(payload.cents) == 1999.0`, `payload.none > 1 || true`, `bool("true") && int("12") == 12`,
	)
}

func TestMistakesAreRefusedWhenSaved(t *testing.T) {
	for source, want := range map[string]string{
		`type == 1.5`: "overload", `tags.exists(t, t > 1)`: "overload", `payload.a.nonesuch()`: "nonesuch", `payload.a * 1.5`: "true or false",
		`paylod.a.b.c.d.e`: "undeclared reference to 'paylod'", strings.Repeat("(", 300) + "true" + strings.Repeat(")", 300): "limit is 250 levels",
		`payload.a.matches("(?=x)")`: "RE2", `timestamp("noon") > timestamp(payload.at)`: "timestamp", `payload.a.exists(x, y > 1.5)`: "column 21",
	} {
		if got := verdict(t, source, `{}`); !strings.HasPrefix(got, "refused") || !strings.Contains(got, want) {
			t.Errorf("%s gave %s, want a refusal with %q", source, got, want)
		}
	}
}

func TestTimeZonesNeedNoFilesOfTheSystem(t *testing.T) {
	expectTrue(t, `{"summer":"2026-07-01T22:30:00Z","winter":"2026-01-01T22:30:00+01:00"}`,
		`timestamp(payload.summer).getHours("Europe/Berlin") == 0`, `timestamp(payload.summer).getDate("Europe/Berlin") == 2`,
		`timestamp(payload.winter).getHours("Europe/Berlin") == 22`, `timestamp(payload.winter).getMinutes("Asia/Kolkata") == 0`)
	if got := verdict(t, `timestamp(0).getHours("Europe/Atlantis") == 0`, `{}`); !strings.Contains(got, "unknown time zone Europe/Atlantis") {
		t.Errorf("an unknown zone gave %s", got)
	}
	// The time package prefers the system's files, and a test cannot hide them from it.
	if own, err := build.ImportDir(".", 0); err != nil || !slices.Contains(own.Imports, "time/tzdata") {
		t.Errorf("the zones are not built in (%v)", err)
	}
}

func TestMapsAreLoopedOverInOrder(t *testing.T) {
	expectTrue(t, `{"h":1,"b":1,"g":1,"a":1,"f":1,"c":1,"e":1,"d":1}`,
		`payload.map(k, k) == ["a", "b", "c", "d", "e", "f", "g", "h"]`,
		`{5: 0, 3: 0, 8: 0, 1: 0, 7: 0, 2: 0, 6: 0, 4: 0}.map(k, k) == [1, 2, 3, 4, 5, 6, 7, 8]`)
}

func TestRealFiltersPassOnLargePayloads(t *testing.T) {
	for _, size := range []int{120_000, 1_000_000} {
		for _, words := range []string{"Lorem ipsum dolor sit amet, 42. ", "Съешь ещё этих булок, 你好世界。"} {
			expectTrue(t, `{"body":"`+strings.Repeat(words, size/len(words))+` URGENT refund ann@example.com"}`,
				`payload.body.matches("refund")`, `payload.body.matches("(?i)\\b(urgent|chargeback|fraud|dispute)\\b.{0,40}refund")`,
				`payload.body.matches("[\\w.+-]{1,64}@[a-z0-9-]+\\.[a-z]{2,}$") && !payload.body.matches("\\d{13,19}")`,
				`["fraud", "dispute", "chargeback", "refund"].exists(word, payload.body.contains(word)) && size(payload.body) > 1000`)
		}
		line := `{"sku":"A-1234","quantity":2,"price":19.99,"tags":["x","y"]},`
		expectTrue(t, `{"lines":[`+strings.Repeat(line, size/len(line))+`{"sku":"Z-1","quantity":9,"price":100,"tags":["gift"]}]}`,
			`payload.lines.exists(l, l.sku == "Z-1" && l.quantity * l.price > 500)`, `payload.lines.all(l, l.sku.matches("^[A-Z]-[0-9]+$"))`,
			`payload.lines.filter(l, l.price > 1).map(l, l.sku).exists(sku, sku in ["X-1", "Y-1", "Z-1"])`,
			`payload.lines.exists(l, l.tags.exists(tag, tag.startsWith("gi")))`, `payload.lines.all(l, l.?discount.orValue(0) < 10)`)
		expectTrue(t, `[`+strings.Repeat(`{"at":"2026-07-01T22:30:00Z"},`, size/30)+`{"at":"2026-07-02T00:00:00Z"}]`,
			`payload.all(entry, timestamp(entry.at) > timestamp("2026-01-01T00:00:00Z"))`)
		expectTrue(t, `[`+strings.Repeat("1234,", size/5)+`7]`, `7 in payload`, `payload.all(n, n > 0)`, `payload == payload`)
	}
}

func TestAContextDoesNotDecideTheVerdict(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	event := filter.NewEvent("a", nil, []byte(`[`+strings.Repeat("1,", 999)+`1]`))
	if passes, err := new(filter.Judge).Passes(ctx, `payload.all(n, n == 1)`, event); !passes {
		t.Errorf("it gave false, %v", err)
	}
}
