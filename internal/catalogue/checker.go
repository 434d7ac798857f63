package catalogue

import (
	"fmt"

	"example.com/postrider/internal/share/program/document"
	"example.com/postrider/internal/share/program/meter"
	"example.com/postrider/internal/share/program/pattern"
)

// maxNesting is how many subschemas may be applied within one another, which bounds the stack.
// It leaves 16 for each level of the deepest payload.
const maxNesting = 4096

// The prices of checking, in the meter's steps and in bytes.
const (
	stepsPerRule      = 3
	stepsPerFault     = 2
	stepsPerLookup    = 3
	stepsPerReference = 5
	stepsPerNumber    = 3
	comparedPerStep   = 64 // bytes
	bytesPerMapEntry  = 120
)

// checker applies rules to one payload, and stops at the first fault that decides the matter.
// Each of its methods that returns false has left the reason in fault.
type checker struct {
	*meter.Meter
	matcher pattern.Matcher
	fault   fault

	depth     int // of the value in hand
	nesting   int
	scope     *scope
	following []visit // the references that are being followed
	outermost map[*resource]*scope
	outcomes  map[visit]*outcome
	key       []byte // working space for comparing values
}

// evaluated has a bit for each member or item to which a rule has been applied.
// It is nil where no unevaluatedProperties or unevaluatedItems needs to know.
type evaluated []uint64

func (e evaluated) has(i int) bool { return e[i/64]&(1<<(i%64)) != 0 }

func (e evaluated) mark(i int) {
	if e != nil {
		e[i/64] |= 1 << (i % 64)
	}
}

func (e evaluated) add(other evaluated) {
	for i := range e {
		e[i] |= other[i]
	}
}

func (c *checker) newEvaluated(v document.Value) evaluated {
	words := v.Len()/64 + 1
	c.Spend(stepsPerRule + 10*words/meter.BytesPerStep)
	return make(evaluated, words)
}

// apply reports whether v satisfies r, and marks what r has evaluated in it.
func (c *checker) apply(r *rule, v document.Value, done evaluated) bool {
	c.Spend(stepsPerRule)
	switch kind := v.Kind(); {
	case r.never:
		return c.fail(notAllowed, r, v)
	case r.kinds&(1<<kind) == 0:
		return c.fail(wrongType, r, v)
	case kind < document.Array && !r.combines:
		return c.assert(r, v)
	}
	if c.nesting++; c.nesting > maxNesting {
		c.Stop(fmt.Sprintf("%d subschemas within one another", maxNesting))
	}
	outer := c.scope
	if r.resource != nil {
		c.enter(r.resource)
	}
	ok := c.applyKeywords(r, v, done)
	c.scope = outer
	c.nesting--
	return ok
}

func (c *checker) applyKeywords(r *rule, v document.Value, done evaluated) bool {
	var rest *rule
	switch v.Kind() {
	case document.Object:
		rest = r.unevaluatedProperties
	case document.Array:
		rest = r.unevaluatedItems
	}
	own := done
	if rest != nil { // it does not see what the rules around this one have evaluated
		own = c.newEvaluated(v)
	}
	ok := c.assert(r, v) &&
		(v.Kind() != document.Object || c.applyToMembers(r, v, own)) &&
		(v.Kind() != document.Array || c.applyToItems(r, v, own)) &&
		(!r.combines || c.combine(r, v, own))
	if !ok || rest == nil {
		return ok
	}
	for i := range v.Len() {
		c.Spend(1)
		if !own.has(i) && !c.descend(rest, childOf(v, i)) {
			return false
		}
		done.mark(i)
	}
	return true
}

func childOf(container document.Value, i int) document.Value {
	if container.Kind() == document.Array {
		return container.Item(i)
	}
	_, value := container.Member(i)
	return value
}

// descend applies a rule to a member or an item of the value in hand.
func (c *checker) descend(r *rule, child document.Value) bool {
	c.depth++
	ok := c.apply(r, child, nil)
	c.depth--
	return ok
}

// try applies a rule that may fail without harm. What it evaluated counts only if it holds.
func (c *checker) try(r *rule, v document.Value, done evaluated) bool {
	if done == nil {
		return c.apply(r, v, nil)
	}
	own := c.newEvaluated(v)
	ok := c.apply(r, v, own)
	if ok {
		done.add(own)
	}
	return ok
}

func (c *checker) combine(r *rule, v document.Value, done evaluated) bool {
	for _, to := range r.references {
		if !c.follow(to, v, done) {
			return false
		}
	}
	for _, each := range r.allOf {
		if !c.apply(each, v, done) {
			return false
		}
	}
	if r.not != nil && c.apply(r.not, v, nil) {
		return c.fail(matchesNot, r, v)
	}
	if r.condition != nil {
		branch := r.other
		if c.try(r.condition, v, done) {
			branch = r.then
		}
		if branch != nil && !c.apply(branch, v, done) {
			return false
		}
	}
	enough := 1
	if done != nil { // every alternative that holds adds to what is evaluated
		enough = noLimit
	}
	if r.anyOf != nil && c.countHolding(r.anyOf, enough, v, done) == 0 {
		return false
	}
	if r.oneOf == nil {
		return true
	}
	holding := c.countHolding(r.oneOf, 2, v, done)
	return holding == 1 || holding > 1 && c.fail(matchesSeveral, r, v)
}
