package eventfile

import (
	"errors"
	"time"
	"unicode/utf8"

	"example.com/postrider/client"
	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

// written is an event with its times still as text, since the server takes more forms of them than a [time.Time] does.
type written struct {
	client.Event
	DeliverAt string `json:"deliver_at"`
	ExpiresAt string `json:"expires_at"`
}

// decode reads an event by the server's own rules, and with its words.
func decode(text []byte) (event client.Event, err error) {
	if !utf8.Valid(text) {
		return event, errors.New("the text is not UTF-8: save the file as UTF-8, or as UTF-16 with a byte-order mark")
	}
	var w written
	if err := input.Decode(text, &w); err != nil {
		return event, err
	}
	event = w.Event
	if event.DeliverAt, err = readTime("deliver_at", w.DeliverAt); err != nil {
		return event, err
	}
	event.ExpiresAt, err = readTime("expires_at", w.ExpiresAt)
	return event, err
}

// readTime refuses a time just as the server would have.
func readTime(field, text string) (time.Time, error) {
	at, err := input.ZonedTime(field, text)
	if fault, ok := errors.AsType[*problem.Error](err); ok {
		return at, &client.Error{Status: fault.Status, Code: fault.Code, Field: fault.Field, Detail: fault.Detail}
	}
	return at, err
}
