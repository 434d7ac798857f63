package web

import (
	"slices"
	"strings"

	"example.com/postrider/internal/pg/page"
)

// shownTypes bounds the tick boxes. A type beyond them can still be typed.
const shownTypes = 500

type typeChoice struct {
	Name, Description string
	Ticked            bool
}

// offerTypes gives each type in the catalogue a tick box, and leaves the rest
// of the subscription, such as prefixes, as free text.
func (s *site) offerTypes(v *visit, form *endpointForm) error {
	listed, err := s.Catalogue.List(v.ctx, page.Span{}, page.First(shownTypes))
	if err != nil {
		return err
	}
	rest := lines(form.EventTypes)
	for _, entry := range listed.Data {
		form.Choices = append(form.Choices, typeChoice{entry.Name, entry.Description, slices.Contains(rest, entry.Name)})
		rest = slices.DeleteFunc(rest, func(name string) bool { return name == entry.Name })
	}
	slices.SortFunc(form.Choices, func(a, b typeChoice) int { return strings.Compare(a.Name, b.Name) })
	form.EventTypes = strings.Join(rest, "\n")
	return nil
}

// eventTypes reads the ticked types and the typed ones, and returns them one a
// line. People type lists with commas and semicolons too.
func (v *visit) eventTypes() string {
	typed := strings.FieldsFunc(v.text("event_types"), func(r rune) bool { return strings.ContainsRune(",;，；、\r\n\u2028\u2029", r) })
	return strings.Join(slices.Concat(v.Request().Form["event_type"], lines(strings.Join(typed, "\n"))), "\n")
}
