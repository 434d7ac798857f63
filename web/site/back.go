package site

import (
	"net/url"
	"strings"
)

// Back returns the page that a form's "back" field names, such as a list with
// its filter. Like the fallback, it is a path under the root.
func (v *Visit) Back(fallback string) string {
	if back := v.Field("back"); isOwnPath(back) {
		return back
	}
	return fallback
}

// Here is this page's path under the root, with its query, for a "back" field.
func (v *Visit) Here() string { return strings.TrimPrefix(v.Request().URL.RequestURI(), v.Root) }

// CameFrom is the path under the root of the page that linked here, or else the fallback.
func (v *Visit) CameFrom(fallback string) string {
	if from, err := url.Parse(v.Request().Referer()); err == nil && from.Host != "" && v.site.path.Cut(from) {
		if path, ours := strings.CutPrefix(from.RequestURI(), v.Root); ours && isOwnPath(path) {
			return path
		}
	}
	return fallback
}

// isOwnPath refuses whatever a browser would take for another host's address.
func isOwnPath(text string) bool {
	_, err := url.Parse(text)
	path, _, _ := strings.Cut(text, "?")
	return err == nil && strings.HasPrefix(path, "/") && !strings.Contains(path, "//") && !strings.Contains(path, `\`)
}
