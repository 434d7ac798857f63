package site

import (
	"net/http"
	"regexp"
	"strings"
)

// Handlers and templates write addresses from the root, as in "/events". This file puts the
// public URL's path before them as the answer leaves, so that no page has to think of it.

// rootedLink matches an attribute up to the slash that starts its address. It cannot match in
// anyone's text, as templates and Markdown escape every quotation mark that they are handed.
var rootedLink = regexp.MustCompile(`(\s(?:href|src|action|formaction)=")(/[^/>])`)

// climbing matches a path with a ".." in it, by which a "next" or a "back" could lead to the host's other sites.
var climbing = regexp.MustCompile(`(?i)^(?:/[^?#]*)?/(?:\.|%2e){2}(?:[/?#]|\s*$)`)

// underPublicPath moves a page's links, forms and assets under the public URL's path.
func (s *Site) underPublicPath(html []byte) []byte {
	if s.path == "" {
		return html
	}
	return rootedLink.ReplaceAll(html, []byte("${1}"+s.path+"${2}"))
}

// Redirect sends the browser to an address, which is Postrider's own if it starts at the root.
// A form's handler calls [Visit.SeeOther] instead, so that a repeat gets the same answer.
func (v *Visit) Redirect(status int, address string) error {
	if climbing.MatchString(address) {
		address = "/"
	}
	return v.Context.Redirect(status, v.site.path.Before(address))
}

// SetCookie sets a cookie for the public URL's path alone. So its name cannot start with __Host-.
func (v *Visit) SetCookie(cookie *http.Cookie) {
	own := *cookie //nolint:gosec // The caller has chosen its attributes.
	own.Name = v.cookieName(own.Name)
	if path := string(v.site.path); path != "" {
		own.Path = strings.TrimSuffix(path+own.Path, "/")
	}
	v.Context.SetCookie(&own)
}

// Cookie returns a cookie that [Visit.SetCookie] has set.
func (v *Visit) Cookie(name string) (*http.Cookie, error) {
	cookie, err := v.Context.Cookie(v.cookieName(name))
	if err == nil {
		cookie.Name = name
	}
	return cookie, err
}

// Cookies returns all that [Visit.SetCookie] has set.
func (v *Visit) Cookies() (own []*http.Cookie) {
	for _, cookie := range v.Context.Cookies() {
		if name, ours := strings.CutSuffix(cookie.Name, v.cookieName("")); ours {
			cookie.Name, own = name, append(own, cookie)
		}
	}
	return own
}

// cookieName ends in the path, as browsers also send the cookies of a Postrider that lies above this one.
func (v *Visit) cookieName(name string) string {
	return name + strings.ReplaceAll(string(v.site.path), "/", ".")
}
