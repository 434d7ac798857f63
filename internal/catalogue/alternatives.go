package catalogue

import (
	"slices"

	"example.com/postrider/internal/share/program/document"
)

// alternatives are those of an anyOf or a oneOf. Most long lists of them are
// told apart by a constant, such as "type": {"const": "card"}. An index on that
// constant spares trying each one for every item of a large payload.
type alternatives struct {
	all []*rule

	place      place
	byConstant map[string][]*rule // by the constant's key
	longest    int                // of those keys
	unindexed  []*rule
}

// place is where a constant is demanded: in the value itself, or in a member of it.
type place struct {
	inMember bool
	name     string
}

type constant struct {
	place place
	key   string
}

// constantsOf returns some of the constants without which r cannot hold. It looks only a short way.
func constantsOf(r *rule) (found []constant) {
	const mostRules, mostTags = 16, 8
	add := func(at place, of *rule) {
		for _, allowed := range of.choices {
			if len(allowed.keys) == 1 {
				for key := range allowed.keys {
					found = append(found, constant{at, key})
				}
			}
		}
	}
	rules := []*rule{r}
	for i := 0; i < min(len(rules), mostRules); i++ {
		r := rules[i]
		add(place{}, r)
		for _, tag := range r.tags[:min(len(r.tags), mostTags)] {
			add(place{true, tag.name}, tag.rule)
		}
		for _, to := range r.references {
			if to.anchor == "" {
				rules = append(rules, to.target)
			}
		}
		rules = append(rules, r.allOf[:min(len(r.allOf), mostRules)]...)
	}
	return found
}

// index picks the place with the most different constants. It must wait until every rule is made.
func (a *alternatives) index() {
	const longestIndexed = 256 // bytes
	constants := make([][]constant, len(a.all))
	seen, variety := map[constant]bool{}, map[place]int{}
	for i, r := range a.all {
		for _, c := range constantsOf(r) {
			if len(c.key)+len(c.place.name) > longestIndexed {
				continue
			}
			if constants[i] = append(constants[i], c); !seen[c] {
				seen[c] = true
				if variety[c.place]++; variety[c.place] > variety[a.place] {
					a.place = c.place
				}
			}
		}
	}
	if variety[a.place] < 2 {
		return
	}
	a.byConstant = map[string][]*rule{}
	for i, r := range a.all {
		at := slices.IndexFunc(constants[i], func(c constant) bool { return c.place == a.place })
		if at < 0 {
			a.unindexed = append(a.unindexed, r)
			continue
		}
		key := constants[i][at].key
		a.byConstant[key], a.longest = append(a.byConstant[key], r), max(a.longest, len(key))
	}
}

// candidates leaves out alternatives that cannot hold for v. If its constant
// is unknown, that leaves out none, so that the fault names the constant.
func (c *checker) candidates(a *alternatives, v document.Value) [2][]*rule {
	found := a.byConstant != nil
	if found && a.place.inMember {
		if found = v.Kind() == document.Object; found {
			v, found = c.find(v, a.place.name)
		}
	}
	if found {
		c.Spend(stepsPerLookup)
		c.key = c.appendKey(c.key[:0], v, a.longest)
		if indexed := a.byConstant[string(c.key)]; indexed != nil {
			return [2][]*rule{indexed, a.unindexed}
		}
	}
	return [2][]*rule{a.all}
}

// countHolding tries alternatives until enough hold. If none does, the fault
// is that of the one which the payload most likely meant.
func (c *checker) countHolding(a *alternatives, enough int, v document.Value, done evaluated) (holding int) {
	var best fault
	for _, rules := range c.candidates(a, v) {
		for _, r := range rules {
			if c.try(r, v, done) {
				if holding++; holding == enough {
					return holding
				}
				continue
			}
			switch lead := c.fault.progress(c.depth) - best.progress(c.depth); {
			case best.rule == nil || lead > 0:
				best = c.fault
			case lead == 0 && c.fault.value == best.value:
				best.amongOthers = best.amongOthers || c.fault.rule != best.rule
			}
		}
	}
	c.fault = best
	return holding
}
