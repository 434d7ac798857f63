package document

import (
	"bytes"
	"cmp"
	"math/bits"
	"strconv"
	"strings"
)

// Decimal is a number exactly: Digits times ten to the Exponent.
// Digits neither starts nor ends with a zero, and is empty for the number 0.
type Decimal struct {
	Negative bool
	Digits   string
	Exponent int
}

// appendNumber writes a JSON number in the form of a Decimal, so that 200 and 200.0 are both 2e2.
func appendNumber(to, number []byte) (_ []byte, vast bool) {
	const mostOrdinary, mostExponent = 1000, 1 << 30
	vast = len(number) > mostOrdinary
	if number[0] == '-' {
		to, number = append(to, '-'), number[1:]
	}
	first, exponent, inFraction := len(to), 0, false
	for i, c := range number {
		if c == 'e' || c == 'E' {
			written, _ := strconv.Atoi(string(number[i+1:])) // one past an int's range comes back as its end
			vast = vast || written > mostOrdinary || written < -mostOrdinary
			exponent += max(-mostExponent, min(written, mostExponent))
			break
		}
		if c == '.' {
			inFraction = true
			continue
		}
		if inFraction {
			exponent--
		}
		if c != '0' || len(to) > first {
			to = append(to, c)
		}
	}
	if len(to) == first {
		return append(to[:0], '0'), vast
	}
	trimmed := bytes.TrimRight(to, "0")
	if exponent += len(to) - len(trimmed); exponent != 0 {
		trimmed = strconv.AppendInt(append(trimmed, 'e'), int64(exponent), 10)
	}
	return trimmed, vast
}

// Decimal returns a number's value.
func (v Value) Decimal() (d Decimal) {
	text := v.Text()
	switch text[0] {
	case '0':
		return d
	case '-':
		d.Negative, text = true, text[1:]
	}
	d.Digits = text
	if e := strings.IndexByte(text, 'e'); e >= 0 {
		d.Digits = text[:e]
		d.Exponent, _ = strconv.Atoi(text[e+1:]) // appendNumber wrote it
	}
	return d
}

// IsWhole reports whether the number has no fraction.
func (d Decimal) IsWhole() bool { return d.Exponent >= 0 }

// Magnitude returns the number without its sign, if that is whole and fits 64 bits.
func (d Decimal) Magnitude() (n uint64, fits bool) {
	length := len(d.Digits) + d.Exponent
	if !d.IsWhole() || length > len("18446744073709551615") {
		return 0, false
	}
	for i := range length {
		var digit, over, carry uint64
		if i < len(d.Digits) {
			digit = uint64(d.Digits[i] - '0')
		}
		over, n = bits.Mul64(n, 10)
		if n, carry = bits.Add64(n, digit, 0); over != 0 || carry != 0 {
			return 0, false
		}
	}
	return n, true
}

// Compare returns -1, 0 or 1 as d is less than, equal to or more than other.
func (d Decimal) Compare(other Decimal) int {
	if d.sign() != other.sign() {
		return cmp.Compare(d.sign(), other.sign())
	}
	if order := cmp.Compare(len(d.Digits)+d.Exponent, len(other.Digits)+other.Exponent); order != 0 {
		return d.sign() * order
	}
	return d.sign() * strings.Compare(d.Digits, other.Digits)
}

func (d Decimal) sign() int {
	if d.Negative {
		return -1
	}
	return min(len(d.Digits), 1)
}
