package web

import (
	"bytes"
	"crypto/rand"
	"embed"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync"

	"example.com/postrider/internal/auth/users"
	"example.com/postrider/internal/values/problem"
)

//go:embed templates
var templateFiles embed.FS

// pages holds each page's template, joined to the layout and the shared parts.
// They are parsed when shown and pooled: kept, they would be half of an idle node's heap.
type pages map[string]*sync.Pool

// boundPage is a template that one request uses at a time. Its function "root"
// gives that request's root, to parts that are handed no more than a row.
type boundPage struct {
	*template.Template
	root string
}

func parsePages(funcs template.FuncMap) pages {
	files, _ := fs.Glob(templateFiles, "templates/*.html") // only a bad pattern fails
	parsed := pages{}
	for _, file := range files {
		parsed[strings.TrimSuffix(path.Base(file), ".html")] = &sync.Pool{New: func() any {
			page := &boundPage{}
			page.Template = template.Must(template.New("").Funcs(funcs).Funcs(template.FuncMap{"root": func() string { return page.root }}).
				ParseFS(templateFiles, "templates/shared/*.html", file))
			return page
		}}
	}
	return parsed
}

func (p pages) write(to io.Writer, name, root string, data view) error {
	page := p[name].Get().(*boundPage)
	defer p[name].Put(page)
	page.root = root
	return page.ExecuteTemplate(to, "layout", data)
}

// notices are what a page can say about the action that led to it.
var notices = map[string]string{
	"resend":      "It is being sent again.",
	"discard":     "It was discarded.",
	"check":       "Marked as checked.",
	"copied":      "The copy was published as this new event.",
	"tested":      "A test webhook is on its way.",
	"saved":       "Saved.",
	"created":     "The endpoint was added. Reveal its secret and give it to the subscriber.",
	"rotated":     "The secret was rotated. Reveal the new one, and give it to the subscriber before the old one stops signing.",
	"dismissed":   "The refused event was dismissed.",
	"deleted":     "The endpoint was deleted.",
	"cancelled":   "Stopped. What was already resent is still being sent.",
	"password":    "Your password was changed, and other browsers were signed out.",
	"signed_out":  "You are signed out.",
	"key_revoked": "The key was revoked.",
}

// view is what every template gets. Page is the handler's own struct.
type view struct {
	Title   string
	Page    any
	User    users.User
	Tenant  string // whose portal this is; empty on the dashboard
	Path    string
	Query   string // what stands in the search box
	CSRF    string
	Notice  string
	Refusal *problem.Error // of the form on this page
}

// Supports reports whether the visitor may resend, discard, test and recover.
func (v view) Supports() bool { return v.User.Role.Includes(users.Support) }

// Administers reports whether the visitor may edit endpoints and manage access.
func (v view) Administers() bool { return v.User.Role.Includes(users.Admin) }

// Resends reports whether the visitor may resend, test and recover, as subscribers may too.
func (v view) Resends() bool { return v.Supports() || v.Tenant != "" }

// Edits reports whether the visitor may edit endpoints and see their secrets, as subscribers may too.
func (v view) Edits() bool { return v.Administers() || v.Tenant != "" }

// Once is a form's idempotency key, so that a double click acts once.
func (view) Once() string { return "form-" + rand.Text() }

// Under reports whether the page belongs to one of the sections.
func (v view) Under(sections ...string) bool {
	first, _, _ := strings.Cut(strings.TrimPrefix(v.Path, "/"), "/")
	for _, section := range sections {
		if first == section {
			return true
		}
	}
	return false
}

func (s *site) render(v *visit, name, title string, page any) error {
	return s.renderWith(v, http.StatusOK, name, title, page, nil)
}

// renderRefusal shows a form again, as it was filled in, with what is wrong.
// With no error it just shows the page.
func (s *site) renderRefusal(v *visit, name, title string, page any, err error) error {
	if err == nil {
		return s.render(v, name, title, page)
	}
	p := refusal(err)
	if p == nil {
		return err
	}
	if p.RetryAfter > 0 {
		v.Response().Header().Set("Retry-After", strconv.Itoa(int(p.RetryAfter.Seconds())))
	}
	return s.renderWith(v, p.Status, name, title, page, p)
}

func (s *site) renderWith(v *visit, status int, name, title string, page any, refused *problem.Error) error {
	data := view{
		Title: title, Page: page, User: v.user, Refusal: refused, CSRF: v.formToken(),
		Path: strings.TrimPrefix(v.Request().URL.Path, s.root),
	}
	if v.by.Subscriber {
		data.Tenant, _ = v.by.Reach.Bound()
	}
	switch name {
	case "search":
		data.Query = v.field("q")
	case "suspects":
		data.Path = "/suspects" // a list of deliveries by its address, and a tab of the inbox to the reader
	}
	if notice, err := v.Cookie(s.noticeCookie()); err == nil {
		data.Notice = s.notice(notice.Value)
		http.SetCookie(v.Response(), s.cookie(v, s.noticeCookie(), "", 0))
	}
	var html bytes.Buffer
	if err := s.pages.write(&html, name, s.root, data); err != nil {
		return fmt.Errorf("render %s: %w", name, err)
	}
	return v.HTMLBlob(status, html.Bytes())
}

// pager links a list to its neighbours, and keeps its filters.
type pager struct{ Newest, Older string }

func (v *visit) pager(next *string) pager { return v.pagerAt(v.Request().URL.Path, next) }

func (v *visit) pagerAt(path string, next *string) (p pager) {
	link := func(cursor string) string {
		query := v.Request().URL.Query()
		if query.Del("cursor"); cursor != "" {
			query.Set("cursor", cursor)
		}
		return path + "?" + query.Encode()
	}
	if v.field("cursor") != "" {
		p.Newest = link("")
	}
	if next != nil {
		p.Older = link(*next)
	}
	return p
}
