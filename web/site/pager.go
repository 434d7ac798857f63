package site

import "example.com/postrider/internal/pg/page"

// Pager links a page of a list to its neighbours. A link is empty if there is no such page.
type Pager struct{ Newest, Older string }

// PageRequest reads which page of a list is asked for.
func (v *Visit) PageRequest() (page.Request, error) { return page.Parse("", v.Field("cursor")) }

// Pager returns the links of the list at this address. They keep its filters.
func (v *Visit) Pager(next *string) Pager { return v.PagerAt(v.Request().URL.Path, next) }

// PagerAt is Pager for a list that is shown in answer to a form, and so has another address.
func (v *Visit) PagerAt(path string, next *string) (p Pager) {
	link := func(cursor string) string {
		query := v.Request().URL.Query()
		if query.Del("cursor"); cursor != "" {
			query.Set("cursor", cursor)
		}
		return path + "?" + query.Encode()
	}
	if v.Field("cursor") != "" {
		p.Newest = link("")
	}
	if next != nil {
		p.Older = link(*next)
	}
	return p
}
