package svix

import (
	"cmp"

	"github.com/labstack/echo/v4"
)

// view is how a caller wants messages and attempts shown.
type view struct {
	content  bool // payloads and receivers' answers
	expanded bool // it knows the status "canceled"
	strict   bool // it fails on a field that it does not know
}

// viewParams are the parameters that make a view.
type viewParams struct{ content, expanded string }

func (p *viewParams) addTo(into params) params {
	into["with_content"], into["expanded_statuses"] = &p.content, &p.expanded
	return into
}

func (p *viewParams) view(c echo.Context) (view, error) {
	content, badContent := flag("with_content", p.content, true)
	expanded, badExpanded := flag("expanded_statuses", p.expanded, false)
	return view{content: content, expanded: expanded, strict: isStrict(c)}, cmp.Or(badContent, badExpanded)
}

// readView reads the query of a route that has no other parameters.
func readView(c echo.Context) (view, error) {
	var p viewParams
	if err := readQuery(c, p.addTo(params{})); err != nil {
		return view{}, err
	}
	return p.view(c)
}
