package catalogue

import (
	"slices"
	"strings"

	"example.com/postrider/internal/auth/access"
)

// Closest returns the type that a misspelt name most likely meant, or nothing if none is near.
// A customer is never told of a restricted one. It makes no query.
func (c *Catalogue) Closest(reach access.Reach, misspelt string) (closest string) {
	typed := strings.ToLower(misspelt)
	least := min(3, len(typed)/3)
	for name, entry := range c.memory.current().byName {
		if entry.restricted && reach.IsCustomer() {
			continue
		}
		if edits := editsBetween(typed, strings.ToLower(name), least); edits < least || edits == least && (closest == "" || name < closest) {
			closest, least = name, edits
		}
	}
	return closest
}

// editsBetween counts the bytes to add, drop or replace. It gives up with a number above most.
func editsBetween(a, b string, most int) int {
	if max(len(a)-len(b), len(b)-len(a)) > most {
		return most + 1
	}
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
		if slices.Min(row) > most {
			return most + 1
		}
	}
	return row[len(b)]
}
