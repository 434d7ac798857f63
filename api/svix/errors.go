package svix

import (
	"cmp"
	"errors"
	"log/slog"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"example.com/postrider/api"
	"example.com/postrider/internal/catalogue"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

// errorBody answers every status but 422.
type errorBody struct {
	Code   string `json:"code"`
	Detail string `json:"detail"`
}

// validationBody answers 422.
type validationBody struct {
	Detail []validationItem `json:"detail"`
}

type validationItem struct {
	Loc  []string `json:"loc"`
	Msg  string   `json:"msg"`
	Type string   `json:"type"`
}

// svixCodes are the codes that Svix's callers may look for. Other statuses keep ours.
var svixCodes = map[int]string{
	http.StatusUnauthorized: "authentication_failed",
	http.StatusForbidden:    "insufficient_access",
	http.StatusNotFound:     "not_found",
	http.StatusConflict:     "conflict",
}

// validationTypes names our 400s that are 422 at Svix.
var validationTypes = map[string]string{
	"missing_field":  "value_error.missing",
	"malformed_json": "value_error.jsondecode",
}

func answerError(c echo.Context, err error, log *slog.Logger) {
	if request := c.Request(); errors.Is(err, echo.ErrNotFound) {
		err = problem.New(http.StatusNotFound, "not_found", "Postrider has no route %s %s: it serves the operations of Svix's open-source server",
			input.Excerpt(request.Method), input.Excerpt(request.URL.Path))
	}
	p := api.Refuse(c, err, log)
	if p == nil {
		return
	}
	// Sending fails only if the caller has gone.
	if kind := validationTypes[p.Code]; kind != "" || p.Status == http.StatusUnprocessableEntity {
		_ = c.JSON(http.StatusUnprocessableEntity, validationBody{[]validationItem{{Loc: locate(c, p.Field), Msg: p.Detail, Type: cmp.Or(kind, "value_error")}}})
		return
	}
	code := cmp.Or(svixCodes[p.Status], p.Code)
	if p.Code == catalogue.CodeExists { // Svix has this one too.
		code = p.Code
	}
	_ = c.JSON(p.Status, errorBody{Code: code, Detail: p.Detail})
}

// locate turns a field such as "channels[2]" into the steps that lead to it.
func locate(c echo.Context, field string) []string {
	switch {
	case c.QueryParams().Has(field):
		return []string{"query", field}
	case field != "" && c.Request().Header.Get(field) != "":
		return []string{"header", field}
	}
	return append([]string{"body"}, strings.FieldsFunc(field, isStep)...)
}

func isStep(r rune) bool { return r == '.' || r == '[' || r == ']' }

// fieldNames maps the services' names of fields to this API's.
type fieldNames map[string]string

// reword has a service's refusal name the field as the caller spelt it.
func (names fieldNames) reword(err error) error {
	p, ok := errors.AsType[*problem.Error](err)
	if !ok {
		return err
	}
	ours := p.Field
	if end := strings.IndexFunc(ours, isStep); end >= 0 {
		ours = ours[:end]
	}
	theirs, known := names[ours]
	if !known {
		return err
	}
	reworded := *p
	reworded.Field = theirs + p.Field[len(ours):]
	if rest, leads := strings.CutPrefix(p.Detail, ours); leads {
		reworded.Detail = theirs + rest
	}
	return &reworded
}

// unsupported refuses a field or a parameter that Svix has, and says what to do instead.
func unsupported(field, instead string) error {
	return problem.Invalid(field, "is not supported by Postrider: %s", instead)
}

func isNotFound(err error) bool {
	p, ok := errors.AsType[*problem.Error](err)
	return ok && p.Status == http.StatusNotFound
}
