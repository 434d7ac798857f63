package portal

import (
	"errors"
	"net/http"
	"strings"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/problem"
	"example.com/postrider/web/site"
)

// Each link has a root and a cookie of its own, so a tab stays with its link
// whatever other links the browser opens.

const (
	// linkPrefix starts every link's root. The rest of the link's id follows it.
	linkPrefix = Root + "/lnk_"

	linkCookie = "portal_link"
	// latestCookie leads an address that names no link to the one that was opened last.
	latestCookie = "portal_latest"

	// returnURLKey is where a visit keeps the return URL of a link that was refused.
	returnURLKey = "return URL"
)

func linkRoot(link ids.Link) string { return Root + "/" + link.String() }

// rootOf returns the root of the link that the address names, or the portal's if it names none.
func rootOf(request *http.Request) string {
	if !strings.HasPrefix(request.URL.Path, linkPrefix) {
		return Root
	}
	return linkRoot(linkNamedBy(request))
}

func linkNamedBy(request *http.Request) (named ids.Link) {
	first, _, _ := strings.Cut(strings.TrimPrefix(request.URL.Path, Root+"/"), "/")
	_ = named.UnmarshalText([]byte(first)) // A malformed id stays zero, which no link has.
	return named
}

// openLink moves the token from the address bar into cookies that end when the link does.
// A frame comes here twice, to find out whether the browser has kept them.
func openLink(v *site.Visit) error {
	v.Response().Header().Set("Referrer-Policy", "no-referrer")
	token := v.Param("token")
	link, err := findLink(v, token)
	if err != nil {
		return err
	}
	address := "/open/" + token
	switch {
	case !v.InFrame() || cookieOf(v, latestCookie) != "":
		return enter(v, link, token, "/")
	case v.Field("again") == "":
		v.WriteCookie(latestCookie, token, link.Left)
		return v.SeeOther(address + "?again=1")
	default:
		return v.Show(entranceView(entrancePage{Link: Root + address}))
	}
}

// resumeLink serves an address such as /portal/events, which a bookmark or the sender's product may hold.
func resumeLink(v *site.Visit) error {
	token := cookieOf(v, latestCookie)
	link, err := findLink(v, token)
	if err != nil {
		return err
	}
	return enter(v, link, token, "/"+strings.TrimLeft(strings.TrimPrefix(v.Request().URL.RequestURI(), Root), "/"))
}

func enter(v *site.Visit, link access.OpenLink, token, path string) error {
	v.WriteCookie(latestCookie, token, link.Left)
	v.Root = linkRoot(link.ID)
	v.WriteCookie(linkCookie, token, link.Left)
	return v.SeeOther(path)
}

func cookieOf(v *site.Visit, name string) string {
	if cookie, err := v.Cookie(name); err == nil {
		return cookie.Value
	}
	return ""
}

// findLink returns the link that has the token. If that has ended, the visit learns the way back from it.
func findLink(v *site.Visit, token string) (access.OpenLink, error) {
	link, err := v.Keys.OpenPortalLink(v.Ctx, token)
	if !errors.Is(err, access.ErrLinkRefused) {
		return link, err
	}
	returnURL, err := v.Keys.ReturnURL(v.Ctx, linkNamedBy(v.Request()), token)
	if err != nil {
		return link, err
	}
	v.Set(returnURLKey, returnURL)
	return link, access.ErrLinkRefused
}

// byLink lets a visit through if its browser has opened the link that the address
// names, and that link still holds. It lets no read-only link send a form.
func byLink(v *site.Visit, next site.Handler) error {
	if v.Request().Method == http.MethodGet {
		return toLook(v, next)
	}
	return toChange(v, next)
}

// toChange is byLink for a page whose only use is to change something.
func toChange(v *site.Visit, next site.Handler) error {
	return toLook(v, func(v *site.Visit) error {
		if v.By.ReadOnly {
			return problem.Forbidden("you have read-only access, so you can change nothing and see no secret")
		}
		return next(v)
	})
}

// toLook is byLink for what a read-only link may do too.
func toLook(v *site.Visit, next site.Handler) error {
	token := cookieOf(v, linkCookie)
	link, err := findLink(v, token)
	if err != nil {
		return err
	}
	if linkRoot(link.ID) != v.Root {
		return access.ErrLinkRefused
	}
	v.Token = token
	if err := v.Admit(link.Holder); err != nil {
		return err
	}
	return next(v)
}
