package site

import (
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"example.com/postrider/internal/values/ids"
	"example.com/postrider/internal/values/problem"
)

// Field returns a value of the form, or of the URL's query, without the spaces around it.
// A time that was typed in the visitor's zone comes back in UTC.
func (v *Visit) Field(name string) string {
	return v.inUTC(name, strings.TrimSpace(v.Request().Form.Get(name)))
}

// Fields returns every value of a name, such as the ticked boxes of a group.
func (v *Visit) Fields(name string) []string { return v.Request().Form[name] }

// Text is Field for a value whose spaces count. It undoes the CRLF that browsers send for a line break.
func (v *Visit) Text(name string) string {
	return strings.ReplaceAll(v.Request().Form.Get(name), "\r\n", "\n")
}

// Stale reports whether the form's page showed something other than what there is now.
// A form says what it showed with the part "shown".
func (v *Visit) Stale(now any) bool {
	shown := v.Field("shown")
	return shown != "" && shown != fmt.Sprint(now)
}

// Number reads a number, and returns nil if the field is empty.
func (v *Visit) Number(name string) (*float64, error) {
	text := v.Field(name)
	if text == "" {
		return nil, nil
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || strings.Trim(text, "0123456789.") != "" {
		return nil, problem.Invalid(name, "must be a number such as 20 or 0.5")
	}
	return &number, nil
}

// PathID reads the route's :id.
func PathID[K ids.Kind](v *Visit, into *ids.ID[K]) error {
	text, _ := url.PathUnescape(v.Param("id"))
	if err := into.UnmarshalText([]byte(text)); err != nil {
		return problem.New(http.StatusNotFound, "not_found", "the address %v", err)
	}
	return nil
}
