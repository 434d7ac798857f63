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

	"example.com/postrider/internal/share/intake"
	"example.com/postrider/internal/values/problem"
)

// Page is a template, and what to fill it with.
type Page struct {
	Template string // the file's name, without .html
	Title    string
	Data     any    // the template's .Page
	Section  string // the tab that it belongs to, if the start of its path does not say
	Query    string // what stands in the search box

	typed []Entry
}

// Frame is what every template gets.
type Frame struct {
	Title     string
	Page      any
	Query     string
	CSRF      string
	Notice    string  // what the action that led here did
	Complaint string  // what is wrong with the form on this page
	Repeat    bool    // the form that led here had been sent before
	Admitted  bool    // a guard has let the visitor in
	Typed     []Entry // on an error page, what the form that failed held

	section string
}

// Once returns a new once-key, by which repeats of one form are known.
func (Frame) Once() string { return rand.Text() }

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
	return v.render(p.Status, page, v.Complain(p))
}

// Complain says in the site's words what is wrong.
func (v *Visit) Complain(p *problem.Error) string { return v.site.config.Complain(p) }

func (v *Visit) render(status int, page Page, complaint string) error {
	section, _, _ := strings.Cut(strings.TrimPrefix(v.Request().URL.Path, v.Root+"/"), "/")
	frame := Frame{
		Title: page.Title, Page: page.Data, Query: page.Query, section: cmp.Or(page.Section, section),
		CSRF: v.formToken(), Notice: v.takeNotice(), Complaint: complaint, Repeat: v.takeRepeat(), Admitted: v.By.Name != "",
		Typed: page.typed,
	}
	html, err := v.fill(page, frame)
	if err != nil {
		return err
	}
	// A slow reader keeps the page in memory. A form's answer is never refused, as its change may
	// be committed, and nor is an error page, which may be this very refusal.
	if v.Request().Method == http.MethodGet && status == http.StatusOK {
		if err := intake.Add(v.Ctx, len(html)); err != nil {
			return err
		}
	}
	if v.held != nil && status == http.StatusOK {
		frame.Repeat = true
		if v.held.repeatHTML, err = v.fill(page, frame); err != nil {
			return err
		}
	}
	return v.send(answer{Status: status, HTML: html})
}

func (v *Visit) fill(page Page, frame Frame) ([]byte, error) {
	var html bytes.Buffer
	if err := v.site.templates.write(&html, page.Template, v.Root, v.Zone(), v.site.config.Frame(v, frame)); err != nil {
		return nil, fmt.Errorf("render %s: %w", page.Template, err)
	}
	return v.site.underPublicPath(v.Zone().Localize(html.Bytes())), nil
}
