package svix

import (
	"cmp"
	"maps"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"example.com/postrider/api"
	"example.com/postrider/internal/endpoints"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

type headersIn struct {
	Headers map[string]string `json:"headers"`
}

type headersPatch struct {
	Headers map[string]*string `json:"headers"` // null removes one
	Delete  []string           `json:"deleteHeaders"`
}

type headersOut struct {
	Headers   map[string]string `json:"headers"`
	Sensitive []string          `json:"sensitive"` // the names of those whose values are not shown
}

func (h handlers) getHeaders(c echo.Context) error {
	current, err := h.endpoint(c)
	if err != nil {
		return err
	}
	var out headersOut
	out.Headers, out.Sensitive, err = h.Endpoints.ReadableHeaders(c.Request().Context(), api.Actor(c).Reach, current.ID)
	return api.Answer(c, http.StatusOK)(out, err)
}

func (h handlers) putHeaders(c echo.Context) error {
	var in headersIn
	return h.editHeaders(c, &in, func(map[string]string) (map[string]string, error) {
		if in.Headers == nil {
			return nil, problem.Missing("headers", "send every header that the endpoint is to have, or {} for none")
		}
		return in.Headers, nil
	})
}

func (h handlers) patchHeaders(c echo.Context) error {
	var in headersPatch
	return h.editHeaders(c, &in, func(headers map[string]string) (map[string]string, error) {
		remove := func(name string) {
			maps.DeleteFunc(headers, func(stored, _ string) bool { return strings.EqualFold(stored, strings.TrimSpace(name)) })
		}
		for _, name := range in.Delete {
			remove(name)
		}
		for name := range in.Headers {
			remove(name)
		}
		for name, value := range in.Headers {
			if value != nil {
				headers[name] = *value
			}
		}
		return headers, nil
	})
}

// editHeaders decodes the body, and stores what edit makes of the stored headers. In those a mask stands for a hidden value.
func (h handlers) editHeaders(c echo.Context, body any, edit func(stored map[string]string) (map[string]string, error)) error {
	current, missing := h.endpoint(c)
	if err := cmp.Or(missing, api.Decode(c, body)); err != nil {
		return err
	}
	_, err := h.Endpoints.EditLikeSvix(c.Request().Context(), api.Actor(c), current.ID, func(stored endpoints.Endpoint) (endpoints.Change, error) {
		headers, err := edit(stored.Headers)
		return endpoints.Change{Headers: input.Set(headers)}, err
	})
	return api.NoContent(c, err)
}
