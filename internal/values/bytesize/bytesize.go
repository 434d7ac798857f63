// Package bytesize reads and writes sizes such as "1MiB" in settings and messages.
package bytesize

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

// Size is a number of bytes.
type Size int64

// The units.
const (
	KiB Size = 1 << 10
	MiB Size = 1 << 20
	GiB Size = 1 << 30
)

var units = map[string]Size{
	"": 1, "b": 1, "bytes": 1, "kib": KiB, "mib": MiB, "gib": GiB, "kb": 1e3, "mb": 1e6, "gb": 1e9,
}

func (s Size) String() string {
	switch {
	case s >= GiB && s%GiB == 0:
		return strconv.FormatInt(int64(s/GiB), 10) + " GiB"
	case s >= MiB && s%MiB == 0:
		return strconv.FormatInt(int64(s/MiB), 10) + " MiB"
	case s >= KiB && s%KiB == 0:
		return strconv.FormatInt(int64(s/KiB), 10) + " KiB"
	default:
		return strconv.FormatInt(int64(s), 10) + " bytes"
	}
}

// UnmarshalText reads a whole number with an optional unit.
func (s *Size) UnmarshalText(text []byte) error {
	whole := strings.ToLower(strings.TrimSpace(string(text)))
	suffix := strings.TrimLeft(whole, "0123456789")
	count, err := strconv.ParseInt(strings.TrimSuffix(whole, suffix), 10, 64)
	unit, known := units[strings.TrimSpace(suffix)]
	if err != nil || !known || Size(count) > math.MaxInt64/unit {
		return errors.New("must be a size such as 65536, 512KiB or 16MiB")
	}
	*s = Size(count) * unit
	return nil
}
