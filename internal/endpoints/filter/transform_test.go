package filter

import (
	"strings"
	"testing"

	"example.com/postrider/internal/share/program/meter"
	"example.com/postrider/internal/share/program/programtest"
)

func TestATransformPaysForAllThatItAllocates(t *testing.T) {
	payload := `{"list":[` + programtest.Repeated(2000, "1.50") + `],"text":"` + strings.Repeat(`<&\"é\u0001`, 200) + `","map":{"a":1.0,"b":[2],"c":"d"}}`
	event := NewTransformEvent(Origin{}, "a", nil, []byte(payload))
	if _, err := event.payload(); err != nil {
		t.Fatal(err)
	}
	for _, body := range []string{
		`json(payload)`, `json(b)`, `json([a, time, duration("1s"), 0.1, 123456789, {"a": b}, optional.none()])`, `json(bytes(payload.text))`,
		`string(b)`, `string(b * 1.1)`, `payload.list.join(",")`, `[a].join("")`, `[time].join("")`, `payload.text.truncate(900)`, `"abc".truncate(2)`,
		`json(payload.map.without("a"))`, `json(payload.with(payload.map).without(["list", "text"]))`, `id + tenant + string(time)`,
		`escapeSlack(payload.text)`, `escapeHTML(payload.text)`, `escapeURL(payload.text)`, `escapeMarkdown(payload.text)`, `escapeURL(b)`, `escapeSlack("<")`,
		`"a" + b`, `b.without("a")`, `json(type(a))`, `string(int(payload.text))`,
	} {
		p, err := ofTransforms.compile(`payload.list.all(a, payload.list.all(b, ` + body + ` == "" || true))`)
		if err != nil {
			t.Fatal(err)
		}
		m := event.meter()
		allocated := programtest.Allocated(func() { _, err = p.run(event, m) })
		if err == nil || !strings.Contains(err.Error(), "steps") {
			t.Errorf("%s ended with %v", body, err)
		}
		if allocated > slack+meter.BytesPerStep*m.Spent() && !programtest.RaceDetector() {
			t.Errorf("%s allocated %d bytes in %d steps", body, allocated, m.Spent())
		}
	}
}

func TestALargePayloadCanLoseAField(t *testing.T) {
	const line = `{"sku":"a-1","description":"A year of the Team plan, for twelve seats","quantity":2,"price":1.50}`
	lines := `"lines":[` + programtest.Repeated(1<<20/(len(line)+1), line) + `]`
	for _, source := range []string{`payload.without("card")`, `{"lines": payload.lines.map(l, l.without("price"))}`} {
		output, err := new(Transformer).Run(source, NewTransformEvent(Origin{}, "a", nil, []byte(`{"card":1,`+lines+`}`)))
		if err != nil || len(output.Bytes) < len(lines)/2 {
			t.Errorf("%s gave %d bytes: %v", source, len(output.Bytes), err)
		}
	}
}

func TestFiltersHaveNothingOfTransforms(t *testing.T) {
	for _, source := range []string{`id == ""`, `json(payload) == ""`} {
		if err := CheckTransform(source); err != nil || Check(source) == nil {
			t.Errorf("%s: as a transform %v, and as a filter %v", source, err, Check(source))
		}
	}
}
