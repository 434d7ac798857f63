package document_test

import (
	"encoding/json"
	"math/big"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/postrider/internal/share/program/document"
	"example.com/postrider/internal/share/program/programtest"
)

func TestMain(m *testing.M) { programtest.Main(m, 1000) }

func parse(t rapid.TB, text string) document.Value {
	parsed, err := document.Parse([]byte(text))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return parsed.Root()
}

func exactly(number string) *big.Rat {
	n, _ := new(big.Rat).SetString(number)
	return n
}

func holds(v document.Value, want any) bool {
	switch want := want.(type) {
	case json.Number:
		return v.Kind() == document.Number && exactly(v.Text()).Cmp(exactly(string(want))) == 0
	case string:
		return v.Kind() == document.String && v.Text() == want
	case bool:
		return v.Kind() == document.Boolean && (v.Text() == "true") == want
	case []any:
		same := v.Kind() == document.Array && v.Len() == len(want)
		for i, item := range want {
			same = same && holds(v.Item(i), item)
		}
		return same
	case map[string]any:
		same := v.Kind() == document.Object && v.Len() == len(want)
		for name, member := range want {
			got, found := v.Find(name)
			same = same && found && holds(got, member)
		}
		return same
	}
	return v.Kind() == document.Null
}

func TestHoldsWhatTheStandardLibraryReads(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := "[" + programtest.Value(t, 4) + ", \"\\ud800 \xff\"]"
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		var want any
		if err := decoder.Decode(&want); err != nil || !holds(parse(t, text), want) {
			t.Fatalf("%s is read wrongly (%v)", text, err)
		}
	})
}

func TestNumbersCompareExactlyAndHaveOneSpelling(t *testing.T) {
	numbers := rapid.StringMatching(`-?(0|[12][01]{0,21})(\.[01]{1,3})?([eE][-+]?[012])?`)
	rapid.Check(t, func(t *rapid.T) {
		a, b := numbers.Draw(t, "a"), numbers.Draw(t, "b")
		x, y, want := parse(t, a), parse(t, b), exactly(a).Cmp(exactly(b))
		if x.Decimal().Compare(y.Decimal()) != want || (x.Text() == y.Text()) != (want == 0) {
			t.Fatalf("%s and %s are %s and %s", a, b, x.Text(), y.Text())
		}
		size := new(big.Int).Abs(exactly(a).Num())
		if n, fits := x.Decimal().Magnitude(); fits != (exactly(a).IsInt() && size.IsUint64()) || fits && n != size.Uint64() {
			t.Fatalf("the magnitude of %s is %d, %v", a, n, fits)
		}
	})
}

func TestBrokenTextIsAnError(t *testing.T) {
	for _, text := range []string{``, `[`, `[1,]`, `{"a"}`, `{"a":1]`, `[1 2]`, `{1:2}`, `-`} {
		if _, err := document.Parse([]byte(text)); err == nil {
			t.Errorf("%s is accepted", text)
		}
	}
}

func TestTinyValuesTakeLittleMemory(t *testing.T) {
	for _, value := range []string{`1`, `10`, `""`, `[]`, `{}`, `{"a":1}`, `[[[1]]]`} {
		text := []byte("[" + programtest.Repeated(1<<20/(len(value)+1), value) + "]")
		if allocated := programtest.Allocated(func() { _, _ = document.Parse(text) }); allocated > 7*len(text) {
			t.Errorf("1 MiB of %s takes %d bytes", value, allocated)
		}
	}
}
