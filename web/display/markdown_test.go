package display

import (
	"strings"
	"testing"
)

func TestMarkdownRunsNothingAndLoadsNothing(t *testing.T) {
	const apart = ` target="_blank" rel="noopener noreferrer"`
	for source, want := range map[string]string{
		"**Paid** in `EUR`":        "<p><strong>Paid</strong> in <code>EUR</code></p>",
		"# Title":                  "<h3>Title</h3>",
		"<script>go()</script>":    "<p>&lt;script&gt;go()&lt;/script&gt;</p>",
		"A List<Item> <img src=x>": "<p>A List&lt;Item&gt; &lt;img src=x&gt;</p>",
		"[a](javascript:go()) [b](data:x) [c](/keys)": "<p>a b c</p>",
		"[a](&#106;avascript:go())":                   "<p>a</p>",
		"<javascript:go()>":                           "<p>javascript:go()</p>",
		"[a](https://example.com)":                    `<p><a href="https://example.com"` + apart + `>a</a></p>`,
		"![chart](https://example.com/c.png)":         `<p><a href="https://example.com/c.png"` + apart + `>chart</a></p>`,
		"[![b](https://b.example)](http://a.example)": `<p><a href="http://a.example"` + apart + `>b</a></p>`,
	} {
		if got := strings.TrimSpace(string(Prose(source))); got != want {
			t.Errorf("%s is shown as %s, want %s", source, got, want)
		}
	}
}

func TestMarkdownThatSwellsIsShownAsText(t *testing.T) {
	source := strings.Repeat("[a] ", 500) + "<b>\n\n[a]: https://example.com/" + strings.Repeat("x", 2000)
	if got := string(Prose(source)); len(got) > 2*len(source) || !strings.Contains(got, "&lt;b&gt;") {
		t.Errorf("%d bytes became %d: %.100s", len(source), len(got), got)
	}
}

func TestASummaryIsTheFirstParagraphAsText(t *testing.T) {
	for source, want := range map[string]string{
		"# Paid\n\nTom & *Jerry*\npaid <b>.\n\nMore.": "Tom & Jerry paid <b>.",
		strings.Repeat("longer ", 30):                 strings.Repeat("longer ", 21) + "longer…",
		strings.Repeat("é", 200):                      strings.Repeat("é", 160) + "…",
	} {
		if got := Summary(source); got != want {
			t.Errorf("the summary of %q is %q, want %q", source, got, want)
		}
	}
}
