package pages

import (
	"slices"
	"strings"

	"example.com/postrider/internal/catalogue"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/pg/page"
	"example.com/postrider/web/display"
	"example.com/postrider/web/site"
)

// shownTypes bounds the tick boxes. A type beyond them can still be typed.
const shownTypes = 500

// TypeChoice is the tick box of an event type in the catalogue.
type TypeChoice struct {
	Name, Description string
	Ticked            bool
}

// offerTypes gives each type in the catalogue a tick box, and leaves the rest
// of the subscription, such as prefixes, as free text.
func (f *EndpointFields) offerTypes(v *site.Visit) error {
	listed, err := v.Catalogue.List(v.Ctx, v.By.Reach, page.Span{}, page.First(shownTypes))
	if err != nil {
		return err
	}
	rest := lines(f.EventTypes)
	for _, entry := range listed.Data {
		ticked := slices.Contains(rest, entry.Name)
		// A customer's tick would not bring a restricted type, even one that another of their endpoints has.
		if closed := entry.Deprecated || entry.Restricted && v.By.Reach.IsCustomer(); closed && !ticked {
			continue
		}
		f.Choices = append(f.Choices, TypeChoice{entry.Name, describeChoice(entry, v.By.Reach.IsCustomer()), ticked})
		rest = slices.DeleteFunc(rest, func(name string) bool { return name == entry.Name })
	}
	slices.SortFunc(f.Choices, func(a, b TypeChoice) int { return strings.Compare(a.Name, b.Name) })
	f.EventTypes = strings.Join(rest, "\n")
	return nil
}

func describeChoice(entry catalogue.EventType, toCustomer bool) string {
	var marks string
	if entry.Deprecated {
		marks = "Deprecated. "
	}
	switch {
	case entry.Restricted && toCustomer:
		marks += "Restricted: only our support can turn it on. "
	case entry.Restricted:
		marks += "Restricted. "
	}
	return strings.TrimSpace(marks + display.Summary(entry.Description))
}

// ungranted returns the restricted types that the customer has named in vain. A customer is told of none.
func ungranted(v *site.Visit, e endpoints.Endpoint) []string {
	return slices.DeleteFunc(slices.Clone(e.CustomerTypes), func(name string) bool { return !v.Catalogue.IsRestricted(name) })
}
