package input_test

import (
	"encoding/json"
	"errors"
	"flag"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/postrider/delivery/publish"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

// TestMain seeds the property tests. -rapid.seed=0 explores instead.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

var (
	spaces  = rapid.SampledFrom([]string{"", "", " ", "\r\n\t"})
	scalars = rapid.SampledFrom([]string{
		`1.10`, `-0`, `9007199254740993`, `1.5E+999`, `true`, `null`, `""`, `"\u0026<é😀"`, `"a\u0000b"`, `"\ud83d"`, `"[{\"\\"`,
	})
)

// drawJSON returns untidy JSON, whose objects may repeat a name, and how deep it nests.
func drawJSON(t *rapid.T, room int) (text string, depth int) {
	brackets := rapid.SampledFrom([]string{"{}", "[]", ""}).Draw(t, "kind")
	if brackets == "" || room == 0 {
		return scalars.Draw(t, "scalar"), 0
	}
	var items []string
	for range rapid.IntRange(0, 3).Draw(t, "size") {
		item, itemDepth := drawJSON(t, room-1)
		if depth = max(depth, itemDepth); brackets == "{}" {
			item = rapid.SampledFrom([]string{`"z":`, `"payload" :`, `"tenant":`}).Draw(t, "name") + item
		}
		items = append(items, spaces.Draw(t, "space")+item)
	}
	return brackets[:1] + strings.Join(items, ",") + brackets[1:], depth + 1
}

func drawBody(t *rapid.T, payload string, fields ...string) string {
	fields = append(fields, `"tenant":"acme"`, `"payload":`+spaces.Draw(t, "before")+payload+spaces.Draw(t, "after"))
	return "{" + strings.Join(rapid.Permutation(fields).Draw(t, "fields"), ",") + "}"
}

func TestAPayloadIsKeptByteForByte(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		payload, depth := drawJSON(t, 5)
		body := rapid.SampledFrom([]string{"", "\xef\xbb\xbf"}).Draw(t, "mark") + drawBody(t, payload, `"tags":["a"]`)
		var event publish.Event
		if err := input.Decode([]byte(body), &event); err != nil || string(event.Payload) != payload || event.Tenant != "acme" || len(event.Tags) != 1 {
			t.Fatalf("%s gave %+v: %v", body, event, err)
		}
		for extra, want := range []bool{false, true} {
			levels := input.MaxDepth - depth + extra
			if input.TooDeep([]byte(strings.Repeat("[", levels)+payload+strings.Repeat("]", levels))) != want {
				t.Fatalf("%s within %d more levels: too deep should be %v", payload, levels, want)
			}
		}
	})
}

func TestNoPayloadLoosensTheFieldsAroundIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		payload, _ := drawJSON(t, 3)
		fault := rapid.SampledFrom([]string{`"tenant":"other"`, `"payload":1`, `"type":"\ud800"`, `"typo":1`}).Draw(t, "fault")
		if body := drawBody(t, payload, fault); !isRefusal(input.Decode([]byte(body), new(publish.Event))) {
			t.Fatalf("%s was not refused", body)
		}
	})
}

func TestACutOffBodyNamesItsLine(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		payload, _ := drawJSON(t, 3)
		body := drawBody(t, payload)
		body = body[:rapid.IntRange(1, len(body)-1).Draw(t, "length")]
		if err := input.Decode([]byte(body), new(publish.Event)); !isRefusal(err) || !strings.Contains(err.Error(), "at line") {
			t.Fatalf("%s gave %v", body, err)
		}
	})
}

// FuzzDecode checks that any bytes are refused as the caller's fault, or are
// JSON to the standard library too.
func FuzzDecode(f *testing.F) {
	for _, seed := range []string{
		``, `null`, `[]`, `{}`, `{"payload":}`, `{"payload":{"a":1,"a":2}}`, `{"pay\u006coad":"\ud800"}`, `{"payload":"\ud800"} x`,
		`{"tags":[[]]}`, `{"tenant":{}}`, "{\"payload\":\"\xff\"}", "\xff\xfe{\x00", `{"payload":` + strings.Repeat("[", 20_000),
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		var event publish.Event
		if err := input.Decode(body, &event); err != nil {
			if !isRefusal(err) {
				t.Fatalf("%q gave %v", body, err)
			}
			return
		}
		var fields map[string]json.RawMessage
		err := json.Unmarshal([]byte(strings.TrimPrefix(string(body), "\xef\xbb\xbf")), &fields)
		if err != nil || fields == nil || string(fields["payload"]) != string(event.Payload) {
			t.Fatalf("%q gave the payload %q, and the standard library %q: %v", body, event.Payload, fields["payload"], err)
		}
	})
}

func isRefusal(err error) bool {
	refusal, ok := errors.AsType[*problem.Error](err)
	return ok && (refusal.Status == 400 || refusal.Status == 422)
}
