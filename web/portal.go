package web

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/share/turns"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/problem"
)

// The portal is the same pages under another root, for one tenant's own people.
// Its actor sees what was sent to that tenant, and it serves only the routes listed here.
//
// Each link has a root and a cookie of its own, so a tab stays with its link
// whatever other links the browser opens.

const (
	portalRoot = "/portal"
	linkRoot   = portalRoot + "/lnk_" // the link's id goes on from here

	linkCookie = "postrider_link"
	// latestCookie leads an address that names no link to the one that was opened last.
	latestCookie = "postrider_portal"
)

var (
	errStaffOnly   = problem.Forbidden("only our support can do that: ask them")
	errHeldByStaff = problem.Forbidden("we have paused or switched off this endpoint: ask our support to turn it on again")
)

type portalRoute struct {
	method, path string
	handle       func(*site, *visit) error
}

func portalRoutes() []portalRoute {
	return []portalRoute{
		{get, "", (*site).listEndpoints}, // the router drops a trailing slash
		{get, "/search", (*site).search},

		{get, "/events", (*site).listEvents},
		{get, "/events/:id", (*site).showEvent},
		{get, "/events/:id/payload", (*site).downloadPayload},

		{get, "/deliveries", (*site).listDeliveries},
		{get, "/deliveries/:id", (*site).showDelivery},
		{post, "/deliveries/:id", (*site).actOnDelivery},

		{get, "/bulk", (*site).previewBulk},
		{post, "/bulk", (*site).startBulk},
		{get, "/runs/:id", (*site).showRun},
		{post, "/runs/:id/cancel", (*site).cancelRun},

		{get, "/endpoints", (*site).listEndpoints},
		{get, "/endpoints/new", (*site).newEndpoint},
		{post, "/endpoints", (*site).createEndpoint},
		{get, "/endpoints/:id", (*site).showEndpoint},
		{get, "/endpoints/:id/edit", (*site).editEndpoint},
		{post, "/endpoints/:id/edit", (*site).saveEndpoint},
		{post, "/endpoints/:id/secret", (*site).revealSecret},
		{post, "/endpoints/:id/rotate", (*site).rotateSecret},
		{post, "/endpoints/:id/test", (*site).testEndpoint},
		{get, "/endpoints/:id/recover", (*site).previewRecovery},
		{post, "/endpoints/:id/recover", (*site).startRecovery},
	}
}

func mountPortal(router *echo.Echo, s *site) {
	router.GET(portalRoot+"/open/:token", s.open((*site).openLink))
	router.GET(portalRoot, s.open((*site).resumeLink))
	for _, r := range portalRoutes() {
		router.Add(r.method, linkRoot+":link"+r.path, s.byLink(r.handle))
	}
}

// under returns the portal as one link has it.
func (s *site) under(link ids.Link) *site {
	linked := *s
	linked.root = portalRoot + "/" + link.String()
	return &linked
}

// openLink moves the token from the address bar into cookies that end when the link does.
func (s *site) openLink(v *visit) error { return s.enter(v, v.Param("token"), "/") }

// resumeLink serves an address such as /portal/events, which a bookmark or the sender's product may hold.
func (s *site) resumeLink(v *visit) error {
	cookie, err := v.Cookie(latestCookie)
	if err != nil {
		return access.ErrLinkRefused
	}
	return s.enter(v, cookie.Value, "/"+strings.TrimLeft(strings.TrimPrefix(v.Request().URL.RequestURI(), portalRoot), "/"))
}

func (s *site) enter(v *visit, token, path string) error {
	link, err := s.Keys.OpenPortalLink(turns.For(v.ctx, token), token)
	if err != nil {
		return err
	}
	linked := s.under(link.ID)
	http.SetCookie(v.Response(), s.cookie(v, latestCookie, token, link.Left))
	http.SetCookie(v.Response(), linked.cookie(v, linkCookie, token, link.Left))
	return linked.redirect(v, path, "")
}

// byLink lets a request through if its sender has opened the link that the
// address names, and that link still holds.
func (s *site) byLink(handle func(*site, *visit) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		var named ids.Link
		first, _, _ := strings.Cut(strings.TrimPrefix(c.Request().URL.Path, portalRoot+"/"), "/")
		_ = named.UnmarshalText([]byte(first)) // a malformed id stays zero, which no link has
		return s.under(named).open(func(s *site, v *visit) error {
			cookie, err := v.Cookie(linkCookie)
			if err != nil {
				return access.ErrLinkRefused
			}
			link, err := s.Keys.OpenPortalLink(turns.For(v.ctx, cookie.Value), cookie.Value)
			if err != nil {
				return err
			}
			if link.ID != named {
				return access.ErrLinkRefused
			}
			v.token = cookie.Value
			if err := cmp.Or(v.admit(link.Holder), v.checkFormToken()); err != nil {
				return err
			}
			return handle(s, v)
		})(c)
	}
}

// heldByStaff reports whether the endpoint was stopped by hand, which a subscriber cannot undo.
func (v *visit) heldByStaff(e endpoints.Endpoint) bool { return e.CheckReopen(v.by) != nil }
