// Package site is the machinery under the dashboard and the portal: it takes a
// request, checks its form, and renders a page or an error. It does not know who
// reads a site. What differs between the two comes in through [Config].
package site

import (
	"html/template"
	"io/fs"
	"log/slog"
	"net/http"
	"net/netip"

	"example.com/postrider/delivery/outbox"
	"example.com/postrider/delivery/pause"
	"example.com/postrider/delivery/publish"
	"example.com/postrider/delivery/resend"
	"example.com/postrider/internal/auth/access"
	"example.com/postrider/internal/auth/signon"
	"example.com/postrider/internal/auth/submissions"
	"example.com/postrider/internal/auth/users"
	"example.com/postrider/internal/catalogue"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/history"
	"example.com/postrider/internal/mail"
	"example.com/postrider/internal/stats"
	"example.com/postrider/internal/tenants"
	"example.com/postrider/internal/values/brand"
	"example.com/postrider/internal/values/problem"
	"example.com/postrider/internal/values/publicurl"
)

// Services are what the pages call.
type Services struct {
	Keys      *access.Keys
	Endpoints *endpoints.Store
	Publisher *publish.Publisher
	History   *history.Reader
	Resends   *resend.Service
	Pauses    *pause.Service
	Tenants   *tenants.Store
	Stats     *stats.Store
	Mail      *mail.Service
	Catalogue *catalogue.Catalogue
	Refusals  *outbox.Refusals
	Users     *users.Store
	SignOn    *signon.Provider // nil without single sign-on
	// Submissions remembers the forms that have been sent.
	Submissions *submissions.Store
	PublicURL   string
	Brand       brand.Brand
	// PortalOrigins may put the portal in a frame.
	PortalOrigins   []string
	PublicCatalogue bool
	// TrustedProxies are the networks whose X-Forwarded-For is believed.
	TrustedProxies []netip.Prefix
	Log            *slog.Logger
}

// Config is what a site brings of its own.
type Config struct {
	// Root returns the path that the links and cookies of a request's page lie under.
	Root func(*http.Request) string

	// Templates holds each page as templates/NAME.html, and the parts that they
	// share in templates/parts. The parts must define "site-name" and "header".
	Templates fs.FS
	// Funcs are added to those of every template. They must include "person",
	// which turns an actor's stored name into words.
	Funcs template.FuncMap
	// Frame adds what the site's templates know of the visitor.
	Frame func(*Visit, Frame) any

	// FramedBy are the origins that may put the site in a frame.
	FramedBy []string
	// ZoneCookie is for a site whose visitors choose their time zone apart from staff's. It may be empty.
	ZoneCookie string

	// NoticeCookie must differ by site, as the dashboard's cookies are sent to the portal too.
	NoticeCookie string
	Notices      map[Notice]string
	// Complain says what is wrong with a form.
	Complain func(*problem.Error) string
	// ErrorPage is shown when a request fails and has no form to go back to.
	ErrorPage func(*problem.Error) Page
	// UnsentPage offers to send a form from an earlier sign-in again, or reports false. It may be nil.
	UnsentPage func(Unsent) (Page, bool)
}

// Site serves routes with one set of templates and sentences.
type Site struct {
	services  Services
	config    Config
	templates templates
	sameSite  *http.CrossOriginProtection
	path      publicurl.Path
}

// New returns a site that has no routes yet.
func New(services Services, config Config) *Site {
	sameSite := http.NewCrossOriginProtection()
	origin, path := publicurl.Split(services.PublicURL)
	// This is for older browsers behind a proxy that rewrites Host. The origin was checked at the start.
	_ = sameSite.AddTrustedOrigin(origin)
	return &Site{services: services, config: config, templates: newTemplates(config.Templates, config.Funcs), sameSite: sameSite, path: path}
}
