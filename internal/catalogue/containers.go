package catalogue

import (
	"math/bits"

	"example.com/postrider/internal/share/program/document"
)

func (c *checker) find(object document.Value, name string) (document.Value, bool) {
	c.Spend(1 + bits.Len(uint(object.Len()))*(1+len(name)/comparedPerStep))
	return object.Find(name)
}

func (c *checker) applyToMembers(r *rule, object document.Value, done evaluated) bool {
	// A tag, such as "type": {"const": "card"}, rules out the wrong alternatives before any other work.
	for _, tag := range r.tags {
		if value, found := c.find(object, tag.name); found && !c.descend(tag.rule, value) {
			c.fault.ofTag = true
			return false
		}
	}
	if !c.within(r.memberCount, object.Len(), "properties", r, object) ||
		!c.require(r.required, r, object) {
		return false
	}
	for _, d := range r.dependents {
		if _, found := c.find(object, d.name); found && (!c.require(d.required, r, object) || d.rule != nil && !c.apply(d.rule, object, done)) {
			return false
		}
	}
	if len(r.properties)+len(r.patternProperties) == 0 && r.additionalProperties == nil && r.propertyNames == nil {
		return true
	}
	for i := range object.Len() {
		if !c.applyToMember(r, object, i, done) {
			return false
		}
	}
	return true
}

func (c *checker) require(names []string, r *rule, object document.Value) bool {
	for _, name := range names {
		if _, found := c.find(object, name); !found {
			return c.failAbout(missingProperty, name, r, object)
		}
	}
	return true
}

func (c *checker) applyToMember(r *rule, object document.Value, i int, done evaluated) bool {
	name, value := object.Member(i)
	c.Spend(stepsPerLookup + name.Len()/comparedPerStep)
	if r.propertyNames != nil && !c.descend(r.propertyNames, name) {
		c.fault.ofName = true
		return false
	}
	property, listed := r.properties[name.Text()]
	if listed && !c.descend(property, value) {
		return false
	}
	for _, each := range r.patternProperties {
		if c.matcher.Matches(each.pattern.Pattern, name.Text()) {
			if listed = true; !c.descend(each.rule, value) {
				return false
			}
		}
	}
	switch {
	case listed:
	case r.additionalProperties == nil:
		return true
	case r.additionalProperties.never:
		return c.failAbout(additionalProperty, name.Text(), r, object)
	case !c.descend(r.additionalProperties, value):
		return false
	}
	done.mark(i)
	return true
}

func (c *checker) applyToItems(r *rule, array document.Value, done evaluated) bool {
	if !c.within(r.itemCount, array.Len(), "items", r, array) {
		return false
	}
	for i := range array.Len() {
		each := r.items
		if i < len(r.prefixItems) {
			each = r.prefixItems[i]
		}
		if each == nil {
			break
		}
		if !c.descend(each, array.Item(i)) {
			return false
		}
		done.mark(i)
	}
	return (!r.uniqueItems || c.unique(r, array)) && (r.contains == nil || c.contains(r, array, done))
}

func (c *checker) contains(r *rule, array document.Value, done evaluated) bool {
	matching := 0
	for i := range array.Len() {
		if c.descend(r.contains, array.Item(i)) {
			if matching++; r.containsEvaluates {
				done.mark(i)
			}
		}
	}
	return c.within(r.containsCount, matching, `items that match "contains"`, r, array)
}

func (c *checker) unique(r *rule, array document.Value) bool {
	if array.Len() < 2 {
		return true
	}
	const stepsPerItem, bytesPerItem = 16, 56
	c.Spend(stepsPerItem * array.Len())
	c.Allocate(bytesPerItem * array.Len())
	seen := make(map[string]struct{}, array.Len())
	for i := range array.Len() {
		item := array.Item(i)
		c.key = c.appendKey(c.key[:0], item, noLimit)
		if _, repeated := seen[string(c.key)]; repeated {
			return c.fail(repeatedItem, r, item)
		}
		c.Allocate(8 + len(c.key)*5/4)
		seen[string(c.key)] = struct{}{}
	}
	return true
}
