package shape

import (
	"net/url"

	"github.com/go-json-experiment/json/jsontext"
)

// form makes a field of each member of an object. Any other value is the one field "payload".
func form(data jsontext.Value) []byte {
	fields := []byte{}
	add := func(name string, value jsontext.Value) {
		if len(fields) > 0 {
			fields = append(fields, '&')
		}
		fields = append(append(fields, url.QueryEscape(name)...), '=')
		if value.Kind() != 'n' {
			fields = append(fields, url.QueryEscape(textOf(value))...)
		}
	}
	if data.Kind() != '{' {
		add("payload", data)
		return fields
	}
	for name, value := range membersOf(data) {
		add(name, value)
	}
	return fields
}
