package web_test

import (
	"context"
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	cdpage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"example.com/postrider/internal/node"
	"example.com/postrider/internal/test/testkit"
)

// frameSize is the width and the height of each frame. They stand side by side.
const frameSize = 800

// startHost serves a sender's page with a frame for each "src" in its query. To a browser,
// its origin on localhost is another site than a node's on 127.0.0.1.
func startHost(t *testing.T) (origin string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, `<!doctype html><body style="margin: 0; display: flex">`)
		for _, src := range r.URL.Query()["src"] {
			fmt.Fprintf(w, `<iframe src="%s" allow="clipboard-write" width="%d" height="%[2]d" style="border: 0"></iframe>`, html.EscapeString(src), frameSize)
		}
	}))
	t.Cleanup(server.Close)
	return strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
}

// framed is one of the frames of the browser's page.
type framed struct {
	t     *testing.T
	ctx   context.Context
	index int
}

// run evaluates script in the frame. It returns nothing while the frame changes its page.
func (f framed) run(format string, args ...any) (text string) {
	tree, err := chromedp.Call(f.ctx, cdpage.GetFrameTree, struct{}{})
	if err != nil || len(tree.FrameTree.ChildFrames) <= f.index {
		return ""
	}
	world, err := chromedp.Call(f.ctx, cdpage.CreateIsolatedWorld, cdpage.CreateIsolatedWorldParams{FrameID: tree.FrameTree.ChildFrames[f.index].Frame.ID})
	if err != nil {
		return ""
	}
	answer, err := chromedp.Call(f.ctx, runtime.Evaluate, runtime.EvaluateParams{
		Expression: fmt.Sprintf(format, args...), ContextID: world.ExecutionContextID,
	})
	if err == nil {
		_ = json.Unmarshal(answer.Result.Value, &text) // What is no text stays empty.
	}
	return text
}

func (f framed) sees(texts ...string) {
	f.t.Helper()
	for _, text := range texts {
		testkit.Eventually(f.t, fmt.Sprintf("frame %d to show %q", f.index, text), func() bool {
			return strings.Contains(f.run(`document.readyState == "complete" && document.body.innerText`), text)
		})
	}
}

// click presses a link or a button, and waits until the frame shows the texts.
func (f framed) click(label string, texts ...string) {
	f.t.Helper()
	at := f.run(`(() => {
		const found = [...document.querySelectorAll("a, button, summary")].find((e) => e.checkVisibility() && e.innerText.startsWith(%q));
		found.scrollIntoView({block: "center"});
		const box = found.getClientRects()[0];
		return (box.x + box.width / 2) + " " + (box.y + box.height / 2);
	})()`, label)
	var x, y float64
	if _, err := fmt.Sscan(at, &x, &y); err != nil {
		f.t.Fatalf("there is no %q to click: %s", label, f.run(`document.body.innerText`))
	}
	testkit.Must(f.t, chromedp.Do(f.ctx, chromedp.MouseClickXY(float64(f.index*frameSize)+x, y)))
	f.sees(texts...)
}

func (f framed) fill(name, text string) {
	f.run(`document.querySelector("main [name=%s]").value = %q`, name, text)
}

func TestThePortalWorksInAFrameOnAnotherSite(t *testing.T) {
	host, stranger := startHost(t), startHost(t)
	app := testkit.Start(t, branded, func(c *node.Config) { c.PortalOrigins = []string{host} })
	acme, globex := newCustomer(t, app, "acme", testkit.Statuses(400), nil), newCustomer(t, app, "globex", testkit.Statuses(200), nil)
	event, _ := acme.settle("order-1", "dead")
	acme.answer(200)
	app.Expect(http.StatusCreated, http.MethodPut, "/v1/event-types/order.paid", object{})

	// The second flag keeps frames in their page's process, where the test can reach them.
	ctx := startBrowser(t, chromedp.Flag("test-third-party-cookie-phaseout", true), chromedp.Flag("disable-site-isolation-trials", true))
	testkit.Must(t, chromedp.Do(ctx, chromedp.EmulateViewport(2*frameSize, frameSize)))
	downloads := t.TempDir()
	_, err := chromedp.CallBrowser(ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: downloads})
	testkit.Must(t, err)
	downloaded := func(name, text string) {
		t.Helper()
		testkit.Eventually(t, "the download of "+name, func() bool {
			content, _ := os.ReadFile(filepath.Join(downloads, name)) // It may not be there yet.
			return strings.Contains(string(content), text)
		})
	}
	open := func(origin string, paths ...string) {
		testkit.Must(t, chromedp.Do(ctx, chromedp.Navigate(origin+"/?src="+app.BaseURL+strings.Join(paths, "&src="+app.BaseURL))))
	}
	first, second := framed{t, ctx, 0}, framed{t, ctx, 1}

	link := acme.linkWith(object{"return_url": host + "/back"})
	open(host, link, globex.link())
	first.sees(acme.hookURL())
	second.sees(globex.hookURL())
	testkit.Equal(t, "a third party's cookies", first.run(`document.cookie = "a=b; SameSite=None; Secure", "[" + document.cookie + "]"`), "[]")
	testkit.Equal(t, "a button's colours", first.run(`(s => s.color + " on " + s.backgroundColor)(getComputedStyle(document.querySelector(".primary")))`),
		"rgb(0, 0, 0) on rgb(255, 230, 0)")

	first.click("Add an endpoint", "Custom headers")
	second.click("Add an endpoint", "Custom headers")
	first.fill("url", acme.URL+"/added")
	first.click("Save", "The endpoint was added")
	added := app.Get("/v1/endpoints/" + first.run(`document.getElementById("endpoint-id").innerText`))
	testkit.Equal(t, "the new endpoint's tenant", added.Text("tenant"), "acme")
	first.click("Reveal the secret", "The signing secret is")
	secret := first.run(`document.getElementById("secret").innerText`)
	// The button says "Copied" only for a moment.
	first.run(`new MutationObserver(([change]) => document.body.append(change.target.innerText)).observe(document.querySelector("[data-copy]"), {childList: true})`)
	first.click("Copy", "Copied")
	first.click("Send a test", "A test webhook is on its way", "Your server answered 200")
	testkit.Must(t, acme.Await(2)[1].Verify(secret))

	first.click("Events", "Key, tag or payload")
	first.click("order.paid", "answered 400")
	first.click("Resend", "It was queued", "Your server answered 200")
	first.click("Download")
	downloaded(event+".json", "order-1")
	first.click("Change the time zone", "Show times in")
	first.fill("zone", "Asia/Tokyo")
	first.click("Save", "Times are in Asia/Tokyo", "Could it have arrived twice?")
	second.click("Cancel", globex.hookURL())
	second.click("Event types", "How to verify a webhook")
	second.click("Download as OpenAPI")
	downloaded("openapi.json", "order.paid")

	expire(app, link)
	first.click("Endpoints", "This link no longer works")
	first.click("Go back")
	testkit.Eventually(t, "the whole page to go back", func() bool {
		address, _ := chromedp.Run(ctx, chromedp.Evaluate[string]("location.href")) // It fails while the page changes.
		return address == host+"/back"
	})

	for origin, path := range map[string]string{stranger: acme.link(), host: "/sign-in"} {
		open(origin, path)
		testkit.Eventually(t, "the refusal of a frame on "+origin, func() bool { return first.run(`location.protocol`) == "chrome-error:" })
	}
}
