package catalogue

import "example.com/postrider/internal/share/program/document"

// scope is the chain of resources with dynamic anchors that a check has entered, innermost first.
// The same chain is always the same *scope.
type scope struct {
	resource *resource
	outer    *scope
	inner    map[*resource]*scope
}

func (c *checker) enter(r *resource) {
	for s := c.scope; s != nil; s = s.outer {
		if c.Spend(1); s.resource == r {
			return
		}
	}
	known := &c.outermost
	if c.scope != nil {
		known = &c.scope.inner
	}
	if c.Spend(stepsPerLookup); (*known)[r] == nil {
		c.Allocate(3 * bytesPerMapEntry)
		if *known == nil {
			*known = map[*resource]*scope{}
		}
		(*known)[r] = &scope{resource: r, outer: c.scope}
	}
	c.scope = (*known)[r]
}

// visit is all that the outcome of following a reference depends on.
type visit struct {
	target *rule
	value  document.Value
	scope  *scope
	marks  bool
}

type outcome struct {
	ok    bool
	fault fault
	done  evaluated
}

// follow applies a reference's target. Only references let two ways lead to the
// same rule and value, and that can double the work at each level of a payload.
// So an outcome that took some work is remembered.
func (c *checker) follow(to reference, v document.Value, done evaluated) bool {
	const worthRemembering, bytesPerOutcome = 400, 3 * bytesPerMapEntry
	c.Spend(stepsPerReference)
	here := visit{c.targetOf(to), v, c.scope, done != nil}
	for i := len(c.following) - 1; i >= 0 && c.following[i].value == v; i-- {
		if c.Spend(1); c.following[i].target == here.target {
			return c.fail(endlessReference, here.target, v)
		}
	}
	if known := c.outcomes[here]; known != nil {
		c.Spend(len(done))
		if c.fault = known.fault; known.ok {
			done.add(known.done)
		}
		return known.ok
	}

	var own evaluated
	if done != nil {
		own = c.newEvaluated(v)
	}
	if len(c.following) == cap(c.following) {
		const bytesPerVisit = 48
		c.Allocate(3 * bytesPerVisit * len(c.following))
	}
	before := c.Spent()
	c.following = append(c.following, here)
	ok := c.apply(here.target, v, own)
	c.following = c.following[:len(c.following)-1]
	done.add(own)
	if c.Spent()-before >= worthRemembering {
		c.Allocate(bytesPerOutcome + 8*len(own))
		if c.outcomes == nil {
			c.outcomes = map[visit]*outcome{}
		}
		c.outcomes[here] = &outcome{ok, c.fault, own}
	}
	return ok
}

// targetOf returns the outermost rule in scope that has the reference's anchor.
func (c *checker) targetOf(to reference) *rule {
	target := to.target
	for s := c.scope; s != nil && to.anchor != ""; s = s.outer {
		c.Spend(stepsPerLookup + len(to.anchor)/comparedPerStep)
		if anchored := s.resource.anchors[to.anchor]; anchored != nil {
			target = anchored
		}
	}
	return target
}
