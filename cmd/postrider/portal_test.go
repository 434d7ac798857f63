package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/postrider/internal/test/testkit"
	"example.com/postrider/internal/values/brand"
)

func TestThePortalsSettings(t *testing.T) {
	const svg = `<svg xmlns="http://www.w3.org/2000/svg"/>`
	file := func(content string) string {
		path := filepath.Join(t.TempDir(), "logo")
		testkit.Must(t, os.WriteFile(path, []byte(content), 0o600))
		return path
	}
	config, err := readSettings(t, "PORTAL_ORIGINS=https://App.example.com/, https://*.example.com http://localhost:3000",
		"BRAND_NAME= Acme ", "BRAND_COLOR=#F0A", "BRAND_URL=https://app.example.com/hooks", "BRAND_LOGO_FILE="+file(svg))
	testkit.Must(t, err)
	testkit.Equal(t, "the origins", config.PortalOrigins, []string{"https://app.example.com", "https://*.example.com", "http://localhost:3000"})
	testkit.Equal(t, "the brand", config.Brand,
		brand.Brand{Name: "Acme", Color: "#ff00aa", URL: "https://app.example.com/hooks", Logo: []byte(svg), LogoType: "image/svg+xml"})

	for name, values := range map[string][]string{
		"PORTAL_ORIGINS": {
			"*", "https://*", "https://*.example", "app.example.com", "https://example.com/app", "https://example.com;script-src",
			"https://example.com:70000", strings.Repeat("https://example.com,", 33),
		},
		"BRAND_NAME": {strings.Repeat("a", 61)}, "BRAND_COLOR": {"green"}, "BRAND_URL": {"example.com", "javascript:alert(1)"},
		"BRAND_LOGO_FILE": {filepath.Join(t.TempDir(), "missing"), file(""), file("text"), file(svg + strings.Repeat(" ", brand.MaxLogo))},
	} {
		for _, value := range values {
			if _, err := readSettings(t, name+"="+value); err == nil || !strings.HasPrefix(err.Error(), prefix+name) {
				t.Errorf("%s=%s gives %v", name, value, err)
			}
		}
	}
}
