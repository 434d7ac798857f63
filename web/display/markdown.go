package display

import (
	"bytes"
	"html"
	"html/template"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// markdown has no parser for HTML, so tags are shown as the text that they are.
var markdown = sync.OnceValue(func() goldmark.Markdown {
	without := func(parsers []util.PrioritizedValue, unwanted any) []util.PrioritizedValue {
		return slices.DeleteFunc(parsers, func(p util.PrioritizedValue) bool { return p.Value == unwanted })
	}
	return goldmark.New(
		goldmark.WithParser(parser.NewParser(
			parser.WithBlockParsers(without(parser.DefaultBlockParsers(), parser.NewHTMLBlockParser())...),
			parser.WithInlineParsers(without(parser.DefaultInlineParsers(), parser.NewRawHTMLParser())...),
			parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
		)),
		goldmark.WithExtensions(extension.Linkify, extension.Strikethrough,
			extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))),
	)
})

// safeLink leaves out relative links too, which would lead somewhere else on each page.
var safeLink = regexp.MustCompile(`^(?i:https?://|mailto:)`)

// Prose turns Markdown into HTML that runs nothing and loads nothing.
func Prose(source string) template.HTML {
	document := markdown().Parser().Parse(text.NewReader([]byte(source)))
	for _, n := range descendants(document) {
		makeSafe(n, []byte(source))
	}
	// One long link that is used many times, or a wide table of empty rows, makes far more than it takes.
	const mostGrowth, leeway = 12, 1000
	var rendered bytes.Buffer
	if err := markdown().Renderer().Render(&rendered, []byte(source), document); err != nil || rendered.Len() > mostGrowth*len(source)+leeway {
		return template.HTML("<p>" + html.EscapeString(source) + "</p>")
	}
	return template.HTML(rendered.String())
}

func descendants(root ast.Node) (all []ast.Node) {
	_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) { // Only this function could fail it.
		if entering {
			all = append(all, n)
		}
		return ast.WalkContinue, nil
	})
	return all
}

func makeSafe(n ast.Node, source []byte) {
	switch n := n.(type) {
	case *ast.Heading: // The page has the first two levels.
		n.Level = min(6, max(3, n.Level+1))
	case *ast.Image: // It becomes a link, as loading it would tell its host who is reading.
		link := ast.NewLink()
		link.Destination = n.Destination
		if !n.HasChildren() {
			link.AppendChild(link, ast.NewString([]byte("image")))
		}
		for n.HasChildren() {
			link.AppendChild(link, n.FirstChild())
		}
		n.Parent().ReplaceChild(n.Parent(), n, link)
		makeSafe(link, source)
	case *ast.Link:
		if safeLink.Match(n.Destination) && !isInLink(n) {
			openApart(n)
			return
		}
		for n.HasChildren() {
			n.Parent().InsertBefore(n.Parent(), n, n.FirstChild())
		}
		n.Parent().RemoveChild(n.Parent(), n)
	case *ast.AutoLink:
		if n.AutoLinkType == ast.AutoLinkEmail || safeLink.Match(n.URL(source)) {
			openApart(n)
			return
		}
		n.Parent().ReplaceChild(n.Parent(), n, ast.NewString(n.Label(source)))
	}
}

func isInLink(n ast.Node) bool {
	for n = n.Parent(); n != nil && n.Kind() != ast.KindLink; {
		n = n.Parent()
	}
	return n != nil
}

// openApart keeps a link from replacing a portal that is in a frame.
func openApart(link ast.Node) {
	link.SetAttributeString("target", "_blank")
	link.SetAttributeString("rel", "noopener noreferrer")
}

var htmlTag = regexp.MustCompile(`<[^>]*>`)

// Summary is the start of a description's first paragraph, as plain text.
func Summary(source string) string {
	const longest = 160 // characters
	_, paragraph, _ := strings.Cut(string(Prose(source)), "<p>")
	paragraph, _, _ = strings.Cut(paragraph, "</p>")
	plain := []rune(strings.Join(strings.Fields(html.UnescapeString(htmlTag.ReplaceAllString(paragraph, ""))), " "))
	if len(plain) <= longest {
		return string(plain)
	}
	start := string(plain[:longest])
	if lastSpace := strings.LastIndexByte(start, ' '); lastSpace > len(start)/2 {
		start = start[:lastSpace]
	}
	return start + "…"
}
