package web

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"example.com/postrider/internal/access"
)

// The portal is the same pages under another root, for one tenant's own people.
// Its actor reaches that tenant alone, and it serves only the routes listed here.

const (
	portalRoot   = "/portal"
	portalCookie = "postrider_portal"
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
	router.GET(s.root+"/open/:token", s.open((*site).openLink))
	for _, r := range portalRoutes() {
		router.Add(r.method, s.root+r.path, s.open(byLink(r.handle)))
	}
}

// openLink moves the token from the address bar into a cookie that ends when the link does.
func (s *site) openLink(v *visit) error {
	token := v.Param("token")
	_, left, err := s.Keys.Subscriber(v.ctx, token)
	if err != nil {
		return err
	}
	http.SetCookie(v.Response(), s.cookie(v, portalCookie, token, left))
	return s.redirect(v, "/", "")
}

// byLink lets a request through if its sender has opened a link that still holds.
// Form tokens derive from the link's, so a form dies when another link replaces it.
func byLink(handle func(*site, *visit) error) func(*site, *visit) error {
	return func(s *site, v *visit) error {
		cookie, err := v.Cookie(portalCookie)
		if err != nil {
			return access.ErrLinkRefused
		}
		v.token = cookie.Value
		if v.by, _, err = s.Keys.Subscriber(v.ctx, v.token); err != nil {
			return err
		}
		if err := v.checkFormToken(); err != nil {
			return err
		}
		return handle(s, v)
	}
}
