package catalogue

import (
	"math/big"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/postrider/internal/share/program/document"
)

// assert checks the keywords that apply no other rule.
func (c *checker) assert(r *rule, v document.Value) bool {
	for _, allowed := range r.choices {
		c.Spend(stepsPerLookup)
		if c.key = c.appendKey(c.key[:0], v, allowed.longest); !allowed.keys[string(c.key)] {
			return c.failAbout(mustBe, allowed.words, r, v)
		}
	}
	switch v.Kind() {
	case document.Number:
		return !r.wholeOnly && r.bounds == nil && r.multiple == nil || c.assertNumber(r, v)
	case document.String:
		if r.length != (span{}) {
			c.Spend(1 + v.Len()/3)
			if !c.within(r.length, utf8.RuneCountInString(v.Text()), "characters", r, v) {
				return false
			}
		}
		return r.pattern == nil || c.matcher.Matches(r.pattern.Pattern, v.Text()) || c.failAbout(wrongPattern, r.pattern.source, r, v)
	}
	return true
}

// within checks a count of things.
func (c *checker) within(allowed span, count int, things string, r *rule, v document.Value) bool {
	switch {
	case allowed.least != nil && count < *allowed.least:
		c.failAbout(tooFew, things, r, v)
		c.fault.limit = *allowed.least
	case allowed.most != nil && count > *allowed.most:
		c.failAbout(tooMany, things, r, v)
		c.fault.limit = *allowed.most
	default:
		return true
	}
	return false
}

// bound is minimum, maximum or an exclusive one.
type bound struct {
	limit   document.Decimal
	allowed []int // the results of comparing a number with the limit
	words   string
}

func (c *checker) assertNumber(r *rule, v document.Value) bool {
	c.Spend(stepsPerNumber + len(r.bounds) + v.Len()/16)
	number := v.Decimal()
	if r.wholeOnly && !number.IsWhole() {
		return c.fail(wrongType, r, v)
	}
	for i := range r.bounds {
		if b := &r.bounds[i]; !slices.Contains(b.allowed, number.Compare(b.limit)) {
			return c.failAbout(mustBe, b.words, r, v)
		}
	}
	return r.multiple == nil || c.isMultiple(number, r.multiple) || c.failAbout(mustBe, r.multiple.words, r, v)
}

// multiple is multipleOf: digits times ten to the exponent.
type multiple struct {
	digits   *big.Int
	exponent int
	words    string
}

func newMultiple(of document.Decimal, text string) *multiple {
	digits, _ := new(big.Int).SetString("0"+of.Digits, 10)
	return &multiple{digits, of.Exponent, "a multiple of " + text}
}

func (c *checker) isMultiple(number document.Decimal, of *multiple) bool {
	if number.Digits == "" || of.digits.Sign() == 0 {
		return number.Digits == ""
	}
	if number.Exponent < of.exponent { // its last digit is finer than any multiple's
		return false
	}
	// Zeros bring factors of 2 and 5, and the divisor has fewer of those than it has bits.
	zeros := min(number.Exponent-of.exponent, of.digits.BitLen())
	length := len(number.Digits) + zeros
	if of.digits.BitLen() > 60 {
		c.Spend(200 + 8*length)
		scaled, _ := new(big.Int).SetString(number.Digits+strings.Repeat("0", zeros), 10)
		return scaled.Mod(scaled, of.digits).Sign() == 0
	}
	c.Spend(2 * length)
	var rest uint64
	for i := range length {
		if rest *= 10; i < len(number.Digits) {
			rest += uint64(number.Digits[i] - '0')
		}
		rest %= of.digits.Uint64()
	}
	return rest == 0
}
