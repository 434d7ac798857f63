package shape

import (
	"net/url"
	"time"

	"example.com/postrider/internal/endpoints/filter"
)

func envelope(event Event, data filter.Output) []byte {
	return wrap(data, member{"type", event.Type}, member{"timestamp", timeOf(event)})
}

// cloudEvent is CloudEvents 1.0 in its structured mode.
func cloudEvent(event Event, data filter.Output) []byte {
	return wrap(data,
		member{"specversion", "1.0"},
		member{"id", event.ID.String()},
		member{"source", "/tenants/" + url.PathEscape(event.Tenant)},
		member{"type", event.Type},
		member{"time", timeOf(event)},
		member{"datacontenttype", contentTypeOf(data)})
}

func timeOf(event Event) string { return event.ID.Time().Format(time.RFC3339Nano) }

type member struct{ name, text string }

// wrap writes an object with the members, and then "data" with its bytes untouched.
func wrap(data filter.Output, members ...member) []byte {
	const usualMembers = 256 // bytes
	value := asJSON(data)
	object := append(make([]byte, 0, usualMembers+len(value)), '{')
	for _, m := range members {
		object = append(appendQuoted(object, m.name), ':')
		object = append(appendQuoted(object, m.text), ',')
	}
	return append(append(append(object, `"data":`...), value...), '}')
}
