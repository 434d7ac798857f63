package svix

import (
	"cmp"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"example.com/postrider/internal/history"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

const (
	maxTypesInFilter = 250
	// risingMark leads an iterator that goes on towards newer rows, page after page.
	risingMark = "~"
)

// search is a request for a page of messages or attempts.
type search struct {
	paging
	view
	filter history.MessageFilter
	// rising is set for a list that is read from its oldest page, as one with "after" and no "before" is at Svix.
	rising bool
}

// readSearch fills the route's own parameters, and reads those that all such lists have.
func readSearch(c echo.Context, into params) (s search, err error) {
	var shown viewParams
	var types, before, after string
	into["event_types"], into["before"], into["after"] = &types, &before, &after
	into["channel"], into["tag"] = &s.filter.Channel, &s.filter.Tag
	if s.paging, err = listQuery(c, shown.addTo(into), descending); err != nil {
		return s, err
	}
	if s.view, err = shown.view(c); err != nil {
		return s, err
	}
	if s.filter.Types, err = readTypes(types); err != nil {
		return s, err
	}
	since, badAfter := input.Time("after", after)
	until, badBefore := input.Time("before", before)
	if s.filter.Until = until; !since.IsZero() {
		s.filter.Since = since.Truncate(time.Millisecond).Add(time.Millisecond) // as times are shown to the millisecond
	}
	startsAtAfter := s.from == "" && !since.IsZero() && until.IsZero() && s.order == descending
	if s.from, s.rising = strings.CutPrefix(s.from, risingMark); s.rising || startsAtAfter {
		s.rising, s.back = true, true
	}
	return s, cmp.Or(badAfter, badBefore)
}

func readTypes(list string) (types []string, err error) {
	for name := range strings.SplitSeq(list, ",") {
		if name, err = input.Name("event_types", name); err != nil {
			return nil, err
		}
		if name != "" {
			types = append(types, name)
		}
	}
	if len(types) > maxTypesInFilter {
		return nil, problem.Invalid("event_types", "has %d entries, and the limit is %d", len(types), maxTypesInFilter)
	}
	return types, nil
}

// searchPage is pageOf. In a rising list both iterators lead to newer rows, so that a loop over either misses none.
func searchPage[Row, Out any](s search, rows []Row, key func(Row) string, show func(Row) Out) list[Out] {
	shown := pageOf(s.paging, rows, key, show)
	if s.rising && shown.PrevIterator != nil {
		shown.Iterator = new(risingMark + strings.TrimPrefix(*shown.PrevIterator, backMark))
	}
	return shown
}
