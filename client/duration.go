package client

import (
	"strings"
	"time"
)

// Duration is a [time.Duration] that is text in JSON, such as "15s" or "30d".
type Duration time.Duration

func (d Duration) String() string { return time.Duration(d).String() }

// MarshalText implements [encoding.TextMarshaler].
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads Go's notation, or a number of days such as "30d".
func (d *Duration) UnmarshalText(text []byte) error {
	if days, ok := strings.CutSuffix(string(text), "d"); ok {
		hours, err := time.ParseDuration(days + "h")
		*d = Duration(24 * hours)
		return err
	}
	length, err := time.ParseDuration(string(text))
	*d = Duration(length)
	return err
}
