package portal

import (
	"crypto/sha256"
	"fmt"
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/postrider/internal/values/brand"
)

// brandView is how the sender looks, as the templates' function "brand" gives it.
type brandView struct {
	Name, URL string
	// These are addresses. Logo is empty if the sender has none, and Colors if it has no colour.
	Logo, Icon, Colors string
}

// brandFile is made from the settings. It is a file because the pages' policy allows no inline style.
type brandFile struct {
	mediaType string
	content   []byte
}

func (f brandFile) version() string {
	digest := sha256.Sum256(f.content)
	return fmt.Sprintf("%x", digest[:4])
}

const logoFile, colorsFile = "brand-logo", "brand.css"

// plainIcon stands in for a logo. It takes a colour, and one that shows on it.
const plainIcon = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" height="32" rx="8" fill="%s"/>` +
	`<path d="M17.5 6 9 18h6.5l-1 8L23 14h-6.5z" fill="%s"/></svg>`

func brandFiles(b brand.Brand) map[string]brandFile {
	light, dark := b.Light(), b.Dark()
	logo := brandFile{b.LogoType, b.Logo}
	if b.Logo == nil {
		logo = brandFile{"image/svg+xml", fmt.Appendf(nil, plainIcon, light.Fill, light.OnFill)}
	}
	colors := fmt.Appendf(nil, "%s\n@media (prefers-color-scheme: dark) { %s }\n", colorRule(light), colorRule(dark))
	return map[string]brandFile{logoFile: logo, colorsFile: {"text/css; charset=utf-8", colors}}
}

func colorRule(s brand.Shades) string {
	return fmt.Sprintf(":root { --link: %s; --accent: %s; --accent-hover: %s; --accent-edge: %s; --on-accent: %s; }", s.Text, s.Fill, s.Hover, s.Edge, s.OnFill)
}

func newBrandView(b brand.Brand) brandView {
	files := brandFiles(b)
	address := func(name string) string { return "/assets/" + name + "?v=" + files[name].version() }
	view := brandView{Name: b.Name, URL: b.URL, Icon: address(logoFile)}
	if b.Logo != nil {
		view.Logo = view.Icon
	}
	if b.Color != "" {
		view.Colors = address(colorsFile)
	}
	return view
}

// ServeBrand adds the sender's logo and colours to the handler of /assets/:name.
func ServeBrand(b brand.Brand, otherAssets echo.HandlerFunc) echo.HandlerFunc {
	files := brandFiles(b)
	return func(c echo.Context) error {
		file, found := files[c.Param("name")]
		if !found {
			return otherAssets(c)
		}
		header := c.Response().Header()
		// An SVG image that is opened by itself is a page of this origin, so it must not run script.
		header.Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox")
		// While the settings change, another node's page may ask this one for a version that it does not have.
		if c.QueryParam("v") == file.version() {
			header.Set("Cache-Control", "public, max-age=31536000, immutable")
		}
		return c.Blob(http.StatusOK, file.mediaType, file.content)
	}
}
