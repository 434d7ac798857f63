// Package dashboard is the site for staff: support, operators and admins. It
// speaks about the customer, and its templates may show anything that was loaded.
package dashboard

import (
	"embed"
	"html/template"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"example.com/postrider/internal/auth/users"
	"example.com/postrider/web/display"
	"example.com/postrider/web/pages"
	"example.com/postrider/web/site"
	"example.com/postrider/web/tell"
)

//go:embed templates
var templates embed.FS

// Mount adds the dashboard's routes, and returns its page for an address that none of them has.
func Mount(router *echo.Echo, services site.Services) (notFound echo.HandlerFunc) {
	s := site.New(services, site.Config{
		Root:         func(*http.Request) string { return "" },
		Templates:    templates,
		Funcs:        templateFuncs(),
		Frame:        func(v *site.Visit, shared site.Frame) any { return frame{shared, userOf(v), loadPauseBanner(v), v} },
		NoticeCookie: "postrider_notice",
		Notices:      notices,
		Complain:     wording.Complaint,
		ErrorPage:    errorView,
		UnsentPage:   unsentView,
	})
	s.Mount(router, "", slices.Concat(routes(), signOnRoutes(services), tenantRoutes(), statisticsRoutes(), mailRoutes(services))...)
	return s.Serve(site.Get("", signedIn(users.Viewer), site.NoPage))
}

// frame is what every template of the dashboard gets.
type frame struct {
	site.Frame
	User   users.User
	Pauses pauseBanner

	visit *site.Visit
}

// KeepsMail reports whether there is a page of mail.
func (f frame) KeepsMail() bool { return f.visit.Mail.Keeps() }

// Supports reports whether the visitor may resend, discard, test, recover, pause and recall.
func (f frame) Supports() bool { return f.User.Role.Includes(users.Support) }

// Administers reports whether the visitor may edit endpoints, erase events and manage access.
func (f frame) Administers() bool { return f.User.Role.Includes(users.Admin) }

func templateFuncs() template.FuncMap {
	return template.FuncMap{
		"person":             person,
		"tenantPath":         tenantPath,
		"pathOf":             pages.PathOf,
		"deliveryBadge":      display.DeliveryBadge,
		"certificateWarning": display.CertificateWarning,
		"endpointBadge":      display.EndpointBadge,
		"failureRate":        display.FailureRate,
		"passedOverBadge":    display.PassedOverBadge,
		"deliveryWait":       display.DeliveryWait,
		"brief":              brief,
		"caption":            site.Caption,
		"criterion":          pages.ShowCriterion,
		"selectionOf":        selectionOf,
		"capital":            display.Capital,
		"tellPaused":         tell.Paused,
		"tellRecall":         voice.Recall,
		"tellAction":         tellAction,
		"tellFate":           voice.Fate,
		"tellHealth":         voice.Health,
		"tellPassedOver":     tell.PassedOver,
		"tellAttempts":       voice.Attempts,
		"tellCopy":           voice.Copy,
		"tellCopyState":      tellCopyState,
	}
}
