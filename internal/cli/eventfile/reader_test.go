package eventfile_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"example.com/postrider/internal/cli/eventfile"
)

// summary gives "line=payload" for each event, and "line!" for each fault.
func summary(t *testing.T, source io.Reader) (records []string, faults string) {
	t.Helper()
	for record, err := range eventfile.Read(source) {
		switch {
		case err != nil:
			t.Fatal(err)
		case record.Fault != nil:
			records, faults = append(records, fmt.Sprintf("%d!", record.Line)), faults+record.Fault.Error()+"\n"
		default:
			records = append(records, fmt.Sprintf("%d=%s", record.Line, record.Event.Payload))
		}
	}
	return records, faults
}

func TestShapesAndFaults(t *testing.T) {
	t.Parallel()
	expand := strings.NewReplacer("<1>", `{"payload":1}`, "<2>", `{"payload":2}`)
	for name, c := range map[string]struct{ text, want, fault string }{
		"empty":                  {"", "", ""},
		"empty array":            {"[ ]\n", "", ""},
		"joined files":           {"\ufeff<1>\ufeff[<2>]\x1a", "1=1 1=2", ""},
		"trailing comma":         {"[<1>,\n<2>,\n]", "1=1 2=2", ""},
		"remarks":                {"```json\n# March\n<1>\n  // <1>\n<2>\n```", "3=1 5=2", ""},
		"batch body":             {"{\n \"events\": [\n<1>,<2>]\n}", "3=1 3=2", ""},
		"cut in a string":        {"{\"type\":\"a\n<2>", "1! 2=2", "line 1, column 11"},
		"cut before a value":     {"{\"payload\":\n<1>\n<2>", "1! 2=1 3=2", "not valid JSON"},
		"faults that pair up":    {"{\"payload\":{}\n<1>\n{\"payload\":2}}", "1! 2=1 3=2 3!", "not valid JSON"},
		"last line cut":          {"<1>\n{\"payload\":[", "1=1 2!", "never closed"},
		"array cut":              {"[<1>,\n<2>,", "1=1 2=2 2!", "cut off"},
		"open list in an array":  {"[\n{\"payload\":[\n<1>,\n<2>\n]", "2! 3=1 4=2", "never closed"},
		"array on one line":      {`[<1>,{"payload":tru,"x":"},{"},<2>,7]`, "1=1 1! 1=2 1!", "column 30"},
		"open quote on one line": {`[<1>,{"payload":"a},<2>]`, "1=1 1!", "rest of the line"},
		"event in a payload":     {"{\n  \"type\": oops,\n  \"payload\": [\n    <1>\n  ]\n}\n<2>", "1! 7=2", "end of line 6"},
		"a title":                {"Events of March\n\n  <1>", "1! 3=1", "no event"},
		"unknown field":          {"{\"paylod\":1}\n<2>", "1! 2=2", "paylod is not a known field"},
		"repeated field":         {`{"type":"a","type":"b"}`, "1!", "given twice"},
		"Latin-1":                {"{\"payload\":\"caf\xe9\"}\n<2>", "1! 2=2", "not UTF-8"},
		"too long":               {`{"payload":"` + strings.Repeat("a", 18<<20) + "\"}\n<2>", "1! 2=2", "17 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			records, faults := summary(t, strings.NewReader(expand.Replace(c.text)))
			if got := strings.Join(records, " "); got != c.want || !strings.Contains(faults, c.fault) {
				t.Errorf("got %q and %q, want %q and %q", got, faults, c.want, c.fault)
			}
		})
	}
}

func TestSourceFailureIsNoCleanEnd(t *testing.T) {
	t.Parallel()
	var last error
	for _, err := range eventfile.Read(io.MultiReader(strings.NewReader(`{"payload":1}`), iotest.ErrReader(io.ErrClosedPipe))) {
		last = err
	}
	if !errors.Is(last, io.ErrClosedPipe) {
		t.Errorf("it ended with %v", last)
	}
}

func TestOtherEncodingsAreRefused(t *testing.T) {
	t.Parallel()
	for _, other := range []encoding.Encoding{
		unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
		utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), utf32.UTF32(utf32.BigEndian, utf32.UseBOM),
	} {
		saved, err := other.NewEncoder().String(`{"payload":1}` + "\n" + `{"payload":2}`)
		if err != nil {
			t.Fatal(err)
		}
		if records, _ := summary(t, strings.NewReader(saved)); len(records) == 0 || strings.Contains(fmt.Sprint(records), "=") {
			t.Errorf("%v was read as %q", other, records)
		}
	}
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// However a file is laid out, encoded and chunked, and wherever some events are
// cut short, every other event comes out with its line and its exact payload.
func TestAnySavedFile(t *testing.T) {
	t.Parallel()
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 1))
		text, want := randomFile(random)
		saved, err := pick(random, encoding.Nop, unicode.UTF8BOM,
			unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		).NewEncoder().Bytes([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		source := io.Reader(bytes.NewReader(saved))
		if seed%25 == 0 {
			var zipped bytes.Buffer
			zipper := gzip.NewWriter(&zipped)
			_, _ = zipper.Write(saved)
			_ = zipper.Close()
			source = &zipped
		}
		got, faults := summary(t, pick(random, iotest.OneByteReader, iotest.HalfReader, iotest.DataErrReader)(source))
		if !slices.Equal(got, want) {
			t.Fatalf("seed %d: %q\n got %q\nwant %q\n%s", seed, text, got, want, faults)
		}
	}
}

func randomFile(random *rand.Rand) (text string, want []string) {
	newline, inArray := pick(random, "\n", "\r\n", "\r"), random.IntN(2) == 0
	indent, comma := pick(random, "", "  ", "\t"), ""
	inner := pick(random, "", newline+indent+"  ")
	if inArray {
		text, comma = "["+newline, ","
	}
	for range 1 + random.IntN(8) {
		text += pick(random, "", "", newline, " "+newline) + indent
		line := strings.Count(text, newline) + 1
		payload := pick(random, `1.10`, `9007199254740993`, `"é😀 <&> \u0026"`, `{"a":1, "a":"\ud800"}`, `"\"},{\\"`, "["+inner+`{"payload":0}`+inner+"]")
		event := "{" + inner + `"type":"a",` + inner + `"payload": ` + payload + "}"
		if random.IntN(4) == 0 {
			runes := []rune(event)
			text += strings.TrimRight(string(runes[:1+random.IntN(len(runes)-1)]), " \t\r\n") + newline
			want = append(want, fmt.Sprintf("%d!", line))
		} else {
			text += event + comma + newline
			want = append(want, fmt.Sprintf("%d=%s", line, payload))
		}
	}
	if inArray {
		text += "]"
	}
	return text, want
}

func FuzzRead(f *testing.F) {
	for seed := range uint64(10) {
		text, _ := randomFile(rand.New(rand.NewPCG(seed, 2)))
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = "    " + text // so that it is read as UTF-8
		whole, _ := summary(t, strings.NewReader(text))
		if dripped, _ := summary(t, iotest.OneByteReader(strings.NewReader(text))); !slices.Equal(whole, dripped) {
			t.Errorf("read whole %q, and byte by byte %q", whole, dripped)
		}
		for _, record := range whole {
			if _, payload, _ := strings.Cut(record, "="); !strings.Contains(text, payload) {
				t.Errorf("the payload %q is not in the file", payload)
			}
		}
	})
}
