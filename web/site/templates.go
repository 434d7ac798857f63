package site

import (
	"embed"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"path"
	"reflect"
	"strings"
	"sync"
	"time"

	"example.com/postrider/internal/values/duration"
	"example.com/postrider/web/display"
)

// sharedParts are the layout and the parts that both sites use. A part reads the
// same to everyone: one that would have to ask who is reading belongs to the sites.
//
//go:embed templates
var sharedParts embed.FS

// templates holds each page's template, joined to the layout and the parts.
// They are parsed when shown, and pooled: if kept, they would be half of an idle node's heap.
type templates map[string]*sync.Pool

// rootedTemplate is used by one request at a time. Its functions give that
// request's root and time zone, even to parts that are handed no more than a row.
type rootedTemplate struct {
	*template.Template
	root string
	zone display.Zone
}

func (t *rootedTemplate) requestFuncs() template.FuncMap {
	return template.FuncMap{
		"zones": display.ZoneNames,
		"root":  func() string { return t.root },
		"zone":  func() string { return t.zone.String() },
		"field": func(text string) string { return t.zone.Field(text) },
	}
}

func newTemplates(own fs.FS, ownFuncs template.FuncMap) templates {
	funcs := sharedFuncs()
	files, _ := fs.Glob(own, "templates/*.html") // Only a bad pattern fails.
	pools := templates{}
	for _, file := range files {
		pools[strings.TrimSuffix(path.Base(file), ".html")] = &sync.Pool{New: func() any {
			t := &rootedTemplate{}
			t.Template = template.New("").Funcs(funcs).Funcs(ownFuncs).Funcs(t.requestFuncs())
			template.Must(t.ParseFS(sharedParts, "templates/*.html"))
			template.Must(t.ParseFS(own, "templates/parts/*.html", file))
			return t
		}}
	}
	return pools
}

func (pools templates) write(to io.Writer, name, root string, zone display.Zone, frame any) error {
	t := pools[name].Get().(*rootedTemplate)
	defer pools[name].Put(t)
	t.root, t.zone = root, zone
	return t.ExecuteTemplate(to, "layout", frame)
}

func sharedFuncs() template.FuncMap {
	assets := assetURLs()
	return template.FuncMap{
		"asset":      func(name string) string { return assets[name] },
		"moment":     display.Moment,
		"relative":   func(t time.Time) string { return display.Relative(t, time.Now()) },
		"span":       func(d duration.Duration) string { return display.Span(time.Duration(d)) },
		"since":      func(t time.Time) string { return display.Span(time.Since(t)) },
		"number":     func(n any) string { return display.Thousands(fmt.Sprint(reflect.Indirect(reflect.ValueOf(n)))) },
		"count":      display.Count,
		"label":      func(name string) string { return display.Capital(strings.ReplaceAll(name, "_", " ")) },
		"sentence":   display.Sentence,
		"address":    display.Address,
		"formats":    display.Formats,
		"signatures": display.Signatures,
		"valid":      func(text string) string { return strings.ToValidUTF8(text, "\uFFFD") },
	}
}
