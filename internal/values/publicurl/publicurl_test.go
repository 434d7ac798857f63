package publicurl_test

import (
	"net/url"
	"strings"
	"testing"

	"example.com/postrider/internal/values/publicurl"
)

func TestURLsAreReadAsPeopleTypeThem(t *testing.T) {
	longest := "https://example.com/" + strings.Repeat("a", 199)
	for typed, want := range map[string]string{
		"":                                  "",
		"https://example.com/":              "https://example.com",
		"HTTPS://example.com/Hooks//":       "https://example.com/Hooks",
		"http://[::1]:8080/~ops/web-hooks/": "http://[::1]:8080/~ops/web-hooks",
		"https://example.com/api/webhooks":  "https://example.com/api/webhooks",
		"https://example.com/portals/v1.2":  "https://example.com/portals/v1.2",
		longest:                             longest,
	} {
		if got, err := publicurl.Parse(typed); got != want || err != nil {
			t.Errorf("%q is read as %q, %v", typed, got, err)
		}
	}
}

func TestABadURLIsRefusedWithItsCause(t *testing.T) {
	const host = "https://example.com"
	for cause, typed := range map[string][]string{
		"http:// or https://": {"/", "/hooks", "example.com/hooks", "ftp://example.com", "https:///hooks", host + "/%zz"},
		"query or fragment":   {host + "/hooks?", host + "/hooks#top", "https://me:secret@example.com"},
		"letters, digits":     {host + "/web hooks", host + "//hooks", host + "/a/../b", host + "/a%2Fb", host + "/a;b", host + "/häkchen", host + "/$1"},
		"at most 200":         {host + "/" + strings.Repeat("a", 200)},
		"own /portal":         {host + "/portal", host + "/portal/hooks/"},
		"own /v1":             {host + "/v1"},
		"own /api/v1":         {host + "/api", host + "/api/v1/hooks"},
		"end in /v1":          {host + "/hooks/v1/"},
	} {
		for _, text := range typed {
			if _, err := publicurl.Parse(text); err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("%q gives %v, want %q", text, err, cause)
			}
		}
	}
}

func TestOnlyTheWholePathIsCutAndOnlyOnce(t *testing.T) {
	for asked, want := range map[string]string{
		"/hooks": "/", "/hooks/": "/", "/hooks?q=1": "/?q=1", "/hooks/tenants/a%2Fb": "/tenants/a%2Fb", "/hooks/hooks/x": "/hooks/x",
		"/hooksmith": "/hooksmith", "/hooks%2Fevents": "/hooks%2Fevents", "/v1/hooks": "/v1/hooks",
	} {
		address, err := url.ParseRequestURI(asked)
		if err != nil {
			t.Fatal(err)
		}
		if cut := publicurl.Path("/hooks").Cut(address); address.RequestURI() != want || cut != (asked != want) {
			t.Errorf("%s becomes %s, cut %v", asked, address.RequestURI(), cut)
		}
	}
}
