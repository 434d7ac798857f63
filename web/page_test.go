package web_test

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// page is an answer, parsed as a browser would.
type page struct {
	by     *visitor
	path   string
	status int
	header http.Header
	body   string
	root   *html.Node
}

func (p *page) is(status int) *page {
	p.by.t.Helper()
	if p.status != status {
		p.by.t.Fatalf("%s answered %d, want %d: %s", p.path, p.status, status, p.text())
	}
	return p
}

// follow goes through any redirects, to a page that must exist.
func (p *page) follow() *page {
	p.by.t.Helper()
	for p.status == http.StatusSeeOther {
		path, _, _ := strings.Cut(p.header.Get("Location"), "#")
		p = p.by.get(path)
	}
	return p.is(http.StatusOK)
}

func (p *page) text() string { return words(p.root) }

func (p *page) says(texts ...string) *page {
	p.by.t.Helper()
	for _, text := range texts {
		if !strings.Contains(p.text(), text) {
			p.by.t.Errorf("%s does not say %q: %s", p.path, text, p.text())
		}
	}
	return p
}

func (p *page) omits(texts ...string) *page {
	p.by.t.Helper()
	for _, text := range texts {
		if strings.Contains(p.text(), text) {
			p.by.t.Errorf("%s says %q: %s", p.path, text, p.text())
		}
	}
	return p
}

// where returns the elements whose attribute has the value.
func (p *page) where(name, value string) (found []*html.Node) {
	for node := range p.root.Descendants() {
		if got, ok := attribute(node, name); ok && got == value {
			found = append(found, node)
		}
	}
	return found
}

// content is the exact text of the element with the id.
func (p *page) content(id string) string {
	p.by.t.Helper()
	found := p.where("id", id)
	if len(found) != 1 {
		p.by.t.Fatalf("%s has %d elements with the id %q", p.path, len(found), id)
	}
	return content(found[0])
}

// value is what the first field of that name would send.
func (p *page) value(name string) string { return fieldsOf(p.root).Get(name) }

// control returns the link or button with the label.
func (p *page) control(label string) *html.Node {
	p.by.t.Helper()
	for node := range p.root.Descendants() {
		if node.Type == html.ElementNode && (node.Data == "a" || node.Data == "button") && words(node) == label {
			return node
		}
	}
	p.by.t.Fatalf("%s has no link or button %q: %s", p.path, label, p.text())
	return nil
}

func (p *page) click(label string) *page {
	p.by.t.Helper()
	path, _ := attribute(p.control(label), "href")
	return p.by.open(path)
}

// submit presses a button, with its form as the page filled it in but for the
// changes: name, value, name, value.
func (p *page) submit(label string, changes ...string) *page {
	p.by.t.Helper()
	button := p.control(label)
	form := button
	for form.Data != "form" {
		form = form.Parent
	}
	fields := fieldsOf(form)
	if name, ok := attribute(button, "name"); ok {
		value, _ := attribute(button, "value")
		fields.Set(name, value)
	}
	for i := 0; i < len(changes); i += 2 {
		fields.Set(changes[i], changes[i+1])
	}
	action, _ := attribute(form, "action")
	if own, ok := attribute(button, "formaction"); ok {
		action, _, _ = strings.Cut(own, "#")
	}
	if method, _ := attribute(form, "method"); method == "post" {
		return p.by.do(http.MethodPost, action, fields)
	}
	return p.by.get(action + "?" + fields.Encode())
}

// kept fails the test unless the refused form with that button still holds the
// fields: name, value, name, value.
func (p *page) kept(label string, fields ...string) *page {
	p.by.t.Helper()
	if len(p.where("role", "alert")) != 1 {
		p.by.t.Errorf("%s does not say what is wrong: %s", p.path, p.text())
	}
	form := p.control(label)
	for form.Data != "form" {
		form = form.Parent
	}
	for i, got := 0, fieldsOf(form); i < len(fields); i += 2 {
		if !slices.Contains(got[fields[i]], fields[i+1]) {
			p.by.t.Errorf("%s: the field %s holds %q, want %q", p.path, fields[i], got[fields[i]], fields[i+1])
		}
	}
	return p
}

func fieldsOf(form *html.Node) url.Values {
	fields := url.Values{}
	for node := range form.Descendants() {
		name, _ := attribute(node, "name")
		value, hasValue := attribute(node, "value")
		kind, _ := attribute(node, "type")
		_, checked := attribute(node, "checked")
		_, selected := attribute(node, "selected")
		switch {
		case node.Type != html.ElementNode:
		case node.Data == "textarea":
			fields.Add(name, content(node))
		case node.Data == "option" && selected:
			if name, _ = attribute(node.Parent, "name"); !hasValue {
				value = words(node)
			}
			fields.Add(name, value)
		case node.Data == "input" && kind != "checkbox":
			fields.Add(name, value)
		case checked:
			fields.Add(name, cmp.Or(value, "on"))
		}
	}
	return fields
}

func attribute(node *html.Node, name string) (string, bool) {
	for _, a := range node.Attr {
		if a.Key == name {
			return a.Val, true
		}
	}
	return "", false
}

func content(node *html.Node) string {
	var text strings.Builder
	for child := range node.Descendants() {
		if child.Type == html.TextNode {
			text.WriteString(child.Data)
		}
	}
	return text.String()
}

func words(node *html.Node) string { return strings.Join(strings.Fields(content(node)), " ") }
