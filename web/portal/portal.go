// Package portal is the site for a tenant's own people, who come by a link. It
// speaks to the customer.
//
// Its templates get only this package's view types, which copy field by field
// what a customer may see. So a field that is added to an event, a delivery or
// an endpoint stays out of the portal until someone adds it here.
package portal

import (
	"cmp"
	"embed"
	"html/template"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"example.com/postrider/web/site"
)

// Root is the path that the portal lies under.
const Root = "/portal"

//go:embed templates
var templates embed.FS

// Owns reports whether a path is one for customers, even if it has no page.
func Owns(path string) bool {
	return strings.HasPrefix(path, Root+"/") || strings.HasPrefix(path, cataloguePath+"/")
}

// Mount adds the portal's routes, and returns its answer to an address that none of them has.
func Mount(router *echo.Echo, services site.Services) (notFound echo.HandlerFunc) {
	sender := newBrandView(services.Brand)
	s := site.New(services, site.Config{
		Root:         rootOf,
		Templates:    templates,
		Funcs:        template.FuncMap{"person": person, "brand": func() brandView { return sender }},
		Frame:        newFrame,
		FramedBy:     services.PortalOrigins,
		ZoneCookie:   "portal_zone",
		NoticeCookie: "portal_notice",
		Notices:      notices,
		Complain:     wording.Complaint,
		ErrorPage:    errorView,
	})
	resume := site.Get("", nil, resumeLink)
	s.Mount(router, Root, resume, site.Get("/open/:token", nil, openLink))
	s.Mount(router, linkPrefix+":link", slices.Concat(routes(), contactRoutes(), catalogueRoutes(), statisticsRoutes())...)
	mountContactLinks(s, router)
	mountPublicCatalogue(s, router, services)

	underLink, underRoot := s.Serve(site.Get("", byLink, site.NoPage)), s.Serve(resume)
	elsewhere := s.Serve(site.Get("", nil, showEntrance))
	return func(c echo.Context) error {
		switch path := c.Request().URL.Path; {
		case strings.HasPrefix(path, linkPrefix):
			return underLink(c)
		case strings.HasPrefix(path, Root+"/"):
			return underRoot(c)
		default:
			return elsewhere(c)
		}
	}
}

// frame is what every template of the portal gets.
type frame struct {
	site.Frame
	Tenant string // empty until a link has let the visitor in
	// ReadOnly hides what the link's holder would be refused.
	ReadOnly bool
	HasMail  bool
	// ReturnURL leads to the sender's product, where a new link can be had. It may be empty.
	ReturnURL string
}

func newFrame(v *site.Visit, shared site.Frame) any {
	tenant, _ := v.By.Reach.Bound()
	ofLink, _ := v.Get(returnURLKey).(string)
	return frame{Frame: shared, Tenant: tenant, ReadOnly: v.By.ReadOnly, HasMail: v.Mail.Enabled(), ReturnURL: cmp.Or(ofLink, v.Brand.URL)}
}

// each makes the view of every item in a list.
func each[Loaded, View any](list []Loaded, view func(Loaded) View) []View {
	views := make([]View, len(list))
	for i, item := range list {
		views[i] = view(item)
	}
	return views
}
