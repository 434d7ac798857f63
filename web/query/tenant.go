package query

import (
	"slices"
	"strings"
)

// maxTenantWords is the most words of a tenant's name that is recognised within a text.
const maxTenantWords = 3

// phrase is the pieces from start up to end.
type phrase struct {
	text       string
	start, end int
}

// TenantNames returns the words and phrases that could name a tenant.
func (q Query) TenantNames() (names []string) {
	for _, p := range q.phrases() {
		names = addName(names, p.text)
	}
	return names
}

// Without returns the query that remains once the tenant's name is taken out.
func (q Query) Without(tenant string) Query {
	if Alike(q.Text, tenant) {
		return Query{}
	}
	for _, p := range q.phrases() {
		if Alike(p.text, tenant) {
			rest := read(strings.Join(slices.Concat(q.pieces[:p.start], q.pieces[p.end:]), " "))
			rest.URL = q.URL
			// The tenant's name may be part of a key.
			rest.Names = addName(rest.Names, q.Text)
			return rest
		}
	}
	return q
}

func (q Query) phrases() (all []phrase) {
	if !isNumber(q.Text) {
		all = append(all, phrase{q.Text, 0, len(q.pieces)})
	}
	for start := range q.pieces {
		for end := start + 1; end <= min(start+maxTenantWords, len(q.pieces)); end++ {
			typed := strings.Join(q.pieces[start:end], " ")
			text := strings.TrimSuffix(strings.TrimPrefix(trim(typed), "tenant="), "'s")
			// A number is most likely an order's, unless it leads another: "17 1042".
			if !isNumber(text) || start == 0 && len(q.pieces) > 1 && len(choose(cluesIn(q.pieces[1:]), true)) > 0 {
				all = append(all, phrase{text, start, end}, phrase{typed, start, end})
			}
		}
	}
	return all
}
