package web_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"example.com/postrider/internal/test/testkit"
)

// startBrowser runs a headless Chromium that can reach nothing but loopback.
func startBrowser(t *testing.T, more ...chromedp.ExecAllocatorOption) context.Context {
	names := []string{"chromium", "chromium-browser", "google-chrome"}
	if path := os.Getenv("POSTRIDER_TEST_CHROMIUM"); path != "" {
		names = []string{path}
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testkit.Program(t, names...)), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"),
		// Parts of the browser's own window that no test uses.
		chromedp.Flag("disable-features", "Translate,WebUIOmniboxPopup,WebUIOmniboxAimPopup"),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // as root it does not start otherwise
	)
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), append(options, more...)...)
	t.Cleanup(stopAllocator)
	ctx, stop := chromedp.NewContext(allocator)
	t.Cleanup(stop)
	testkit.Must(t, chromedp.Do(ctx))
	_, err := chromedp.CallBrowser(ctx, browser.SetPermission, browser.SetPermissionParams{
		Permission: &browser.PermissionDescriptor{Name: "clipboard-read"}, Setting: browser.PermissionSettingGranted,
	})
	testkit.Must(t, err)
	return ctx
}

// tab is a page that is used by mouse and keyboard. Any error on its console,
// such as a breach of the content security policy, fails the test.
type tab struct {
	t       *testing.T
	ctx     context.Context
	baseURL string
	clicks  int // since the last search
	// refused holds the addresses that were meant to refuse a form. The browser logs each as an error.
	refused map[string]bool
}

func newTab(t *testing.T, ctx context.Context, baseURL string) *tab {
	b := &tab{t: t, ctx: ctx, baseURL: baseURL, refused: map[string]bool{}}
	b.do(chromedp.EmulateViewport(1280, 900))
	_, err := chromedp.Call(ctx, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	testkit.Must(t, err)

	console := chromedp.Console(ctx)
	t.Cleanup(func() {
		const end = "end of the test"
		evaluate[bool](b, `console.info(%q), true`, end)
		for message, err := range console {
			if testkit.Must(t, err); message.Text == end {
				break
			}
			if b.refused[message.URL] && strings.Contains(message.Text, "status of 4") {
				continue
			}
			if message.Type == chromedp.ConsoleError || message.IsException() {
				t.Errorf("on the console at %s: %s", message.URL, message)
			}
		}
	})
	return b
}

// in returns the same tab, reporting to a subtest. A new one would cost a process.
func (b *tab) in(t *testing.T) *tab {
	other := &tab{t: t, ctx: b.ctx, baseURL: b.baseURL, refused: b.refused}
	t.Cleanup(func() {
		if t.Failed() {
			t.Log("the page: ", other.text("body"))
		}
	})
	return other
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	testkit.Must(b.t, chromedp.Do(b.ctx, steps...))
}

// load takes steps that lead to another page, and waits for it.
func (b *tab) load(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	response, err := chromedp.RunResponse(b.ctx, steps...)
	testkit.Must(b.t, err)
	testkit.Equal(b.t, "the status of "+response.URL, int(response.Status), 200)
}

func evaluate[T any](b *tab, format string, args ...any) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](fmt.Sprintf(format, args...), chromedp.EvalAwaitPromise))
	testkit.Must(b.t, err)
	return value
}

func (b *tab) open(path string) {
	b.t.Helper()
	b.do(chromedp.Navigate(b.baseURL + path))
}

func (b *tab) text(selector string) string {
	b.t.Helper()
	return strings.Join(strings.Fields(evaluate[string](b, `document.querySelector(%q)?.innerText ?? ""`, selector)), " ")
}

// sees waits until the element shows each text. It never reloads the page.
func (b *tab) sees(selector string, texts ...string) {
	b.t.Helper()
	for _, text := range texts {
		testkit.Eventually(b.t, fmt.Sprintf("%s to show %q", selector, text), func() bool { return strings.Contains(b.text(selector), text) })
	}
}

// pointAt returns a click on the first visible match whose text starts with the label.
func (b *tab) pointAt(selector, label string) chromedp.Action[chromedp.Void] {
	b.t.Helper()
	at := evaluate[[]float64](b, `(() => {
		const found = [...document.querySelectorAll(%q)].find((e) => e.checkVisibility() && !e.disabled && e.innerText.startsWith(%q));
		if (!found) return [];
		found.scrollIntoView({block: "center"});
		const box = found.getClientRects()[0];
		return [box.x + box.width / 2, box.y + box.height / 2];
	})()`, selector, label)
	if len(at) == 0 {
		b.t.Fatalf("there is no %s %q to click", selector, label)
	}
	b.clicks++
	return chromedp.MouseClickXY(at[0], at[1])
}

// click follows a link or sends a form.
func (b *tab) click(label string) {
	b.t.Helper()
	b.load(b.pointAt("a, button", label))
}

// clickStale sends a form that must be refused, as what it showed has changed.
func (b *tab) clickStale(label string) {
	b.t.Helper()
	response, err := chromedp.RunResponse(b.ctx, b.pointAt("button", label))
	testkit.Must(b.t, err)
	testkit.Equal(b.t, "the status of "+response.URL, int(response.Status), 409)
	b.refused[response.URL] = true
}

// fill replaces what a field holds.
func (b *tab) fill(name, text string) {
	b.t.Helper()
	evaluate[bool](b, `(field => (field.focus(), field.select(), true))(document.querySelector("main [name=%s]"))`, name)
	b.do(chromedp.KeyEvent(text))
}
