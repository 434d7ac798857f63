package catalogue

import (
	"fmt"
	"strings"

	"example.com/postrider/internal/share/program/document"
	"example.com/postrider/internal/values/input"
)

type reason uint8

const (
	wrongType reason = iota
	notAllowed
	mustBe
	wrongPattern
	tooFew
	tooMany
	missingProperty
	additionalProperty
	repeatedItem
	matchesNot
	matchesSeveral
	endlessReference
)

// fault is why a value breaks a rule. Most belong to an alternative that was
// not meant and are dropped, so a fault is put into words only at the end.
type fault struct {
	rule   *rule
	value  document.Value
	about  string
	limit  int
	depth  int
	reason reason

	ofTag       bool // the value says that its object is of another sort
	ofName      bool // the value is a member's name
	amongOthers bool // other alternatives fail at the same value
}

// fail records a fault and returns false.
func (c *checker) fail(why reason, r *rule, v document.Value) bool { return c.failAbout(why, "", r, v) }

func (c *checker) failAbout(why reason, about string, r *rule, v document.Value) bool {
	c.Spend(stepsPerFault)
	c.fault = fault{rule: r, value: v, about: about, depth: c.depth, reason: why}
	return false
}

// progress ranks the faults of alternatives for a value at that depth, by how far each got.
func (f *fault) progress(depth int) int {
	switch {
	case f.depth == depth && f.reason == wrongType:
		return 0
	case f.depth == depth+1 && f.ofTag:
		return 1
	}
	return 2 + f.depth - depth
}

func (f *fault) explain() string {
	words := f.words()
	if f.ofName {
		words = "its name is wrong: " + words
	}
	if f.amongOthers {
		words = "it fits none of the alternatives; for the first, " + words
	}
	return words
}

func (f *fault) words() string {
	switch f.reason {
	case wrongType:
		return fmt.Sprintf("got %v, want %s", f.value.Kind(), strings.Join(f.rule.types.ToStrings(), " or "))
	case notAllowed:
		return "no value is allowed here"
	case mustBe:
		return "value must be " + f.about
	case wrongPattern:
		return fmt.Sprintf("%q does not match the pattern %s", input.Excerpt(f.value.Text()), f.about)
	case tooFew:
		return fmt.Sprintf("too few %s: want at least %d", f.about, f.limit)
	case tooMany:
		return fmt.Sprintf("too many %s: want at most %d", f.about, f.limit)
	case missingProperty:
		return fmt.Sprintf("missing property %q", input.Excerpt(f.about))
	case additionalProperty:
		return fmt.Sprintf("additional property %q is not allowed", input.Excerpt(f.about))
	case repeatedItem:
		return "it equals an earlier item, and items must be unique"
	case matchesNot:
		return `it matches the schema under "not"`
	case matchesSeveral:
		return `it matches more than one alternative of "oneOf"`
	}
	return "the schema's references go round in a circle"
}
