// Package web is the support dashboard and the subscriber portal: server-rendered
// pages over the same code that the API calls. Everything works as plain links and forms.
//
// A handler loads, acts, then renders a typed struct or redirects.
package web

import (
	"log/slog"
	"net/http"
	"net/netip"

	"github.com/labstack/echo/v4"

	"example.com/postrider/delivery/outbox"
	"example.com/postrider/delivery/publish"
	"example.com/postrider/delivery/resend"
	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/auth/users"
	"example.com/postrider/internal/catalogue"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/history"
)

// Services are what the pages call.
type Services struct {
	Keys      *access.Keys
	Endpoints *endpoints.Store
	Publisher *publish.Publisher
	History   *history.Reader
	Resends   *resend.Service
	Catalogue *catalogue.Catalogue
	Refusals  *outbox.Refusals
	Users     *users.Store
	PublicURL string
	// TrustedProxies are the networks whose X-Forwarded-For is believed.
	TrustedProxies []netip.Prefix
	Log            *slog.Logger
}

// site is the pages, served under one root.
type site struct {
	Services
	root     string
	portal   bool // its readers are subscribers, not staff
	pages    pages
	sameSite *http.CrossOriginProtection
}

func newSite(services Services, root string) *site {
	s := &site{Services: services, root: root, portal: root == portalRoot, sameSite: http.NewCrossOriginProtection()}
	s.pages = parsePages(s.templateFuncs())
	// For older browsers behind a proxy that rewrites Host. A URL with a path is no origin, and is left out.
	_ = s.sameSite.AddTrustedOrigin(services.PublicURL)
	return s
}

type route struct {
	method, path string
	role         users.Role
	handle       func(*site, *visit) error
}

const get, post = http.MethodGet, http.MethodPost

func routes() []route {
	const viewer, support, admin = users.Viewer, users.Support, users.Admin
	return []route{
		{get, "/", viewer, (*site).overview},
		{get, "/search", viewer, (*site).search},
		{get, "/inbox", viewer, (*site).inbox},
		{get, "/refusals", viewer, (*site).listRefusals},
		{get, "/refusals/:id/payload", viewer, (*site).downloadRefused},
		{post, "/refusals/:id/dismiss", support, (*site).dismissRefusal},

		{get, "/events", viewer, (*site).listEvents},
		{get, "/events/:id", viewer, (*site).showEvent},
		{get, "/events/:id/payload", viewer, (*site).downloadPayload},
		{get, "/events/:id/copy", support, (*site).copyForm},
		{post, "/events/:id/copy", support, (*site).sendCopy},

		{get, "/deliveries", viewer, (*site).listDeliveries},
		{get, "/deliveries/export", viewer, (*site).exportDeliveries},
		{get, "/deliveries/:id", viewer, (*site).showDelivery},
		{post, "/deliveries/:id", support, (*site).actOnDelivery},
		{get, "/deliveries/:id/try", viewer, (*site).tryForm},
		{post, "/deliveries/:id/try", support, (*site).tryDelivery},
		{post, "/suspects/check", support, (*site).checkSuspects},

		{get, "/bulk", support, (*site).previewBulk},
		{post, "/bulk", support, (*site).startBulk},
		{get, "/runs/:id", viewer, (*site).showRun},
		{post, "/runs/:id/cancel", support, (*site).cancelRun},

		{get, "/endpoints", viewer, (*site).listEndpoints},
		{get, "/endpoints/new", admin, (*site).newEndpoint},
		{post, "/endpoints", admin, (*site).createEndpoint},
		{get, "/endpoints/:id", viewer, (*site).showEndpoint},
		{get, "/endpoints/:id/edit", admin, (*site).editEndpoint},
		{post, "/endpoints/:id/edit", admin, (*site).saveEndpoint},
		{post, "/endpoints/:id/delete", admin, (*site).deleteEndpoint},
		{post, "/endpoints/:id/secret", admin, (*site).revealSecret},
		{post, "/endpoints/:id/rotate", admin, (*site).rotateSecret},
		{post, "/endpoints/:id/state", support, (*site).setEndpointState},
		{post, "/endpoints/:id/test", support, (*site).testEndpoint},
		{get, "/endpoints/:id/recover", support, (*site).previewRecovery},
		{post, "/endpoints/:id/recover", support, (*site).startRecovery},

		{get, "/account", viewer, (*site).showAccount},
		{post, "/account/password", viewer, (*site).changePassword},
		{post, "/sign-out", viewer, (*site).signOut},

		{get, "/access", admin, (*site).showAccess},
		{post, "/access/users", admin, (*site).actOnUser},
		{post, "/access/keys", admin, (*site).createKey},
		{post, "/access/keys/:id/revoke", admin, (*site).revokeKey},
		{get, "/audit", admin, (*site).listAudit},
	}
}

// Mount adds the dashboard at "/", and the portal at "/portal".
func Mount(router *echo.Echo, services Services) {
	s, portal := newSite(services, ""), newSite(services, portalRoot)
	router.Use(notFoundAsPage(s, portal))
	mountPortal(router, portal)
	router.GET("/assets/:name", serveAsset)
	router.GET("/sign-in", s.open((*site).signInForm))
	router.POST("/sign-in", s.open((*site).signIn))
	for _, r := range routes() {
		router.Add(r.method, r.path, s.open(signedIn(r.role, r.handle)))
	}
}
