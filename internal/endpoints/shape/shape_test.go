package shape_test

import (
	"encoding/json"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"example.com/postrider/internal/endpoints/filter"
	"example.com/postrider/internal/endpoints/shape"
	"example.com/postrider/internal/values/ids"
)

var eventID = ids.Event(ids.FirstAt(time.Date(2026, 3, 4, 5, 6, 7, 890e6, time.UTC)))

func eventWith(payload string) shape.Event {
	return shape.Event{ID: eventID, Tenant: "acme/é", Type: "invoice.paid", Tags: []string{"eu", "b2b"}, Payload: []byte(payload)}
}

func bodyOf(t *testing.T, s shape.Shape, payload string) shape.Body {
	t.Helper()
	if err := filter.CheckTransform(s.Transform); err != nil && s.Transform != "" {
		t.Fatal(err)
	}
	body, err := s.Apply(t.Context(), eventWith(payload))
	if err != nil {
		t.Fatalf("%s: %v", s.Transform, err)
	}
	return body
}

// Pages make old bodies again, so these bytes must stay the same from one release to the next.
func TestTheFormatsBytes(t *testing.T) {
	const (
		payload   = `{ "b": 1.50, "a&=": "x y&\ud800", "c": [ 1e400, {"d": null} ], "e": null }`
		envelope  = `{"type":"invoice.paid","timestamp":"2026-03-04T05:06:07.89Z","data":`
		jsonType  = "application/json"
		formType  = "application/x-www-form-urlencoded"
		cloudType = "application/cloudevents+json"
		slackHead = `"blocks":[{"type":"header","text":{"type":"plain_text","text":"invoice.paid","emoji":false}}`
		slackTail = `],"mrkdwn":false,"parse":"none","unfurl_links":false,"unfurl_media":false}`
	)
	cloud := `{"specversion":"1.0","id":"` + eventID.String() + `","source":"/tenants/acme%2F%C3%A9","type":"invoice.paid","time":"2026-03-04T05:06:07.89Z",`
	for s, want := range map[shape.Shape][2]string{
		{Format: "raw", ContentType: "text/x"}:       {payload, "text/x"},
		{Format: "raw", Transform: `"<a>\n"`}:        {"<a>\n", "text/plain; charset=utf-8"},
		{Format: "raw", Transform: `""`}:             {"", "text/plain; charset=utf-8"},
		{Format: "envelope"}:                         {envelope + payload + "}", jsonType},
		{Format: "envelope", Transform: `'"'`}:       {envelope + `"\""}`, jsonType},
		{Format: "cloudevents"}:                      {cloud + `"datacontenttype":"application/json","data":` + payload + "}", cloudType},
		{Format: "cloudevents", Transform: `type`}:   {cloud + `"datacontenttype":"text/plain; charset=utf-8","data":"invoice.paid"}`, cloudType},
		{Format: "form"}:                             {"b=1.50&a%26%3D=x+y%26%EF%BF%BD&c=%5B1e400%2C%7B%22d%22%3Anull%7D%5D&e=", formType},
		{Format: "form", Transform: `"a=1&admin=1"`}: {"payload=a%3D1%26admin%3D1", formType},
		{Format: "slack", Transform: `{}`}:           {`{"text":"invoice.paid",` + slackHead + slackTail, jsonType},
		{Format: "slack", Transform: `{"<@U1>": payload.b}`}: {`{"text":"invoice.paid\n&lt;@U1&gt;: 1.50",` + slackHead +
			`,{"type":"section","text":{"type":"plain_text","text":"&lt;@U1&gt;: 1.50","emoji":false}}` + slackTail, jsonType},
	} {
		if body := bodyOf(t, s, payload); string(body.Content) != want[0] || body.ContentType != want[1] {
			t.Errorf("%+v gave %s as %s, want %s", s, body.Content, body.ContentType, want)
		}
	}
}

func TestWhatTransformsGive(t *testing.T) {
	const payload = `{"big":123456789012345678901234567890,"price":19.90,"one":1.0,"zero":0.0,"n":9007199254740993,
		"text":"<a href='x'>&*é😀","list":[1.10,"b",null],"map":{"z":1,"a":2E0}}`
	for source, want := range map[string]string{
		`[id, tenant, time, type, tags]`:                                                      `["` + eventID.String() + `","acme/é","2026-03-04T05:06:07.89Z","invoice.paid",["eu","b2b"]]`,
		`[payload.big, payload.price, payload.one, payload.n + 1, -payload.n]`:                `[123456789012345678901234567890,19.90,1.0,9007199254740994,-9007199254740993]`,
		`[string(payload.big), string(payload.price), string(1234567.5), string(1e21)]`:       `["123456789012345678901234567890","19.90","1234567.5","1e+21"]`,
		`[payload.price * 2, payload.price > 19, payload.one == 1, 1 in [payload.one]]`:       `[39.8,true,true,true]`,
		`[payload.list[payload.one], int(payload.price), type(payload.price) == double]`:      `["b",19,true]`,
		`[payload.?price, payload.?none, payload.?price.orValue(0), payload.list.first()]`:    `[19.90,null,19.90,1.10]`,
		`[optional.ofNonZeroValue(payload.zero), optional.ofNonZeroValue(payload.price)]`:     `[null,19.90]`,
		`{?"none": payload.?none, "some": (payload.list + payload.list).filter(x, x == 1.1)}`: `{"some":[1.10,1.10]}`,
		`{"c": 1, "a": 2, "b": 3}.with(payload.map).without(["b", "none"]).map(k, k)`:         `["a","c","z"]`,
		`{"c": 1, "a": 2}.with(payload.map).without("c")`:                                     `{"a":2E0,"z":1}`,
		`payload.?text`: `<a href='x'>&*é😀`,
		`[b"\xff", duration("90s"), 1u, 0.5, "\u0001"]`:                             `["/w==","90s",1,0.5,"\u0001"]`,
		`payload.list.join("|") + json(payload.map) + json("\"") + [time].join("")`: `1.10|b|null{"a":2E0,"z":1}"\""2026-03-04T05:06:07.89Z`,
		`["é😀é".truncate(3), "é😀éé".truncate(3), "ab".truncate(1)]`:                 `["é😀é","é😀…","…"]`,
		`escapeSlack(payload.text) + escapeSlack(payload.price)`:                    `&lt;a href='x'&gt;&amp;*é😀19.90`,
		`escapeHTML(payload.text)`:                                                  `&lt;a href=&#39;x&#39;&gt;&amp;*é😀`,
		`escapeMarkdown(payload.text)`:                                              `\<a href\=\'x\'\>\&\*é😀`,
		`escapeURL("a b&c/+")`:                                                      `a%20b%26c%2F%2B`,
	} {
		if got := string(bodyOf(t, shape.Shape{Transform: source}, payload).Content); got != want {
			t.Errorf("%s gave %s, want %s", source, got, want)
		}
	}
}

func TestAFailureSaysWhatAndWhere(t *testing.T) {
	payload := `{"n":1.50,"text":"` + strings.Repeat("x", 1000) + `"}`
	for source, want := range map[string]string{
		`{"total": payload.total}`: "failed at line 1, column 18: no such key: total",
		"[1,\n 'a' + payload.n]":   "failed at line 2, column 6: + cannot take string and double",
		`payload.n.without("a")`:   "column 18: without cannot take double and string",
		`payload.text.truncate(0)`: "a length of 1 or more",
		`payload.n / 0`:            "column 11: division by zero",
		`time.getHours("Local")`:   "unknown time zone Local",
		`[1e308 * 1e308]`:          "gave the number +Inf, which JSON cannot hold",
		`{1: 2}`:                   "gave a map with the key 1",
		`json(type(1))`:            "cannot write a type",
		"[payload]" + strings.Repeat(".map(x, [x, x])", 40):     "passed the limit of 69616 bytes of output",
		"[payload.text]" + strings.Repeat(".map(x, x + x)", 40): "passed the limit of 1010200 steps",
	} {
		_, err := shape.Shape{Transform: source}.Apply(t.Context(), eventWith(payload))
		if shape.AsFailure(err) == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave the error %v, want %q", source, err, want)
		}
	}
}

func TestAFormsTextStaysOneField(t *testing.T) {
	const text = "a&admin=true;b=%26 +\r\n"
	payload, _ := json.Marshal(map[string]string{text: text})
	fields, err := url.ParseQuery(string(bodyOf(t, shape.Shape{Format: "form"}, string(payload)).Content))
	if err != nil || len(fields) != 1 || fields.Get(text) != text {
		t.Errorf("the fields are %q (%v)", fields, err)
	}
}

func TestASlackMessageIsTextWithinSlacksLimits(t *testing.T) {
	unescape := strings.NewReplacer("&amp;", "&", "&lt;", "<", "&gt;", ">")
	for _, text := range []string{
		"<!channel> <https://example.com|pay here> &amp;", strings.Repeat("x", 3000), strings.Repeat("x", 3001),
		strings.Repeat("<&", 2000), strings.Repeat("😀", 2000),
	} {
		payload, _ := json.Marshal(text)
		event := eventWith(string(payload))
		event.Type = text
		body, _ := shape.Shape{Format: "slack"}.Apply(t.Context(), event)
		var message struct {
			Blocks []struct{ Text struct{ Text string } }
		}
		if err := json.Unmarshal(body.Content, &message); err != nil || strings.ContainsAny(string(body.Content), "<>") {
			t.Fatalf("%.200s: %v", body.Content, err)
		}
		for i, limit := range []int{150, 3000} {
			shown := message.Blocks[i].Text.Text
			start, cut := strings.CutSuffix(unescape.Replace(shown), "…")
			length := len(utf16.Encode([]rune(shown)))
			if length > limit || !strings.HasPrefix(text, start) || cut == (start == text) || cut && length < limit-len("&amp;") {
				t.Errorf("%.20s is shown in %d characters of %d, as %s", text, length, limit, shown)
			}
		}
	}
}

func TestTheManualsRecipes(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/formats.md")
	if err != nil {
		t.Fatal(err)
	}
	payload := regexp.MustCompile("(?s)```json\n(.*?)\n```").FindStringSubmatch(string(manual))[1]
	want := map[string]string{
		"A thin payload":   `{"event":"` + eventID.String() + `","invoice":9007199254740993,"type":"invoice.paid"}`,
		"Dropping a field": `{"amount":19.90,"customer":{"name":"Ann <!channel> *Lee*"},"id":9007199254740993}`,
		"Microsoft Teams": `{"attachments":[{"content":{"body":[{"inlines":[{"text":"invoice.paid","type":"TextRun","weight":"Bolder"}],"type":"RichTextBlock"},` +
			`{"inlines":[{"text":"Ann <!channel> *Lee* paid 19.90","type":"TextRun"}],"type":"RichTextBlock"}],"type":"AdaptiveCard","version":"1.4"},` +
			`"contentType":"application/vnd.microsoft.card.adaptive"}],"type":"message"}`,
		"Discord":            `{"allowed_mentions":{"parse":[]},"content":"**Ann \\<\\!channel\\> \\*Lee\\*** paid 19.90"}`,
		"Slack, with markup": `{"parse":"none","text":"*Paid:* 19.90 by Ann &lt;!channel&gt; *Lee*"}`,
	}
	recipes := regexp.MustCompile("(?s)### ([^\n]*)\n[^#]*?```cel\n(.*?)\n```").FindAllStringSubmatch(string(manual), -1)
	if len(recipes) != len(want) {
		t.Errorf("the manual has %d recipes, want %d", len(recipes), len(want))
	}
	for _, recipe := range recipes {
		if got := string(bodyOf(t, shape.Shape{Transform: recipe[2]}, payload).Content); got != want[recipe[1]] {
			t.Errorf("%s gave %s", recipe[1], got)
		}
	}
}
