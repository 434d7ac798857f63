package site

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// Page is a template, and what to fill it with.
type Page struct {
	Template string // the file's name, without .html
	Title    string
	Data     any    // the template's .Page
	Section  string // the tab that it belongs to, if the start of its path does not say
	Query    string // what stands in the search box
}

// Frame is what every template gets.
type Frame struct {
	Title     string
	Page      any
	Query     string
	CSRF      string
	Notice    string // what the action that led here did
	Complaint string // what is wrong with the form on this page

	section string
}

// Once is a form's idempotency key, so that a double click acts once.
func (Frame) Once() string { return "form-" + rand.Text() }

// Under reports whether the page belongs to one of the sections.
func (f Frame) Under(sections ...string) bool { return slices.Contains(sections, f.section) }

// Show answers with the page.
func (v *Visit) Show(page Page) error { return v.render(http.StatusOK, page, "") }

// ShowForm is Show for a page whose form may have been refused. A refusal is
// shown above the form as it was filled in. Any other error is returned.
func (v *Visit) ShowForm(page Page, err error) error {
	if err == nil {
		return v.Show(page)
	}
	p := Refusal(err)
	if p == nil {
		return err
	}
	if p.RetryAfter > 0 {
		v.Response().Header().Set("Retry-After", strconv.Itoa(int(p.RetryAfter.Seconds())))
	}
	return v.render(p.Status, page, v.site.config.Complain(p))
}

func (v *Visit) render(status int, page Page, complaint string) error {
	section, _, _ := strings.Cut(strings.TrimPrefix(v.Request().URL.Path, v.Root+"/"), "/")
	frame := Frame{
		Title: page.Title, Page: page.Data, Query: page.Query, section: cmp.Or(page.Section, section),
		CSRF: v.formToken(), Notice: v.takeNotice(), Complaint: complaint,
	}
	var html bytes.Buffer
	if err := v.site.templates.write(&html, page.Template, v.Root, v.site.config.Frame(v, frame)); err != nil {
		return fmt.Errorf("render %s: %w", page.Template, err)
	}
	return v.HTMLBlob(status, html.Bytes())
}
