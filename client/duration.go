package client

import (
	"regexp"
	"strings"
	"time"
)

// Duration is a [time.Duration] that is text in JSON, such as "15s" or "30d".
type Duration time.Duration

// String leaves out trailing zeros, as the API does: "6h", not "6h0m0s".
func (d Duration) String() string {
	return trailingZeros.ReplaceAllString(time.Duration(d).String(), "$1")
}

var trailingZeros = regexp.MustCompile(`([hm])(0m)?0s$`)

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
