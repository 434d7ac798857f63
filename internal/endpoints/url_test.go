package endpoints

import (
	"cmp"
	"errors"
	"flag"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/postrider/internal/values/problem"
)

// TestMain seeds the property tests. -rapid.seed=0 explores instead.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

var (
	hosts   = rapid.SampledFrom([]string{"receiver", "my_app_1:8080", "bücher.test", "[::1]:9", "127.0.0.1", "Hooks.Example.COM."})
	targets = rapid.StringMatching(`(/([a-zA-Z0-9._~!$&'()*+,;=:@\[\]-]|%[0-9a-fA-F]{2}){0,8}){1,4}(\?[!-"$-~]{0,20})?`)
)

func TestAURLIsSentAsTyped(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		target := targets.Draw(t, "target")
		typed := "https://" + hosts.Draw(t, "host") + target
		parsed, err := ParseURL("url", " "+typed+"#fragment\n", false)
		if err != nil || parsed.String() != typed || parsed.withoutPassword().String() != typed {
			t.Fatalf("%q became %q: %v", typed, parsed, err)
		}
		request, err := http.NewRequest(http.MethodPost, parsed.String(), nil)
		if err != nil || request.URL.RequestURI() != target {
			t.Fatalf("%q would not be sent as %q: %v", typed, target, err)
		}
	})
}

func TestCredentialsAreMaskedAndComeBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		secret := url.User("token" + rapid.String().Draw(t, "token")).String()
		form := rapid.SampledFrom([][2]string{{"user:%s", "user:****"}, {":%s", ":****"}, {"%s", "****"}, {"%s:", "****"}}).Draw(t, "form")
		rest := "@" + hosts.Draw(t, "host") + targets.Draw(t, "target")
		typed := "https://" + strings.Replace(form[0], "%s", secret, 1) + rest
		parsed, err := ParseURL("url", typed, false)
		if err != nil || parsed.withoutPassword().String() != "https://"+form[1]+rest {
			t.Fatalf("%q is shown as %q: %v", typed, parsed.Masked(), err)
		}
		read, err := ParseURL("url", parsed.Masked(), false)
		if err == nil {
			read, err = read.unmask(parsed.String())
		}
		if err != nil || read.String() != typed {
			t.Fatalf("%q came back as %q: %v", typed, read, err)
		}
	})
}

func TestARefusalNeverQuotesThePassword(t *testing.T) {
	for _, typed := range []string{
		"https://user:hunter2/x@receiver", "https://user:hunter2#x@receiver", "https://user:hunter2%@receiver",
		"https://user:hunter2@receiver:0", "user:hunter2@receiver", "https://user:hunter2@a b",
	} {
		if _, err := ParseURL("url", typed, false); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q gave %v", typed, err)
		}
	}
}

// FuzzParseURL checks that any text is refused by name, or settles in one step
// on a URL whose host net/http reads as we do.
func FuzzParseURL(f *testing.F) {
	for _, seed := range []string{
		"", "https://", "HTTPS://a", "https://a?x", "https://a:/", "https://a:1:2/", "https://[::1", "https://[fe80::1%25eth0]/", "https://::1/",
		`https://a\@b/`, "https://u:p@ss@b/", "https://@b", "https://a/é b?é b", "https://a/%zz", "https://a/?%zz", "https://a..b", "https://\xff",
		"https://a/{x}|y", "https://a/x #y", "https://a\u3002b", "https://%C3%BC.test", "https:///a", "https://a/" + strings.Repeat("é", 1000),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := ParseURL("url", text, true)
		if err != nil {
			if refusal, ok := errors.AsType[*problem.Error](err); !ok || refusal.Field != "url" {
				t.Fatalf("%q gave %v", text, err)
			}
			return
		}
		if again, err := ParseURL("url", parsed.String(), true); err != nil || again != parsed {
			t.Fatalf("%q became %q and then %q: %v", text, parsed, again, err)
		}
		whole, err := url.Parse(parsed.String())
		if host, _ := url.PathUnescape(parsed.host); err != nil || whole.Host != host {
			t.Fatalf("%q has the host %q, and net/url gives %v: %v", text, host, whole, err)
		}
		if sent := whole.RequestURI(); sent != parsed.target && sent != "/"+parsed.target {
			t.Fatalf("%q has the target %q, and would be sent as %q", text, parsed.target, sent)
		}
	})
}

func TestWhatMayBeATokenIsMasked(t *testing.T) {
	for typed, want := range map[string]string{
		"/services/T01/B02/Xk3fQ9vLw2ZpR7mNc4Ty8HdJ":           "/services/T01/B02/****",
		"/hooks/catch/123456/3b8x9zq/":                         "/hooks/catch/123456/****/",
		"/api/webhooks/123456789012345678/a-B_c9dEf0gH":        "/api/webhooks/****/****",
		"/bot123456:ABC-DEF1234ghIkl-zyx57W2v1u123ew11/send":   "/****/send",
		"/0b7c1a52-7d0e-4c1f-9a3b-5e8f2d6c4a10":                "/****",
		"/hooks/ab12-cd34-ef56":                                "/hooks/****",
		"/hook?sig=9f8e7d&v=2&flag&empty=&9f8e7d6c&a=1&a=b=c":  "/hook?sig=****&v=****&flag&empty=&****&a=****&a=****",
		"/api/v2/stripe-webhooks/order_events/paymentReceived": "",
		"/oauth2/ERP/2026-03-04/healthcheck/index.php":         "",
		"/caf%C3%A9/customers/1042/%E6%B3%A8%E6%96%87":         "",
	} {
		masked := MaskURL("https://receiver" + typed)
		if want = "https://receiver" + cmp.Or(want, typed); masked != want || MaskURL(masked) != masked {
			t.Errorf("%s is shown as %s, want %s", typed, masked, want)
		}
	}
	if got := MaskURL("https://sk_live_4eC39HqLyjWD:x@receiver"); got != "https://****:****@receiver" {
		t.Errorf("a key that stands as the user is shown as %s", got)
	}
}

func TestRandomTokensAreMasked(t *testing.T) {
	const lower, upper, digits = "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789"
	dice := rand.New(rand.NewPCG(1, 2))
	for _, alphabet := range []string{lower, upper, digits, lower + upper, lower + digits, digits + "abcdef", lower + upper + digits + "-_"} {
		for range 2000 {
			token := make([]byte, 20+dice.IntN(30))
			for i := range token {
				token[i] = alphabet[dice.IntN(len(alphabet))]
			}
			if !isToken(string(token)) {
				t.Errorf("%s would be shown", token)
			}
		}
	}
}
