package portal

import (
	"net/http"
	"strings"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/web/site"
)

// Each link has a root and a cookie of its own, so a tab stays with its link
// whatever other links the browser opens.

const (
	// linkPrefix starts every link's root. The rest of the link's id follows it.
	linkPrefix = Root + "/lnk_"

	linkCookie = "postrider_link"
	// latestCookie leads an address that names no link to the one that was opened last.
	latestCookie = "postrider_portal"
)

func linkRoot(link ids.Link) string { return Root + "/" + link.String() }

// rootOf returns the root of the link that the address names, or the portal's if it names none.
func rootOf(request *http.Request) string {
	if !strings.HasPrefix(request.URL.Path, linkPrefix) {
		return Root
	}
	var named ids.Link
	first, _, _ := strings.Cut(strings.TrimPrefix(request.URL.Path, Root+"/"), "/")
	_ = named.UnmarshalText([]byte(first)) // A malformed id stays zero, which no link has.
	return linkRoot(named)
}

// openLink moves the token from the address bar into cookies that end when the link does.
func openLink(v *site.Visit) error { return enter(v, v.Param("token"), "/") }

// resumeLink serves an address such as /portal/events, which a bookmark or the sender's product may hold.
func resumeLink(v *site.Visit) error {
	cookie, err := v.Cookie(latestCookie)
	if err != nil {
		return access.ErrLinkRefused
	}
	return enter(v, cookie.Value, "/"+strings.TrimLeft(strings.TrimPrefix(v.Request().URL.RequestURI(), Root), "/"))
}

func enter(v *site.Visit, token, path string) error {
	link, err := v.Keys.OpenPortalLink(v.Ctx, token)
	if err != nil {
		return err
	}
	v.WriteCookie(latestCookie, token, link.Left)
	v.Root = linkRoot(link.ID)
	v.WriteCookie(linkCookie, token, link.Left)
	return v.SeeOther(path)
}

// byLink lets a visit through if its browser has opened the link that the
// address names, and that link still holds.
func byLink(v *site.Visit, next site.Handler) error {
	cookie, err := v.Cookie(linkCookie)
	if err != nil {
		return access.ErrLinkRefused
	}
	link, err := v.Keys.OpenPortalLink(v.Ctx, cookie.Value)
	if err != nil {
		return err
	}
	if linkRoot(link.ID) != v.Root {
		return access.ErrLinkRefused
	}
	v.Token = cookie.Value
	if err := v.Admit(link.Holder); err != nil {
		return err
	}
	return next(v)
}
