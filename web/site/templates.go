package site

import (
	"embed"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"path"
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

// rootedTemplate is used by one request at a time. Its function "root" gives
// that request's root, even to parts that are handed no more than a row.
type rootedTemplate struct {
	*template.Template
	root string
}

func newTemplates(own fs.FS, ownFuncs template.FuncMap) templates {
	funcs := sharedFuncs()
	files, _ := fs.Glob(own, "templates/*.html") // Only a bad pattern fails.
	pools := templates{}
	for _, file := range files {
		pools[strings.TrimSuffix(path.Base(file), ".html")] = &sync.Pool{New: func() any {
			t := &rootedTemplate{}
			t.Template = template.New("").Funcs(funcs).Funcs(ownFuncs).Funcs(template.FuncMap{"root": func() string { return t.root }})
			template.Must(t.ParseFS(sharedParts, "templates/*.html"))
			template.Must(t.ParseFS(own, "templates/parts/*.html", file))
			return t
		}}
	}
	return pools
}

func (pools templates) write(to io.Writer, name, root string, frame any) error {
	t := pools[name].Get().(*rootedTemplate)
	defer pools[name].Put(t)
	t.root = root
	return t.ExecuteTemplate(to, "layout", frame)
}

func sharedFuncs() template.FuncMap {
	assets := assetURLs()
	return template.FuncMap{
		"asset":    func(name string) string { return assets[name] },
		"moment":   display.Moment,
		"relative": func(t time.Time) string { return display.Relative(t, time.Now()) },
		"span":     func(d duration.Duration) string { return display.Span(time.Duration(d)) },
		"since":    func(t time.Time) string { return display.Span(time.Since(t)) },
		"field":    display.TimeField,
		"number":   func(n any) string { return display.Thousands(fmt.Sprint(n)) },
		"count":    display.Count,
		"sentence": display.Sentence,
		"valid":    func(text string) string { return strings.ToValidUTF8(text, "\uFFFD") },
	}
}
