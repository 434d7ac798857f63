package svix

import (
	"bytes"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"example.com/postrider/api"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

// decodeOptional is [api.Decode] for a body that may be left out.
func decodeOptional(c echo.Context, into any) error {
	body, err := api.ReadBody(c, 0)
	if body = bytes.TrimSpace(body); err != nil || len(body) == 0 || string(body) == "null" {
		return err
	}
	return input.Decode(body, into)
}

// params says where each of a route's query parameters goes.
type params map[string]*string

// readQuery refuses a parameter that it does not know. A list may be joined with commas, or be
// given again and again, with or without "[]" after its name. It is handed on joined with commas.
func readQuery(c echo.Context, into params) error {
	query := c.Request().URL.RawQuery
	if query == "" {
		return nil
	}
	values, err := url.ParseQuery(query)
	if err != nil {
		return problem.New(http.StatusBadRequest, "malformed_query", "the query cannot be read (%v): percent-encode its values", err)
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		plain := strings.TrimSuffix(name, "[]")
		target, known := into[plain]
		switch {
		case len(into) == 0:
			return unsupported(input.Excerpt(name), "this route takes no parameters")
		case !known:
			return unsupported(input.Excerpt(name), "this route takes "+strings.Join(slices.Sorted(maps.Keys(into)), ", "))
		case len(values[name]) > 1 && plain != "event_types", plain != name && values.Has(plain):
			return problem.Invalid(name, "is given twice: keep one")
		}
		*target = strings.Join(values[name], ",")
	}
	return nil
}

// flag reads a parameter that is true or false, and may be left out.
func flag(name, text string, byDefault bool) (bool, error) {
	if text == "" {
		return byDefault, nil
	}
	return input.Bool(name, text)
}

func createdOrOK(created bool) int {
	if created {
		return http.StatusCreated
	}
	return http.StatusOK
}
