package input

import (
	"fmt"
	"slices"
	"strings"

	"example.com/postrider/internal/values/problem"
)

// MaxChannels is how many channels an event or an endpoint may have.
const MaxChannels = 10

// Channels checks an event's or an endpoint's channels, and drops those that repeat.
// A blank one is refused, as an endpoint that is left with none gets every event.
func Channels(field string, names []string) (checked []string, err error) {
	if len(names) > MaxChannels {
		return nil, problem.Invalid(field, "has %d entries, and the limit is %d", len(names), MaxChannels)
	}
	for i, name := range names {
		entry := fmt.Sprintf("%s[%d]", field, i)
		switch name, err = Name(entry, name); {
		case err != nil:
			return nil, err
		case name == "":
			return nil, problem.Invalid(entry, "is empty: give it a name, or leave it out")
		case strings.Contains(name, ","):
			return nil, problem.Invalid(entry, "is %q, which is a list: give each channel an entry of its own", name)
		case !slices.Contains(checked, name):
			checked = append(checked, name)
		}
	}
	return checked, nil
}
