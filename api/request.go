package api

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"example.com/postrider/internal/pg/page"
	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

// pathID reads the route's id. One that is malformed names nothing, so it is a 404.
func pathID[K ids.Kind](c echo.Context, into *ids.ID[K]) error {
	text := PathText(c, "id")
	if err := into.UnmarshalText([]byte(text)); err != nil {
		return problem.New(http.StatusNotFound, "not_found", "%q %v", input.Excerpt(text), err)
	}
	return nil
}

// filters says where each of a list's query parameters goes.
type filters map[string]*string

// listQuery fills the filters and reads the paging.
func listQuery(c echo.Context, into filters) (page.Request, error) {
	var limit, cursor string
	into["limit"], into["cursor"] = &limit, &cursor
	if err := readQuery(c, into); err != nil {
		return page.Request{}, err
	}
	return page.Parse(limit, cursor)
}

// spanQuery is listQuery for a list that also takes since and until.
func spanQuery(c echo.Context, into filters, span *page.Span) (page.Request, error) {
	var since, until string
	into["since"], into["until"] = &since, &until
	request, err := listQuery(c, into)
	if err == nil {
		*span, err = page.ParseSpan(since, until)
	}
	return request, err
}

// readQuery refuses a parameter that it does not know, because a misspelt
// filter would otherwise match everything.
func readQuery(c echo.Context, into filters) error {
	values, err := url.ParseQuery(c.Request().URL.RawQuery)
	if err != nil {
		return problem.New(http.StatusBadRequest, "malformed_query", "the query cannot be read (%v): percent-encode its values", err)
	}
	for name, given := range values {
		target, known := into[name]
		switch {
		case !known:
			return problem.Unknown(input.Excerpt(name), "is not a known parameter: use %s", strings.Join(slices.Sorted(maps.Keys(into)), ", "))
		case len(given) > 1 && name != "status" && name != "reason":
			return problem.Invalid(name, "is given twice: keep one")
		}
		*target = strings.Join(given, ",")
	}
	return nil
}
