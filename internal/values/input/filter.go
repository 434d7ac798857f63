package input

import (
	"errors"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Filter is a list's query parameter given in JSON: a string, true or false,
// or a list of strings. It holds the text that the URL would.
type Filter string

var errBlankFilter = errors.New("must be text, true or false, or a list of text, and not blank: leave it out to match everything")

// UnmarshalText refuses a blank filter, so that a script's unset variable does
// not turn an action on a few deliveries into one on all.
func (f *Filter) UnmarshalText(text []byte) error {
	if strings.TrimFunc(string(text), func(r rune) bool { return unicode.IsSpace(r) || r == ',' || r == '?' }) == "" {
		return errBlankFilter
	}
	*f = Filter(text)
	return nil
}

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (f *Filter) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	value, err := decoder.ReadValue()
	if err != nil {
		return err
	}
	list := []string{string(value)}
	switch value.Kind() {
	case 'n':
		return nil
	case 't', 'f':
	case '[':
		err = json.Unmarshal(value, &list)
	default:
		err = json.Unmarshal(value, &list[0])
	}
	if err != nil {
		return errBlankFilter
	}
	return f.UnmarshalText([]byte(strings.Join(list, ",")))
}
