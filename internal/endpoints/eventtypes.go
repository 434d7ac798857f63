package endpoints

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/postrider/internal/values/input"
	"example.com/postrider/internal/values/problem"
)

const maxEventTypes = 500

// These describe entries that no producer means as a type, so that an endpoint would wait for them for ever.
var (
	// A name may hold spaces, such as "Order Created". Dotted names side by side are a list.
	listOfTypes = regexp.MustCompile(`[,;，；、]|^[^\s|]+\.[^\s|]+([\s|]+((?i:and|or|[+&/])\s+)?[^\s|]+\.[^\s|]+)+$`)
	quotedType  = regexp.MustCompile("^([\"'`“‘].*[\"'`”’]|\\[.*\\])$")
	// otherWildcard is a prefix as regular expressions, SQL, AMQP and NATS write one, or with its star left off.
	otherWildcard = regexp.MustCompile(`^(\.\*|[#%>])$|\.[#%>+]?$|^\^|\\\.|\(.*\|.*\)`)
	// unseen is what comes along with text that is copied from a page: a zero-width space, or a no-break space at either end.
	unseen = regexp.MustCompile(`[\x{00AD}\x{200B}\x{200E}\x{200F}\x{2060}\x{FEFF}]|^\pZ|\pZ$`)
)

// checkEventTypes tidies a subscription. Entries that are stored already need
// not be able to fire, so that their endpoint can still be edited.
func checkEventTypes(name string, patterns, stored []string) ([]string, error) {
	if len(patterns) > maxEventTypes {
		return nil, problem.Invalid(name, "has %d entries, and the limit is %d: use prefixes such as invoice.*", len(patterns), maxEventTypes)
	}
	checked := []string{}
	for i, pattern := range patterns {
		field := fmt.Sprintf("%s[%d]", name, i)
		pattern, err := input.Name(field, pattern)
		if err == nil && !slices.Contains(stored, pattern) {
			err = CheckTypePattern(field, pattern)
		}
		if err != nil {
			return nil, err
		}
		if !slices.Contains(checked, pattern) {
			checked = append(checked, pattern)
		}
	}
	return checked, nil
}

// CheckTypePattern refuses a name or a prefix of event types that could match none.
func CheckTypePattern(field, pattern string) error {
	strayStar := pattern != "*" && strings.Contains(strings.TrimSuffix(pattern, ".*"), "*")
	switch {
	case listOfTypes.MatchString(pattern):
		return problem.Invalid(field, `is %q, which is a list: give each type an entry of its own, as in ["invoice.paid","invoice.voided"]`, pattern).
			Breaking(problem.RuleTypeIsList).Naming(pattern)
	case quotedType.MatchString(pattern):
		return problem.Invalid(field, "is %q: leave out the quotes or brackets around the name", pattern)
	case unseen.MatchString(pattern):
		return problem.Invalid(field, "is %+q, with a character that cannot be seen: type the name again", pattern)
	case pattern == "" || strayStar || otherWildcard.MatchString(pattern):
		return problem.Invalid(field, "is %q, and must be a name such as invoice.paid or a prefix such as invoice.*", pattern)
	}
	return nil
}
